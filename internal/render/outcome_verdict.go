package render

import (
	"fmt"
	"slices"
	"strings"

	"juju-xrel/internal/apply"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/step"
	"juju-xrel/internal/topology"
)

// tally counts the steps by their results.
func tally(steps []step.Step, outcome *apply.Outcome) string {
	if len(steps) == 0 {
		return "no change"
	}
	results := map[apply.Result]int{}
	for _, s := range steps {
		results[outcome.Steps[s].Result]++
	}
	text := fmt.Sprintf("%d of %s done", results[apply.Done], prose.Count(len(steps), "step"))
	for _, result := range []apply.Result{apply.Failed, apply.RolledBack, apply.Skipped} {
		if results[result] > 0 {
			text += fmt.Sprintf(", %d %s", results[result], strings.ReplaceAll(string(result), "-", " "))
		}
	}
	return text
}

// confirmations is what a run saw of its relations.
type confirmations struct {
	// staying are to work, and leaving to be gone.
	staying, leaving int
	// unhealthy counts the staying ones that were not confirmed.
	unhealthy int
	by        map[topology.Confirmation]int
}

func countConfirmations(relations []apply.RelationOutcome) confirmations {
	c := confirmations{by: map[topology.Confirmation]int{}}
	for _, r := range relations {
		c.by[r.Confirmed]++
		if r.Relation.Offer.Leaving {
			c.leaving++
			continue
		}
		c.staying++
		if r.Confirmed == topology.NotConfirmed {
			c.unhealthy++
		}
	}
	return c
}

func (c confirmations) String() string {
	var parts []string
	if c.staying > 0 {
		parts = append(parts, prose.Count(c.staying, "relation")+" confirmed")
	}
	if c.leaving > 0 {
		parts = append(parts, prose.Count(c.leaving, "relation")+" confirmed gone")
	}
	switch oneSided := c.by[topology.ConfirmedConsumer]; oneSided {
	case 0:
		return prose.List(parts) + " on both sides"
	case c.staying + c.leaving:
		return prose.List(parts) + " on the consuming side only"
	default:
		return fmt.Sprintf("%s, %d of them on the consuming side only", prose.List(parts), oneSided)
	}
}

func (p *printer) verdict(planned *plan.Plan, outcome *apply.Outcome) {
	steps, confirmed := tally(attempted(planned, outcome), outcome), countConfirmations(outcome.Relations)
	say := func(look style, format string, args ...any) {
		p.prose(look.bold(), "", fmt.Sprintf(format, args...))
	}
	switch {
	case outcome.Interrupted && len(outcome.Finish) > 0:
		say(caution, "Interrupted: %s. The move is not finished.", steps)
	case outcome.Failed() && len(outcome.Finish) > 0:
		say(bad, "Failed: %s. The move is not finished.", steps)
	case outcome.Interrupted && planned.Goal == plan.Repair && len(outcome.Remaining) > 0:
		say(caution, "Interrupted: %s. See what remains, then run the same command again.", steps)
	case outcome.Interrupted:
		say(caution, "Interrupted: %s. Run the same command again to finish.", steps)
	case outcome.Failed():
		say(bad, "Failed: %s. The finished steps stay. It is safe to run the same command again.", steps)
	case outcome.Recheck != nil && len(outcome.Recheck.Broken) > 0:
		say(bad, "Still broken: %s; %s.", steps, recheckSummary(outcome.Recheck))
	case outcome.Recheck != nil && !outcome.Incomplete:
		say(good, "Done: %s; %s.", steps, recheckSummary(outcome.Recheck))
	case outcome.Stopped:
		say(bad, "Stopped: %s; a batch was not confirmed, so the later ones were not begun.", steps)
	case outcome.Incomplete && (confirmed.unhealthy == 0 || planned.Goal == plan.Suspend):
		say(caution, "Not complete: %s; see what remains.", steps)
	case outcome.Incomplete:
		relations := prose.Count(confirmed.staying, "relation")
		say(bad, "Not confirmed: %s; %d of %s not healthy.", steps, confirmed.unhealthy, relations)
	case !outcome.Waited && (confirmed.by[topology.NotConfirmed] > 0 || len(outcome.Remaining) > 0):
		say(plain, "Accepted: %s; not confirmed, because of --wait 0.", steps)
	case len(planned.LeftOut) > 0:
		say(caution, "Partly done: %s; %d left out.", steps, len(planned.LeftOut))
	case len(outcome.Relations) == 0:
		say(good, "Done: %s.", steps)
	case planned.Goal == plan.Suspend:
		say(good, "Done: %s; %s suspended on both sides.", steps, prose.Count(confirmed.staying, "relation"))
	case planned.Goal.Removes() && planned.Pending() == 0:
		// "Confirmed gone" would reassure someone who has mistyped the offer or an endpoint.
		say(plain, "Done: no change; found no such relation to remove. "+
			"If you expected one, 'juju-xrel status' has the names.")
	default:
		say(good, "Done: %s; %s.", steps, confirmed)
	}
}

// recheckSummary never says that all is well where a check warns or could not decide.
func recheckSummary(recheck *apply.Recheck) string {
	if len(recheck.Broken) > 0 {
		return prose.Count(len(finding.Problems(recheck.Broken)), "fault") + " left"
	}
	if slices.ContainsFunc(recheck.Findings, func(f finding.Finding) bool { return f.Status == finding.Fail && f.Ignored }) {
		return "only checks that you chose to ignore still fail. Run doctor to see them"
	}
	doubts := lists.Filter(finding.Problems(recheck.Findings), func(p finding.Problem) bool { return !p[0].Ignored })
	if len(doubts) == 0 {
		return "the checks find nothing broken"
	}
	return fmt.Sprintf("the checks find nothing broken. Run doctor to see %s",
		prose.Count(len(doubts), "other finding"))
}
