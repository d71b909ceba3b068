package main

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// readInput hands parse a file, or standard input for "-", with the name to use in messages.
func readInput[T any](s system, name string, parse func(string, io.Reader) (T, error)) (T, error) {
	r, label := s.stdin, "standard input"
	if name != "-" {
		file, err := os.Open(s.path(name))
		if err != nil {
			var none T
			return none, badInput(fmt.Errorf("cannot read %s: %w", name, bare(err)))
		}
		defer file.Close()
		r, label = file, name
	}
	value, err := parse(label, r)
	if err != nil {
		return value, badInput(err)
	}
	return value, nil
}

// checkWritable refuses a file that cannot be made, or that is one of the run's others.
func (s system) checkWritable(name string, others []string) error {
	info, err := os.Stat(s.path(name))
	switch {
	case err == nil && info.IsDir():
		return badInput(fmt.Errorf("cannot write %s: it is a directory", name))
	case err == nil && !info.Mode().IsRegular():
		return nil
	}
	for _, other := range others {
		otherInfo, otherErr := os.Stat(s.path(other))
		if other != "" && filepath.Clean(other) == filepath.Clean(name) || err == nil && otherErr == nil && os.SameFile(info, otherInfo) {
			return badInput(fmt.Errorf("cannot write %s: this command also uses it as %s", name, other))
		}
	}
	trial, err := createBeside(resolved(s.path(name)))
	if err != nil {
		return badInput(fmt.Errorf("cannot write %s: %w", name, bare(err)))
	}
	return errors.Join(trial.Close(), os.Remove(trial.Name()))
}

// writeFile replaces a file in one move, so that a run that is killed leaves the old one whole.
func (s system) writeFile(name string, data []byte) error {
	if err := replace(s.path(name), data); err != nil {
		return failed(fmt.Errorf("cannot write %s: %w", name, bare(err)))
	}
	return nil
}

func replace(path string, data []byte) error {
	old, err := os.Stat(path)
	if err == nil && !old.Mode().IsRegular() {
		return os.WriteFile(path, data, 0o666) // a pipe or a device
	}
	path = resolved(path)
	temporary, err := createBeside(path)
	if err != nil {
		return err
	}
	defer os.Remove(temporary.Name())
	_, err = temporary.Write(data)
	if old != nil && err == nil {
		err = temporary.Chmod(old.Mode().Perm())
	}
	if err := errors.Join(err, temporary.Sync(), temporary.Close()); err != nil {
		return err
	}
	return os.Rename(temporary.Name(), path)
}

// createBeside differs from os.CreateTemp in leaving the permissions to the umask.
func createBeside(path string) (*os.File, error) {
	name := filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+"."+rand.Text()[:8])
	return os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
}

// resolved follows a symbolic link, so that its target is replaced and not the link.
func resolved(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

// bare drops the path from a file error, since the message has the name that the operator typed.
func bare(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

func (s system) exists(name string) bool {
	_, err := os.Stat(s.path(name))
	return err == nil
}
