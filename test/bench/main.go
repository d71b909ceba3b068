// Command bench times the built juju-xrel against simulated controllers, and
// holds it to the targets in docs/reference/performance.md. It exits 1 if one is missed.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"regexp"
	"time"
)

// bench holds the settings of one run.
type bench struct {
	binary    string
	roundTrip time.Duration
	runs      int
}

func main() {
	var err error
	if len(os.Args) > 1 && os.Args[1] == launchCommand {
		err = launch(os.Args[2:])
	} else {
		err = run()
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run() error {
	var b bench
	flag.StringVar(&b.binary, "binary", "bin/juju-xrel", "the `program` to measure")
	flag.DurationVar(&b.roundTrip, "round-trip", 50*time.Millisecond, "the time added to each round trip")
	flag.IntVar(&b.runs, "runs", 5, "how often to run each case")
	only := flag.String("only", "", "run only the cases whose names match this `regexp`")
	list := flag.Bool("list", false, "list the cases, and run none")
	flag.Parse()
	wanted, err := regexp.Compile(*only)
	switch {
	case err != nil:
		return fmt.Errorf("cannot read -only: %w", err)
	case flag.NArg() > 0 || b.runs < 1 || b.roundTrip <= 0:
		return errors.New("there are no arguments, and -runs and -round-trip must be more than 0")
	}
	var chosen []benchCase
	for _, c := range cases {
		if wanted.MatchString(c.name) {
			if chosen = append(chosen, c); *list {
				fmt.Println(c.name)
			}
		}
	}
	if len(chosen) == 0 {
		return fmt.Errorf("no case matches %q: see -list", *only)
	} else if *list {
		return nil
	}
	return b.report(chosen)
}

func (b bench) report(chosen []benchCase) error {
	binary, err := os.Stat(b.binary)
	if err != nil {
		return fmt.Errorf("cannot find the program, which 'make build' makes: %w", err)
	}
	direct, proxied, err := b.calibrate()
	if err != nil {
		return err
	}
	b.printHeading(os.Stdout, direct, proxied)
	results := map[string]sample{}
	for _, c := range chosen {
		if results[c.name], err = b.measure(c); err != nil {
			return fmt.Errorf("cannot measure %s: %w", c.name, err)
		}
		b.printRow(os.Stdout, c.name, results[c.name])
	}
	if !printTargets(os.Stdout, b.targets(results, binary.Size())) {
		return errors.New("a target was missed")
	}
	return nil
}
