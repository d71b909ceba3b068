package doctor

import (
	"fmt"
	"slices"

	"juju-xrel/internal/check"
	"juju-xrel/internal/command"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
	"juju-xrel/internal/step"
	"juju-xrel/internal/survey"
	"juju-xrel/internal/topology"
)

// ExamineRequest runs every check on those of a manifest's relations that exist,
// and adds those that do not and whatever else differs from the manifest.
func ExamineRequest(graph *topology.Graph, planned *plan.Plan, found *survey.Survey) *Examination {
	var links []plan.ExistingLink
	var missing []survey.Relation
	for _, row := range found.Relations {
		if row.Link == nil {
			missing = append(missing, row)
		} else {
			links = append(links, plan.ExistingLink{Link: row.Link, Ignore: row.Ignore})
		}
	}
	// What else is in those models is not the manifest's, so there are no loose ends.
	e := examine(graph, found, plan.ExistingOf(graph, planned.Request, links), nil, nil)
	drift := check.RunManifestDrift(graph, planned)
	for _, offer := range planned.Offers {
		drift = append(drift, unappliedParts(planned, offer)...)
	}
	if unread := unreadParts(found, planned); len(unread) > 0 && !slices.ContainsFunc(drift, isNoPass) {
		drift = []finding.Finding{check.NotRunInFull(unread).From(check.ManifestDrift)}
	}
	e.Drift = countDrift(planned.Offers, drift)
	e.Findings = worstFirst(slices.Concat(e.Findings, missingRelations(missing), missingOffers(graph, planned, found), drift))
	return e
}

// missingRelations gives one finding for each reason why relations were not found.
func missingRelations(rows []survey.Relation) []finding.Finding {
	type reason struct {
		detail  string
		cause   finding.Cause
		ignored bool
	}
	reasonOf := func(r survey.Relation) reason {
		return reason{r.Detail, r.Diagnosis.Cause, slices.Contains(r.Ignore, check.RelationHealth)}
	}
	var findings []finding.Finding
	for why, group := range lists.GroupBy(rows, reasonOf) {
		f := group[0].Diagnosis
		f.Status = finding.Unknown
		f.Brief = fmt.Sprintf("%s (%s)", why.detail, oneOrCount(group))
		f.Subject = prose.ListOf(group, func(r survey.Relation) string { return r.Offer.String() })
		f.Detail = fmt.Sprintf("%s with %s: %s", prose.ListOf(group, survey.Relation.ConsumerName), f.Subject, why.detail)
		if group[0].Health == topology.HealthAbsent || group[0].Misnamed {
			f.Status, f.Ignored = finding.Fail, why.ignored
		}
		findings = append(findings, f.From(check.RelationHealth))
	}
	return findings
}

// missingOffers is for a name that leads nowhere in an entry with no consumers, since no relation can show that.
func missingOffers(graph *topology.Graph, planned *plan.Plan, found *survey.Survey) []finding.Finding {
	var findings []finding.Finding
	for _, o := range planned.Obstacles {
		unread := o.Err() != nil && state.KindOf(o.Err()) != state.Migrated
		isOfOffer := func(r survey.Relation) bool { return r.Offer == o.Offer }
		if o.Reason.Stage() != plan.FindingNames || unread || slices.ContainsFunc(found.Relations, isOfOffer) {
			continue
		}
		f := check.ExplainName(graph, planned, o)
		f.Status = finding.Fail
		findings = append(findings, f.From(check.Target))
	}
	return findings
}

// oneOrCount names the consumer of a single relation, and counts several.
func oneOrCount(rows []survey.Relation) string {
	if len(rows) == 1 {
		return rows[0].ConsumerName()
	}
	return prose.Count(len(rows), "relation")
}

// unappliedParts warns of an offer, endpoint or grant that the manifest has and the controller is seen to lack.
func unappliedParts(planned *plan.Plan, offer *plan.Offer) []finding.Finding {
	steps := []step.Step{offer.Step}
	for _, grant := range offer.Grants {
		if offer.Existing != nil && offer.Model.AccessTo(offer.Existing, grant.User).Grant.Complete() {
			steps = append(steps, grant)
		}
	}
	pending := lists.Filter(steps, step.Step.Pending)
	if len(pending) == 0 {
		return nil
	}
	describe := func(s step.Step) string { return s.Kind().Name + " " + s.Target() }
	replan := command.PlanManifest(planned.Request.Flags)
	return []finding.Finding{finding.Finding{
		Status:   finding.Warn,
		Ignored:  offer.Ignores(check.ManifestDrift),
		Subject:  offer.URL.String(),
		Detail:   "part of the manifest is not in place: " + prose.ListOf(pending, describe),
		Why:      "It was never applied, or somebody has undone it.",
		Fixes:    []command.Fix{command.Advise("See what applying it would take:").Run(replan)},
		Affected: finding.AffectingOffer(offer),
	}.From(check.ManifestDrift)}
}

func isNoPass(f finding.Finding) bool { return f.Status != finding.Pass }

// countDrift has a zero only for an offer that was seen not to differ.
func countDrift(offers []*plan.Offer, drift []finding.Finding) map[juju.OfferURL]int {
	counts := map[juju.OfferURL]int{}
	for _, offer := range offers {
		isAbout := func(a finding.Affected) bool { return a.Offer == offer }
		undecided := func(f finding.Finding) bool {
			return f.Status == finding.Unknown && (len(f.Affected) == 0 || slices.ContainsFunc(f.Affected, isAbout))
		}
		if !slices.ContainsFunc(drift, undecided) {
			counts[offer.URL] = 0
		}
	}
	for _, f := range drift {
		if f.Status == finding.Warn && !f.Ignored {
			counts[f.Affected[0].Offer.URL]++
		}
	}
	return counts
}
