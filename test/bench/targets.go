package main

import (
	"math"
	"time"
)

const megabyte = 1e6

// target is a figure with its bound.
type target struct {
	name string
	// figure is NaN if a case that it needs was not run.
	figure, bound float64
	// unit follows each number, and begins with a space.
	unit    string
	atLeast bool
}

func (t target) missed() bool {
	if t.atLeast {
		return t.figure < t.bound
	}
	return t.figure > t.bound
}

// results holds the cases that were run, by name. Its methods give NaN for what was not measured.
type results map[string]sample

func known(figure float64) float64 {
	if figure > 0 {
		return figure
	}
	return math.NaN()
}

func (r results) time(name string) float64        { return known(r[name].Wall.Seconds()) }
func (r results) cpu(name string) float64         { return known(r[name].CPU.Seconds()) }
func (r results) memory(name string) float64      { return known(float64(r[name].PeakBytes) / megabyte) }
func (r results) connections(name string) float64 { return known(float64(r[name].connections)) }

// loginsPerReread is not judged by known, since zero is what it should be.
func (r results) loginsPerReread() float64 {
	if watched, ran := r[watchCase]; ran {
		return float64(watched.laterLogins) / rereads
	}
	return math.NaN()
}

// worstConfirmation is the longest that an apply of one relation went on after the relation began to work.
func (r results) worstConfirmation() (worst float64) {
	for _, c := range confirmedCases() {
		worst = max(worst, known(r[c.name].afterWorking.Seconds()))
	}
	return worst
}

func (b bench) trips(d time.Duration) float64 { return float64(d) / float64(b.roundTrip) }

func (b bench) targets(r results, binaryBytes int64) []target {
	atMost := func(bound float64, unit string, name string, figure float64) target {
		return target{name: name, figure: figure, bound: bound, unit: unit}
	}
	const secs, megabytes = " s", " MB"
	trips := func(name string) float64 { return known(b.trips(r[name].Wall)) }
	ratio := func(of, to string) float64 { return r.time(of) / r.time(to) }
	inOneModel := func(run string) float64 { return r.cpu(run+" 2000, one model") / r.cpu(run+" 200, one model") }
	const offlineSmall, offlineLarge = "status 1000, from a snapshot", "status 10000, from a snapshot"
	const terraformSmall, terraformLarge = "plan 200, Terraform of 5000", "plan 200, Terraform of 50000"
	return []target{
		atMost(2.6, secs, "`apply` of 1, from the moment that it works, worst case", r.worstConfirmation()),
		atMost(0.55, "", "`apply --wait 0` of 1, against the baseline", ratio("apply 1, no wait", "baseline 1")),
		atMost(7, "", "`plan` of 1, in round trips", trips("plan 1")),
		atMost(9.5, "", "`plan` of 1 through a tunnel, in round trips", trips("plan 1, tunnel")),
		atMost(1.5, "", "`plan` of 200, against `plan` of 1", ratio("plan 200", "plan 1")),
		atMost(1.5, "", "`status` of 200, against `plan` of 1", ratio("status 200", "plan 1")),
		atMost(2, "", "`doctor` of 200, against `plan` of 1", ratio("doctor 200", "plan 1")),
		atMost(2, "", "`doctor --migrate` of 200 models, against `doctor`",
			ratio("forecast for 200 models", "doctor of 200 models")),
		{
			name:   "`apply --wait 0` of 200, times as fast as the baseline",
			figure: ratio("baseline 200", "apply 200, no wait"), bound: 160, atLeast: true,
		},
		atMost(12, "", "`plan` of 2,000, against 200", ratio("plan 2000", "plan 200")),
		atMost(1.3, "", "`plan` of 2,000 by patterns, against written out", ratio("plan 2000, patterns", "plan 2000")),
		atMost(7, secs, "`plan` of 2,000 in large models, CPU", r.cpu("plan 2000, large models")),
		atMost(10, "", "`apply --wait 0` of 2,000, against 200", ratio("apply 2000, no wait", "apply 200, no wait")),
		atMost(1100, "", "`apply --wait 0` of 2,000, connections", r.connections("apply 2000, no wait")),
		atMost(1600, "", "`apply` of 2,000, connections", r.connections("apply 2000")),
		atMost(1100, "", "`remove` of 2,000, connections", r.connections("remove 2000")),
		atMost(12, "", "`status` of 2,000 SAASes in one model, CPU against 200", inOneModel("status")),
		atMost(12, "", "Rerun of 2,000 SAASes in one model, CPU against 200", inOneModel("rerun")),
		atMost(4200, "", "Rerun of 2,000 SAASes in one model, calls", known(float64(r["rerun 2000, one model"].calls))),
		atMost(12, "", "`remove` of 2,000 SAASes in one model, CPU against 200", inOneModel("remove")),
		atMost(0, "", "Logins of a watch on 50 models, for each read after the first", r.loginsPerReread()),
		atMost(12, "", "`status --from` of 10,000, CPU against 1,000", r.cpu(offlineLarge)/r.cpu(offlineSmall)),
		atMost(1.5, "", "`plan --terraform` of 200 in 5,000 resources, against a manifest", ratio(terraformSmall, "plan 200")),
		atMost(12, "", "`plan --terraform` of 50,000 resources, CPU against 5,000", r.cpu(terraformLarge)/r.cpu(terraformSmall)),
		atMost(150, megabytes, "Memory for `plan --terraform` of 5,000 resources", r.memory(terraformSmall)),
		atMost(40, megabytes, "Memory to `apply` 200, with or without a wait",
			max(r.memory("apply 200"), r.memory("apply 200, no wait"))),
		atMost(150, megabytes, "Memory to `plan` 2,000", r.memory("plan 2000")),
		atMost(200, megabytes, "Memory for `status --from` of 10,000", r.memory(offlineLarge)),
		atMost(20, megabytes, "Stripped binary", float64(binaryBytes)/megabyte),
	}
}
