package main

import (
	"fmt"
	"slices"
	"time"

	"juju-xrel/test/fleet"
)

// benchCase is one row of the table.
type benchCase struct {
	name  string
	fleet fleet.Fleet
	// command is juju-xrel's arguments, or empty for the baseline.
	command string
	// maxRuns, if set, keeps a long case from being repeated as often as the others.
	maxRuns int
	// nearby leaves out the latency, for a case that would spend minutes on one round trip after another.
	// A baseline has its round trips added afterwards. Any other such case is there for its CPU time.
	nearby bool
}

const (
	manifestFile  = "fleet.yaml"
	snapshotFile  = "estate.json"
	metricsFile   = "xrel.prom"
	terraformFile = "tfplan.json"
	controllers   = fleet.Offering + " " + fleet.Consuming

	plan          = "plan -f " + manifestFile
	planTerraform = "plan --terraform " + terraformFile + " --map " + fleet.Offering + "=" + fleet.Offering
	apply         = "apply -y -f " + manifestFile
	applyOnly     = "apply -y --wait 0 -f " + manifestFile
	remove        = "remove -y --offers -f " + manifestFile
	status        = "status --exit-code " + controllers
	doctor        = "doctor --exit-code " + controllers
	watch         = "status --watch=1s --format prometheus -o " + metricsFile + " " + controllers
	snapshot      = "snapshot -o " + snapshotFile
	statusFrom    = "status --exit-code --from " + snapshotFile
)

var (
	single = fleet.Fleet{Offers: 1, Models: 1}
	medium = fleet.Fleet{Offers: 4, Models: 50}
	large  = fleet.Fleet{Offers: 4, Models: 500}

	oneSAAS     = fleet.Fleet{Offers: 1, Models: 1, Consumers: 1000}
	thousand    = fleet.Fleet{Offers: 4, Models: 250}
	tenThousand = fleet.Fleet{Offers: 4, Models: 2500}
)

// typicalCases are those that the manual shows.
var typicalCases = []string{"plan 1", "apply 1", "plan 200", "apply 200", "status 200", "doctor 200", "plan 2000", "apply 2000"}

func allCases() []benchCase {
	return slices.Concat(
		[]benchCase{
			{name: "baseline 1", fleet: single},
			{name: "plan 1", fleet: single, command: plan},
			{name: "plan 1, tunnel", fleet: fleet.Fleet{Offers: 1, Models: 1, Tunnel: true}, command: plan},
			{name: "plan 1, silent address", fleet: fleet.Fleet{Offers: 1, Models: 1, Silent: true}, command: plan},
			{name: "apply 1, no wait", fleet: single, command: applyOnly},
		},
		confirmedCases(),
		[]benchCase{
			{name: "rerun 1", fleet: single.InPlace(), command: apply},
			{name: "status 1", fleet: single.InPlace(), command: status},
		},
		mediumCases(),
		terraformCases(),
		migrationCases(),
		largeCases(),
		oneModelCases(200),
		oneModelCases(2000),
		[]benchCase{
			{name: "rerun 1000, one SAAS", fleet: oneSAAS.InPlace(), command: apply},
			{name: "status 1000, from a snapshot", fleet: thousand.InPlace(), command: statusFrom},
			{name: "status 10000, from a snapshot", fleet: tenThousand.InPlace(), command: statusFrom},
		},
	)
}

// confirmedCases have the relation begin to work at each point between two polls, which are 300 ms apart.
func confirmedCases() []benchCase {
	cases := []benchCase{{name: "apply 1", fleet: single, command: apply, maxRuns: 3}}
	for _, milliseconds := range []time.Duration{350, 700, 1050, 1400, 1750, 2000} {
		f := single
		f.WorksAfter = milliseconds * time.Millisecond
		name := fmt.Sprint("apply 1, works after ", seconds(f.WorksAfter))
		cases = append(cases, benchCase{name: name, fleet: f, command: apply, maxRuns: 1})
	}
	return cases
}

func mediumCases() []benchCase {
	slow, withUnits := medium, medium
	slow.WorksAfter, withUnits.OtherUnits = time.Second, 1000
	return []benchCase{
		{name: "baseline 200", fleet: medium, nearby: true, maxRuns: 1},
		{name: "plan 200", fleet: medium, command: plan},
		{name: "plan 200, large models", fleet: withUnits, command: plan, maxRuns: 3},
		{name: "apply 200, no wait", fleet: medium, command: applyOnly},
		{name: "apply 200", fleet: medium, command: apply, maxRuns: 3},
		{name: "apply 200, works after 1.00 s", fleet: slow, command: apply, maxRuns: 1},
		{name: "rerun 200", fleet: medium.InPlace(), command: apply},
		{name: "status 200", fleet: medium.InPlace(), command: status},
		{name: "doctor 200", fleet: medium.InPlace(), command: doctor},
		{name: watchCase, fleet: medium.InPlace(), command: watch, nearby: true, maxRuns: 1},
		{name: "snapshot 200", fleet: medium.InPlace(), command: snapshot},
		{name: "remove 200", fleet: medium.InPlace(), command: remove, maxRuns: 3},
	}
}

// terraformCases ask for the relations of "plan 200", among other resources.
func terraformCases() []benchCase {
	small, big := medium, medium
	small.Resources, big.Resources = 5000, 50_000
	return []benchCase{
		{name: "plan 200, Terraform of 5000", fleet: small, command: planTerraform},
		{name: "plan 200, Terraform of 50000", fleet: big, command: planTerraform, maxRuns: 3},
	}
}

// migrationCases judge one controller of 200 models, as it is and as if they had all moved.
func migrationCases() []benchCase {
	f := fleet.Fleet{Offers: 4, Models: 200, WithSpare: true}.InPlace()
	forecast := "doctor --exit-code --migrate " + fleet.Consuming + ": --to " + fleet.Spare
	return []benchCase{
		{name: "doctor of 200 models", fleet: f, command: "doctor --exit-code " + fleet.Consuming, maxRuns: 3},
		{name: "forecast for 200 models", fleet: f, command: forecast, maxRuns: 3},
	}
}

func largeCases() []benchCase {
	patterns, withUnits := large, large
	patterns.Patterns, withUnits.OtherUnits = true, 1000
	return []benchCase{
		{name: "plan 2000", fleet: large, command: plan, maxRuns: 3},
		{name: "plan 2000, patterns", fleet: patterns, command: plan, maxRuns: 3},
		{name: "plan 2000, large models", fleet: withUnits, command: plan, maxRuns: 1},
		{name: "apply 2000, no wait", fleet: large, command: applyOnly, maxRuns: 3},
		{name: "apply 2000", fleet: large, command: apply, maxRuns: 1},
		{name: "rerun 2000", fleet: large.InPlace(), command: apply, maxRuns: 1},
		{name: "status 2000", fleet: large.InPlace(), command: status, maxRuns: 1},
		{name: "doctor 2000", fleet: large.InPlace(), command: doctor, maxRuns: 1},
		{name: "remove 2000", fleet: large.InPlace(), command: remove, maxRuns: 1},
	}
}

// oneModelCases have one model consume that many offers.
func oneModelCases(size int) []benchCase {
	f := fleet.Fleet{Offers: size, Models: 1}.InPlace()
	name := func(run string) string { return fmt.Sprintf("%s %d, one model", run, size) }
	return []benchCase{
		{name: name("status"), fleet: f, command: status, nearby: true},
		{name: name("rerun"), fleet: f, command: apply, nearby: true, maxRuns: 3},
		{name: name("remove"), fleet: f, command: remove, nearby: true, maxRuns: 3},
	}
}
