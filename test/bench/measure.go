package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"juju-xrel/internal/sandbox"
	"juju-xrel/test/fleet"
)

// sample is what one run cost. The counts are for both controllers together.
type sample struct {
	usage
	// calls leaves out logins.
	connections, calls int
	// open is the most connections that one controller had at once.
	open int
	// afterWorking is how long the run went on after the last relation that it made began to work.
	afterWorking time.Duration
	// laterLogins is how many logins a watch made after its first read.
	laterLogins int
}

// measure gives the run of median time, with the median CPU and the highest peaks of any run.
func (b bench) measure(c benchCase) (sample, error) {
	dir, err := os.MkdirTemp("", "xrel-bench-")
	if err != nil {
		return sample{}, err
	}
	defer os.RemoveAll(dir)
	if err := os.WriteFile(filepath.Join(dir, manifestFile), []byte(c.fleet.Manifest()), 0o600); err != nil {
		return sample{}, err
	}
	if c.command == planTerraform {
		text, err := c.fleet.TerraformPlan()
		if err == nil {
			err = os.WriteFile(filepath.Join(dir, terraformFile), text, 0o600)
		}
		if err != nil {
			return sample{}, err
		}
	}
	runOnce := b.runLive
	if c.command == statusFrom {
		runOnce = b.runOffline
		if _, err := b.runLive(dir, benchCase{fleet: c.fleet, command: snapshot, nearby: true}); err != nil {
			return sample{}, err
		}
	}
	samples := make([]sample, min(b.runs, cmp.Or(c.maxRuns, b.runs)))
	for i := range samples {
		samples[i], err = runOnce(dir, c)
		if err != nil {
			return sample{}, err
		}
	}
	return summarise(samples), nil
}

func summarise(samples []sample) sample {
	median := func(of func(sample) time.Duration) sample {
		slices.SortFunc(samples, func(a, b sample) int { return cmp.Compare(of(a), of(b)) })
		return samples[len(samples)/2]
	}
	summary := median(func(s sample) time.Duration { return s.Wall })
	summary.CPU = median(func(s sample) time.Duration { return s.CPU }).CPU
	for _, s := range samples {
		summary.PeakBytes = max(summary.PeakBytes, s.PeakBytes)
		summary.open = max(summary.open, s.open)
		summary.afterWorking = max(summary.afterWorking, s.afterWorking)
	}
	return summary
}

// runLive runs a case on new controllers, and checks what it left on them.
func (b bench) runLive(dir string, c benchCase) (s sample, err error) {
	options := sandbox.Options{RoundTrip: b.roundTrip}
	if c.nearby {
		options.RoundTrip = 0
	}
	sb, err := sandbox.Start(c.fleet.Scenario(), options)
	if err != nil {
		return s, err
	}
	defer sb.Close()
	var lastRelated atomic.Pointer[time.Time]
	sb.Intercept(func(call sandbox.Call) sandbox.Fault {
		if call.Method == "AddRelation" {
			lastRelated.Store(new(time.Now()))
		}
		return sandbox.Fault{}
	})

	switch c.command {
	case "":
		start := time.Now()
		err = baseline(sb, c.fleet)
		s.Wall = time.Since(start)
	case watch:
		s.laterLogins, err = b.runWatch(dir, sb)
	default:
		s.usage, err = b.runProgram(dir, sb.Env(), c.command)
	}
	if err != nil {
		return s, err
	}

	for _, stats := range sb.Stats() {
		if stats.Overlapped {
			return s, errors.New("two AddRelation calls overlapped in a model")
		}
		s.connections += stats.Connections
		s.calls += stats.Calls - stats.Logins
		s.open = max(s.open, stats.PeakConnections)
	}
	if c.nearby && c.command == "" {
		s.Wall += time.Duration(s.connections*commandTrips) * b.roundTrip
	}
	if related := lastRelated.Load(); related != nil && c.command == apply {
		s.afterWorking = s.Ended.Sub(related.Add(c.fleet.WorksAfter))
	}
	if got, want := fleet.Working(sb.State()), c.relationsAfter(); got != want {
		return s, fmt.Errorf("it left %d working relations, not %d", got, want)
	}
	return s, nil
}

func (c benchCase) relationsAfter() int {
	if c.command == remove || (c.command == plan || c.command == planTerraform) && !c.fleet.Related {
		return 0
	}
	return c.fleet.Size()
}

// runOffline runs a case with no controller and no client store.
func (b bench) runOffline(dir string, c benchCase) (sample, error) {
	used, err := b.runProgram(dir, nil, c.command)
	if err == nil && used.Lines < c.fleet.Size() {
		err = fmt.Errorf("it printed %d lines for %d relations", used.Lines, c.fleet.Size())
	}
	return sample{usage: used}, err
}

func (b bench) runProgram(dir string, env []string, command string) (usage, error) {
	return runLaunched(dir, append(env, "HOME="+dir), append([]string{b.binary}, strings.Fields(command)...))
}
