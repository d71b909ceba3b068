package main

import (
	"fmt"
	"io"
	"math"
	"runtime"
	"time"
)

const (
	megabyte  = 1e6
	rowFormat = "%-24s %9s %11s %11s %7s %6s %6s %8s %7s\n"
)

func (b bench) trips(d time.Duration) float64 { return float64(d) / float64(b.roundTrip) }

func (b bench) printHeading(w io.Writer, direct, proxied float64) {
	fmt.Fprintf(w, "Simulated controllers, %s a round trip, median of %d. %s/%s, %d cores, %s.\n",
		b.roundTrip, b.runs, runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), runtime.Version())
	fmt.Fprintf(w, "A connection, a login and a call should take %d round trips: %.2f directly, %.2f through the proxy.\n\n", commandTrips, direct, proxied)
	fmt.Fprintf(w, rowFormat, "Case", "Time", "Round trips", "Connections", "At once", "Logins", "Calls", "CPU", "Memory")
}

func (b bench) printRow(w io.Writer, name string, s sample) {
	cpu, memory := "-", "-"
	if s.CPU > 0 {
		cpu = seconds(s.CPU)
	}
	if s.PeakBytes > 0 {
		memory = fmt.Sprintf("%.0f MB", float64(s.PeakBytes)/megabyte)
	}
	fmt.Fprintf(w, rowFormat, name, seconds(s.Wall), fmt.Sprintf("%.1f", b.trips(s.Wall)),
		fmt.Sprint(s.connections), fmt.Sprint(s.open), fmt.Sprint(s.logins), fmt.Sprint(s.calls), cpu, memory)
}

func seconds(d time.Duration) string { return fmt.Sprintf("%.2f s", d.Seconds()) }

// target is a figure with its bound.
type target struct {
	name string
	// figure is NaN if a case that it needs was not run.
	figure, bound float64
	atLeast       bool
}

func (b bench) targets(results map[string]sample, binaryBytes int64) []target {
	positive := func(figure float64) float64 {
		if figure > 0 {
			return figure
		}
		return math.NaN()
	}
	trips := func(name string) float64 { return positive(b.trips(results[name].Wall)) }
	memory := func(name string) float64 { return positive(float64(results[name].PeakBytes) / megabyte) }
	return []target{
		{name: "plan 1, in round trips", figure: trips("plan 1"), bound: 10},
		{name: "apply 1 / baseline 1", figure: trips("apply 1") / trips("baseline 1"), bound: 0.75},
		{name: "plan 200 / plan 1", figure: trips("plan 200") / trips("plan 1"), bound: 3},
		{name: "status 200 / plan 1", figure: trips("status 200") / trips("plan 1"), bound: 3},
		{name: "doctor 200 / plan 1", figure: trips("doctor 200") / trips("plan 1"), bound: 2},
		{name: "baseline 200 / apply 200", figure: trips("baseline 200") / trips("apply 200"), bound: 100, atLeast: true},
		{name: "plan 2000 / plan 200", figure: trips("plan 2000") / trips("plan 200"), bound: 12},
		{name: "patterns / plan 2000", figure: trips("plan 2000, patterns") / trips("plan 2000"), bound: 1.3},
		{name: "memory of apply 200, MB", figure: memory("apply 200"), bound: 80},
		{name: "memory of plan 2000, MB", figure: memory("plan 2000"), bound: 150},
		{name: "size of the binary, MB", figure: float64(binaryBytes) / megabyte, bound: 20},
	}
}

// printTargets reports whether every target that was measured holds.
func printTargets(w io.Writer, targets []target) bool {
	const format = "%-26s %8s  %-13s %s\n"
	fmt.Fprintf(w, "\n"+format, "Figure", "Measured", "Target", "Result")
	all := true
	for _, t := range targets {
		figure, bound, result := fmt.Sprintf("%.2f", t.figure), "at most", "met"
		if t.atLeast {
			bound = "at least"
		}
		switch {
		case math.IsNaN(t.figure):
			figure, result = "-", "not measured"
		case t.atLeast && t.figure < t.bound, !t.atLeast && t.figure > t.bound:
			result, all = "MISSED", false
		}
		fmt.Fprintf(w, format, t.name, figure, fmt.Sprint(bound, " ", t.bound), result)
	}
	return all
}
