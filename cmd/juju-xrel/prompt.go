package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"strings"
)

// ask gives nil only if the operator says yes.
func (s system) ask(ctx context.Context, question string) error {
	fmt.Fprintf(s.stderr, "\n%s [y/N] ", question)
	line, err := interruptible(ctx, func() (string, error) {
		line, _ := bufio.NewReader(s.stdin).ReadString('\n') // the end of input is a no
		return line, nil
	})
	if !strings.HasSuffix(line, "\n") {
		fmt.Fprintln(s.stderr)
	}
	if err != nil {
		return err
	}
	answer := strings.ToLower(strings.TrimSpace(line))
	if answer != "y" && answer != "yes" {
		return failed(errors.New("you said no, so nothing was changed"))
	}
	return nil
}
