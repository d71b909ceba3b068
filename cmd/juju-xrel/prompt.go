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
	typed := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(s.stdin).ReadString('\n') // the end of input is a no
		typed <- line
	}()
	select {
	case <-ctx.Done():
		fmt.Fprintln(s.stderr)
		return failed(ctx.Err())
	case line := <-typed:
		if !strings.HasSuffix(line, "\n") {
			fmt.Fprintln(s.stderr)
		}
		if answer := strings.ToLower(strings.TrimSpace(line)); answer != "y" && answer != "yes" {
			return failed(errors.New("you said no, so nothing was changed"))
		}
		return nil
	}
}
