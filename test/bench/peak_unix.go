//go:build unix

package main

import (
	"os"
	"runtime"
	"syscall"
)

func peakBytes(ended *os.ProcessState) int64 {
	peak := int64(ended.SysUsage().(*syscall.Rusage).Maxrss) //nolint:unconvert // it is narrower on some systems
	if runtime.GOOS == "darwin" {
		return peak
	}
	return peak << 10
}
