//go:build unix

package clients

import "syscall"

// systemFileLimit gives ulimit -n, which the Go runtime has raised as far as it may.
func systemFileLimit() int {
	var limit syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit) != nil {
		return noFileLimit
	}
	return int(min(limit.Cur, noFileLimit))
}
