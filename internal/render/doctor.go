package render

import (
	"cmp"
	"fmt"

	"juju-xrel/internal/doctor"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/survey"
)

// Doctor gives the findings, the routes that do not pass, what was not read, and a verdict.
func Doctor(screen Screen, e *doctor.Examination) string {
	return onOneScreen(screen, briefest, func(p *printer) {
		p.part("Checks")
		p.byUrgency(
			func() { p.findings(e.Findings) },
			func() { p.routes(e.Routes) },
			func() { p.oldControllers(e.OldControllers) },
			func() { p.unread(e.Survey.Gaps, e.Survey.Limits) },
		)
		p.beginVerdict()
		p.prose(strong, "", doctorVerdict(e))
		if fatal := lists.Filter(e.Survey.Gaps, survey.Gap.Fatal); len(fatal) > 0 && !e.Fails() {
			p.worst(bad, "", fatal[0].Name+" could not be read")
			return
		}
		p.worstOfFindings(e.Findings)
	})
}

func (p *printer) worstOfFindings(findings []finding.Finding) {
	worst, found := lists.Find(finding.Problems(findings), func(problem finding.Problem) bool { return !problem[0].Ignored })
	if !found || worst[0].Status == finding.Unknown {
		return
	}
	lead, relations := worst[0], worst.Relations()
	who := lead.Subject
	switch {
	case len(relations) == 0 && lead.Brief != "":
		// Such relations do not exist, and Brief names or counts them.
		who = ""
	case len(relations) > 0 && lead.Status == finding.Fail:
		who = nameConsumers(lists.Map(relations, func(r *plan.Relation) juju.ApplicationRef { return r.Consumer }))
	}
	p.worst(verdictStyle(lead.Status), who, cmp.Or(lead.Brief, lead.Detail))
}

func doctorVerdict(e *doctor.Examination) string {
	if counts := countCauses(e.Findings); counts != "" {
		return "Found " + counts + countIgnored(e.Findings) + ". " + statusTotal(e.Survey)
	}
	if len(e.Survey.Gaps) > 0 {
		return "Incomplete: no fault was found in the part that was read. " + countRelations(e.Survey)
	}
	return "No fault was found. " + countRelations(e.Survey)
}

// countIgnored explains an exit code that is better than the count of causes suggests.
func countIgnored(findings []finding.Finding) string {
	ignored := lists.Filter(finding.Problems(findings), func(problem finding.Problem) bool { return problem[0].Ignored })
	if len(ignored) == 0 {
		return ""
	}
	return fmt.Sprintf(" (%d ignored)", len(ignored))
}

// countCauses counts the problems, as in "1 failure and 2 warnings". It is empty if there are none.
func countCauses(findings []finding.Finding) string {
	count := map[finding.Status]int{}
	for _, problem := range finding.Problems(findings) {
		count[problem[0].Status]++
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
