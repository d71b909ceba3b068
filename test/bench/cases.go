package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"juju-xrel/internal/sandbox"
	"juju-xrel/test/fleet"
)

// benchCase is one row of the table.
type benchCase struct {
	name  string
	fleet fleet.Fleet
	// command is juju-xrel's arguments, or empty for the baseline.
	command string
	// once is for a case that takes too long to repeat.
	once bool
}

const (
	manifestFile = "fleet.yaml"

	plan   = "plan -f " + manifestFile
	apply  = "apply -y --wait 0 -f " + manifestFile
	rerun  = "apply -y -f " + manifestFile
	remove = "remove -y --offers -f " + manifestFile
	doctor = "doctor --exit-code"
	status = "status --exit-code " + fleet.Offering + " " + fleet.Consuming
)

var (
	single = fleet.Fleet{Offers: 1, Models: 1}
	medium = fleet.Fleet{Offers: 4, Models: 50}
	large  = fleet.Fleet{Offers: 4, Models: 500}
)

func related(f fleet.Fleet) fleet.Fleet {
	f.Related = true
	return f
}

var cases = []benchCase{
	{name: "baseline 1", fleet: single},
	{name: "plan 1", fleet: single, command: plan},
	{name: "plan 1, tunnel", fleet: fleet.Fleet{Offers: 1, Models: 1, Tunnel: true}, command: plan},
	{name: "plan 1, silent address", fleet: fleet.Fleet{Offers: 1, Models: 1, Silent: true}, command: plan},
	{name: "apply 1", fleet: single, command: apply},
	{name: "rerun 1", fleet: related(single), command: rerun},
	{name: "status 1", fleet: related(single), command: status},
	{name: "baseline 200", fleet: medium, once: true},
	{name: "plan 200", fleet: medium, command: plan},
	{name: "apply 200", fleet: medium, command: apply},
	{name: "rerun 200", fleet: related(medium), command: rerun},
	{name: "status 200", fleet: related(medium), command: status},
	{name: "doctor 200", fleet: related(medium), command: doctor},
	{name: "remove 200", fleet: related(medium), command: remove},
	{name: "plan 200, large models", fleet: fleet.Fleet{Offers: 4, Models: 50, OtherUnits: 1000}, command: plan},
	{name: "plan 2000", fleet: large, command: plan},
	{name: "plan 2000, patterns", fleet: fleet.Fleet{Offers: 4, Models: 500, Patterns: true}, command: plan},
	{name: "apply 2000", fleet: large, command: apply},
	{name: "rerun 2000", fleet: related(large), command: rerun},
	{name: "status 2000", fleet: related(large), command: status},
	{name: "doctor 2000", fleet: related(large), command: doctor},
	{name: "remove 2000", fleet: related(large), command: remove},
	{name: "plan 2000, large models", fleet: fleet.Fleet{Offers: 4, Models: 500, OtherUnits: 1000}, command: plan, once: true},
	{name: "rerun 1000, one model", fleet: fleet.Fleet{Offers: 1, Models: 1, Consumers: 1000, Related: true}, command: rerun},
}

// sample is what one run cost. The counts are for both controllers together.
type sample struct {
	usage
	connections, logins, calls int
	// open is the most connections that one controller had at once.
	open int
}

// measure gives the run of median time, with the highest peaks of any run.
func (b bench) measure(c benchCase) (sample, error) {
	samples := make([]sample, b.runs)
	if c.once {
		samples = samples[:1]
	}
	for i := range samples {
		var err error
		if samples[i], err = b.runOnce(c); err != nil {
			return sample{}, err
		}
	}
	slices.SortFunc(samples, func(a, b sample) int { return cmp.Compare(a.Wall, b.Wall) })
	median := samples[len(samples)/2]
	for _, s := range samples {
		median.PeakBytes, median.open = max(median.PeakBytes, s.PeakBytes), max(median.open, s.open)
	}
	return median, nil
}

// runOnce runs a case on new controllers, and checks what it left on them.
func (b bench) runOnce(c benchCase) (s sample, err error) {
	sb, err := sandbox.Start(c.fleet.Scenario(), sandbox.Options{RoundTrip: b.roundTrip})
	if err != nil {
		return s, err
	}
	defer sb.Close()
	if c.command == "" {
		start := time.Now()
		err = baseline(sb, c.fleet)
		s.Wall = time.Since(start)
	} else {
		s.usage, err = b.runProgram(sb, c)
	}
	if err != nil {
		return s, err
	}
	for _, stats := range sb.Stats() {
		if stats.Overlapped {
			return s, errors.New("two AddRelation calls overlapped in a model")
		}
		s.connections, s.logins, s.calls = s.connections+stats.Connections, s.logins+stats.Logins, s.calls+stats.Calls-stats.Logins
		s.open = max(s.open, stats.PeakConnections)
	}
	want := c.fleet.Size()
	if c.command == remove || c.command == plan && !c.fleet.Related {
		want = 0
	}
	if got := fleet.Working(sb.State()); got != want {
		return s, fmt.Errorf("it left %d working relations, not %d", got, want)
	}
	return s, nil
}

func (b bench) runProgram(sb *sandbox.Sandbox, c benchCase) (usage, error) {
	dir, err := os.MkdirTemp("", "xrel-bench-")
	if err != nil {
		return usage{}, err
	}
	defer os.RemoveAll(dir)
	if err := os.WriteFile(filepath.Join(dir, manifestFile), []byte(c.fleet.Manifest()), 0o600); err != nil {
		return usage{}, err
	}
	binary, err := filepath.Abs(b.binary)
	if err != nil {
		return usage{}, err
	}
	return runLaunched(dir, append(sb.Env(), "HOME="+dir), append([]string{binary}, strings.Fields(c.command)...))
}
