package main

import (
	"flag"
	"os"
	"os/signal"
	"path/filepath"
	"testing"
)

// asProgram, in the environment, makes the test binary the real program, so that it can be sent signals.
const asProgram = "XREL_TEST_AS_PROGRAM"

// TestMain also seeds the properties. -rapid.seed=0 draws a new seed, and -rapid.checks=N tries more cases.
func TestMain(m *testing.M) {
	if filepath.Base(os.Args[0]) == "juju" {
		os.Exit(standIn())
	}
	if os.Getenv(asProgram) != "" {
		main()
	}
	// A background job starts with SIGINT ignored, which its children would inherit unless it is caught.
	if signal.Ignored(os.Interrupt) {
		signal.Notify(make(chan os.Signal, 1), os.Interrupt)
	}
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "30", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}
