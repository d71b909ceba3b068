package render

import (
	"fmt"
	"strings"

	"juju-xrel/internal/doctor"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/prose"
)

// Doctor gives the findings, the matrix of routes, what was not read, and a verdict.
func Doctor(screen Screen, e *doctor.Examination) string {
	p := newPrinter(screen)
	p.part("Checks")
	p.findings(e.Findings)
	p.routes(e.Routes)
	p.unread(e.Survey.Gaps, e.Survey.Limits)
	p.beginVerdict()
	p.prose(strong, "", doctorVerdict(e)+" "+statusTotal(e.Survey))
	return p.String()
}

func doctorVerdict(e *doctor.Examination) string {
	if counts := countCauses(e.Findings); counts != "" {
		return "Found " + counts + "."
	}
	if len(e.Survey.Gaps) > 0 {
		return "Incomplete: no fault was found in the part that was read."
	}
	return "No fault was found."
}

// countCauses counts the findings that are explained, as in "1 failure and 2 warnings". It is empty if there are none.
func countCauses(findings []finding.Finding) string {
	count := map[finding.Status]int{}
	for _, f := range lists.Filter(findings, needsExplaining) {
		count[f.Status]++
	}
	nouns := map[finding.Status]string{finding.Fail: "failure", finding.Warn: "warning", finding.Unknown: "unknown"}
	var counts []string
	for _, status := range []finding.Status{finding.Fail, finding.Warn, finding.Unknown} {
		if count[status] > 0 {
			counts = append(counts, prose.Count(count[status], nouns[status]))
		}
	}
	return prose.List(counts)
}

// Migration gives what would get worse if a model were moved, with the relations that it would part first.
func Migration(screen Screen, e *doctor.Examination) string {
	p := newPrinter(screen)
	move := e.Migration
	p.section("Relations that would cross controllers for the first time", len(move.FirstCrossings))
	for _, r := range move.FirstCrossings {
		p.arrow(caution, "crosses", r.Consumer.String(), r.Offer.URL.String()+":"+r.Offered.Name)
	}
	p.part("Checks")
	p.findings(e.Findings)
	p.routes(e.Routes)
	p.unread(e.Survey.Gaps, e.Survey.Limits)
	p.beginVerdict()
	p.prose(strong, "", migrationVerdict(e))
	return p.String()
}

func migrationVerdict(e *doctor.Examination) string {
	move := fmt.Sprintf("moving %s to %s", e.Migration.Model.Ref, e.Migration.Target.Name)
	counts := countCauses(e.Findings)
	var sentences []string
	switch {
	case e.Fails():
		sentences = []string{fmt.Sprintf("There are obstacles to %s: %s.", move, counts)}
	case counts != "":
		sentences = []string{fmt.Sprintf("There is no known obstacle to %s, but see %s.", move, counts)}
	default:
		sentences = []string{fmt.Sprintf("There is no known obstacle to %s.", move)}
	}
	if len(e.Survey.Gaps) > 0 {
		sentences = append(sentences, "Not everything could be read.")
	}
	return strings.Join(append(sentences, "Juju's own prechecks were not run."), " ")
}
