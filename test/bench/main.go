// Command bench times the built juju-xrel against simulated controllers, and
// holds it to the targets in docs/reference/performance.md. It exits 1 if one is missed.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"
)

// bench holds the settings of one run.
type bench struct {
	binary    string
	roundTrip time.Duration
	runs      int
	// busy skips the calibration, for counts and CPU on a machine where times mean nothing.
	busy bool
	// page is the file whose tables are to be replaced, if any.
	page string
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
	flag.IntVar(&b.runs, "runs", 5, "how often to run a case, at most")
	flag.BoolVar(&b.busy, "busy", false, "go on although the machine is too busy for times to mean anything")
	flag.StringVar(&b.page, "page", "", "replace the two tables in this Markdown `file` too")
	only := flag.String("only", "", "run only the cases whose names match this `regexp`")
	list := flag.Bool("list", false, "list the cases, and run none")
	flag.Parse()
	wanted, err := regexp.Compile(*only)
	switch {
	case err != nil:
		return fmt.Errorf("cannot read -only: %w", err)
	case flag.NArg() > 0 || b.runs < 1 || b.roundTrip <= 0:
		return errors.New("there are no arguments, and -runs and -round-trip must be more than 0")
	case b.page != "" && (*only != "" || b.busy):
		return errors.New("-page takes a whole run on a quiet machine: leave out -only and -busy")
	}
	chosen := slices.DeleteFunc(allCases(), func(c benchCase) bool { return !wanted.MatchString(c.name) })
	if len(chosen) == 0 {
		return fmt.Errorf("no case matches %q: see -list", *only)
	}
	if *list {
		for _, c := range chosen {
			fmt.Println(c.name)
		}
		return nil
	}
	b.binary, err = filepath.Abs(b.binary)
	if err != nil {
		return err
	}
	return b.report(chosen)
}

func (b bench) report(chosen []benchCase) error {
	binary, err := os.Stat(b.binary)
	if err != nil {
		return fmt.Errorf("cannot find the program, which 'make build' makes: %w", err)
	}
	direct, proxied, err := b.calibrate()
	if err != nil && !b.busy {
		return err
	}
	fmt.Println(b.heading(direct, proxied))

	caseTable, measured := caseHeader, results{}
	fmt.Print(caseHeader)
	for _, c := range chosen {
		measured[c.name], err = b.measure(c)
		if err != nil {
			return fmt.Errorf("cannot measure %s: %w", c.name, err)
		}
		row := b.caseRow(c, measured[c.name])
		fmt.Print(row)
		if slices.Contains(typicalCases, c.name) {
			caseTable += row
		}
	}
	targets := b.targets(measured, binary.Size())
	fmt.Print("\n", targetTable(targets))
	if b.page != "" {
		if err := rewritePage(b.page, caseTable, targetTable(targets)); err != nil {
			return err
		}
	}
	if slices.ContainsFunc(targets, target.missed) {
		return errors.New("a target was missed")
	}
	return nil
}
