// Command juju-xrel checks, plans, applies and confirms Juju cross-model relations.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"
)

func main() {
	// Most of what is read is kept to the end, so by default the heap would grow to twice that.
	debug.SetGCPercent(50)
	// By default a write to a closed pipe kills the process, perhaps between two steps.
	// With the signal caught, the write fails instead.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	os.Exit(int(run(untilInterrupted(), hostSystem(), os.Args[1:])))
}

// untilInterrupted gives a context that ends at the first signal. A second signal ends the process.
func untilInterrupted() context.Context {
	signals := make(chan os.Signal, 2)
	for _, stop := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP} {
		// Catching a signal would undo nohup, or a shell's protection of a background job.
		if !signal.Ignored(stop) {
			signal.Notify(signals, stop)
		}
	}
	ctx, interrupt := context.WithCancel(context.Background())
	go func() {
		<-signals
		interrupt()
		<-signals
		fmt.Fprintln(os.Stderr, "\nStopped at once: a call in flight may have taken effect.",
			"The same command can be run again.")
		os.Exit(int(exitInterrupted))
	}()
	return ctx
}
