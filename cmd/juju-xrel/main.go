// Command juju-xrel checks, plans, applies and confirms Juju cross-model relations.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"
)

func main() {
	ctx, interrupt := context.WithCancel(context.Background())
	sys := hostSystem()
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	go func() {
		<-signals
		interrupt()
		<-signals
		fmt.Fprintln(os.Stderr, "\nStopped at once: a call in flight may have taken effect. The same command can be run again.")
		os.Exit(int(exitInterrupted))
	}()
	os.Exit(int(run(ctx, sys, os.Args[1:])))
}
