package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"juju-xrel/internal/sandbox"
)

const (
	watchCase = "watch 200, four reads"
	// rereads is how many reads of a watch are counted after its first.
	rereads = 3
	// readLimit is how long one read of a watch may take before the case fails.
	readLimit = time.Minute
)

// runWatch runs a watch, and counts the logins that it makes after its first read.
func (b bench) runWatch(dir string, sb *sandbox.Sandbox) (loginsAfterFirst int, err error) {
	cmd := exec.Command(b.binary, strings.Fields(watch)...)
	cmd.Dir, cmd.Env = dir, append(sb.Env(), "HOME="+dir)
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	defer func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	}()
	path := filepath.Join(dir, metricsFile)
	if err := takeFile(path); err != nil {
		return 0, err
	}
	first := logins(sb)
	for range rereads {
		if err := takeFile(path); err != nil {
			return 0, err
		}
	}
	return logins(sb) - first, nil
}

// takeFile waits for the file that ends a read, and removes it.
func takeFile(path string) error {
	for deadline := time.Now().Add(readLimit); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		if err := os.Remove(path); !errors.Is(err, os.ErrNotExist) {
			return err
		}
	}
	return errors.New("the watch wrote no " + metricsFile)
}

func logins(sb *sandbox.Sandbox) (total int) {
	for _, stats := range sb.Stats() {
		total += stats.Logins
	}
	return total
}
