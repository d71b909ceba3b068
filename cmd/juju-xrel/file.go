package main

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"

	"juju-xrel/internal/filekind"
)

// readInput hands parse a file, or standard input for "-", with the name to use in messages.
func readInput[T any](
	ctx context.Context, s system, name string, kind filekind.Kind, parse func(string, io.Reader) (T, error),
) (T, error) {
	return interruptible(ctx, func() (value T, err error) {
		input, label := s.stdin, "standard input"
		if name != "-" {
			file, err := os.Open(s.path(name))
			if err != nil {
				return value, badInput(fmt.Errorf("cannot read %s: %w", name, withoutPath(err)))
			}
			defer file.Close()
			input, label = file, name
		}
		head, err := io.ReadAll(io.LimitReader(input, filekind.HeadSize))
		if err != nil {
			return value, badInput(fmt.Errorf("cannot read %s: %w", label, withoutPath(err)))
		}
		// A terminal would wait for a second end of input.
		whole := io.Reader(bytes.NewReader(head))
		if len(head) == filekind.HeadSize {
			whole = io.MultiReader(whole, input)
		}
		if value, err = parse(label, whole); err == nil {
			return value, nil
		}
		if description, found := filekind.OfHead(head).Misplaced(kind); found {
			err = fmt.Errorf("%s is %s", label, description)
		}
		return value, badInput(err)
	})
}

// interruptible stops waiting for read when ctx ends. A read from a terminal or
// a pipe cannot be cancelled, so it is left behind.
func interruptible[T any](ctx context.Context, read func() (T, error)) (T, error) {
	var value T
	var err error
	done := make(chan struct{})
	go func() {
		defer close(done)
		value, err = read()
	}()
	select {
	case <-ctx.Done():
	case <-done:
	}
	// Ctrl-C also ends the program that feeds a pipe, so what was read may be cut short.
	if ctx.Err() != nil {
		var none T
		return none, failed(ctx.Err())
	}
	return value, err
}

// checkWritable refuses a file that cannot be made, or that is one of the run's others.
func (s system) checkWritable(name string, others []string) error {
	if info, err := os.Stat(s.path(name)); err == nil && info.IsDir() {
		return badInput(fmt.Errorf("cannot write %s: it is a directory", name))
	}
	if s.writesThrough(name) {
		return nil
	}
	// A directory that cannot be listed is reported when it is read.
	if files, err := s.manifestFiles(others); err == nil {
		others = files
	}
	for _, other := range others {
		if other != "" && s.sameFile(name, other) {
			return badInput(fmt.Errorf("cannot write %s: this command also uses it as %s", name, other))
		}
	}
	trial, err := createBeside(followLinks(s.path(name)))
	if err != nil {
		return badInput(fmt.Errorf("cannot write %s: %w", name, withoutPath(err)))
	}
	return errors.Join(trial.Close(), os.Remove(trial.Name()))
}

// sameFile also holds for two spellings of a file that does not exist yet.
func (s system) sameFile(a, b string) bool {
	infoA, errA := os.Stat(s.path(a))
	infoB, errB := os.Stat(s.path(b))
	if errA == nil && errB == nil {
		return os.SameFile(infoA, infoB)
	}
	return followLinks(s.path(a)) == followLinks(s.path(b))
}

// writeFile replaces a regular file, and writes through to anything else.
func (s system) writeFile(name string, data []byte) error {
	var err error
	switch {
	case s.isStream(name, s.stdout):
		_, err = s.stdout.Write(data)
	case s.isStream(name, s.stderr):
		_, err = s.stderr.Write(data)
	case s.writesThrough(name):
		err = appendTo(s.path(name), data)
	default:
		err = replace(followLinks(s.path(name)), data)
	}
	if err != nil {
		return failed(fmt.Errorf("cannot write %s: %w", name, withoutPath(err)))
	}
	return nil
}

// isStream reports whether name is the file that stream writes to. Opening that
// file again would give a second position in it, and the two would overwrite each other.
func (s system) isStream(name string, stream io.Writer) bool {
	file, isFile := stream.(*os.File)
	if !isFile {
		return false
	}
	open, openErr := file.Stat()
	named, namedErr := os.Stat(s.path(name))
	return openErr == nil && namedErr == nil && os.SameFile(open, named)
}

// writesThrough reports whether name is a pipe, a device or a file that the
// shell opened for this run. None of these is ours to replace.
func (s system) writesThrough(name string) bool {
	if s.isStream(name, s.stdout) || s.isStream(name, s.stderr) {
		return true
	}
	if info, err := os.Stat(s.path(name)); err == nil && !info.Mode().IsRegular() {
		return true
	}
	return descriptorPath.MatchString(followLinks(s.path(name)))
}

func appendTo(path string, data []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Close())
}

// replace works in one move, so that a run that is killed leaves the old file whole.
func replace(path string, data []byte) error {
	temporary, err := createBeside(path)
	if err != nil {
		return err
	}
	defer os.Remove(temporary.Name())
	if old, statErr := os.Stat(path); statErr == nil {
		err = temporary.Chmod(old.Mode().Perm())
	}
	if err == nil {
		_, err = temporary.Write(data)
	}
	err = errors.Join(err, temporary.Sync(), temporary.Close())
	if err != nil {
		return err
	}
	return os.Rename(temporary.Name(), path)
}

// createBeside differs from os.CreateTemp in leaving the permissions to the umask.
func createBeside(path string) (*os.File, error) {
	name := filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+"."+rand.Text()[:8])
	return os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
}

// descriptorPath matches the name of an open file descriptor on macOS and Linux.
var descriptorPath = regexp.MustCompile(`^(/dev|/proc/\d+(/task/\d+)?)/fd/\d+$`)

// maxLinks ends a loop of symbolic links. It is Linux's own limit.
const maxLinks = 40

// followLinks gives the absolute path that a symbolic link leads to, so that its target is written and the link
// stays. Unlike filepath.EvalSymlinks it allows a target that does not exist yet, and stops at a file descriptor.
func followLinks(path string) string {
	for range maxLinks {
		// filepath.Dir would clean away a ".." that follows a link.
		dir, name := filepath.Split(path)
		dir, err := filepath.EvalSymlinks(dir + ".")
		if err == nil {
			dir, err = filepath.Abs(dir)
		}
		if err != nil {
			return path
		}
		path = filepath.Join(dir, name)
		target, err := os.Readlink(path)
		if err != nil || descriptorPath.MatchString(path) {
			return path
		}
		path = target
		if !filepath.IsAbs(target) {
			path = dir + string(filepath.Separator) + target
		}
	}
	return path
}

// withoutPath drops the path from a file error, since the message has the name that the operator typed.
func withoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

func (s system) exists(name string) bool {
	_, err := os.Stat(s.path(name))
	return err == nil
}
