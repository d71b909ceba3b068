package check

import (
	"fmt"
	"slices"

	"juju-xrel/internal/command"
	"juju-xrel/internal/diagnose"
	"juju-xrel/internal/diagnose/renewal"
	"juju-xrel/internal/diagnose/unread"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// RelationHealth is the check on the relations that exist.
const RelationHealth finding.ID = "relation-health"

var relationHealthCheck = Check{
	ID:       RelationHealth,
	Question: "Do the relations that exist work, and can a new one be joined?",
	About:    OnRelations,
	Judges:   Additions,
	// Health needs none of these, but the diagnosis of an unhealthy relation may.
	Reads:    state.AllKinds &^ state.KindBlocks,
	Needs:    ConsumingSideOnly,
	InDoctor: DoctorUse{EveryRelation: true, Reports: LooseEnds},
	Run:      checkRelationHealth,
	InTerraform: TerraformUse{
		Advice: "Terraform owns the relation, so mend the cause in its configuration. 'terraform apply -replace'" +
			" makes a relation anew, which may delete its data.",
	},
}

func checkRelationHealth(in *Input) []Finding {
	var findings []Finding
	var unhealthy []unhealthyRelation
	for _, r := range in.Wanted {
		link := r.Link()
		if plan.IsNew(r) {
			if reusesDeadSAAS(r) {
				noPath := topology.Assessment{Cause: topology.CauseNoPath}
				unhealthy = append(unhealthy, unhealthyRelation{r, link, noPath})
			}
			continue
		}
		verdict := link.Assess()
		if verdict.Confirmed == topology.ConfirmedConsumer {
			findings = append(findings, offeringSideUnseen(link, verdict).Affects(finding.Affecting(r)))
		}
		if verdict.Cause != topology.NoCause {
			unhealthy = append(unhealthy, unhealthyRelation{r, link, verdict})
		}
	}

	reported := map[string]bool{}
	for fault, group := range lists.GroupBy(unhealthy, unhealthyRelation.fault) {
		findings = append(findings, explainUnhealthy(fault.subject, group))
		reported[fault.subject] = true
	}
	planned := lists.Filter(in.Wanted, plan.IsNew)
	for _, sideOf := range []func(*plan.Relation) topology.Side{plan.ConsumingSide, plan.OfferingSide} {
		for s, relations := range lists.GroupBy(planned, sideOf) {
			if f, unable := unableToJoin(s); unable && !reported[s.ApplicationName()] {
				findings = append(findings, f.Affects(finding.Affecting(relations...)))
			}
		}
	}
	if len(planned) == len(in.Wanted) {
		return findings
	}
	return in.orPass(findings, "the relations that exist are healthy on both sides")
}

// reusesDeadSAAS reports whether a new relation would go over a SAAS that cannot reach its offer.
func reusesDeadSAAS(r *plan.Relation) bool {
	saas := r.SAAS.Existing
	return saas != nil && saas.Fault == state.SAASNoPath && !r.SAAS.Step.Pending()
}

func offeringSideUnseen(link *topology.Link, verdict topology.Assessment) Finding {
	const why = "The consuming side looks healthy, but it says joined without hearing from the other."
	offering := link.Offering
	switch {
	case !offering.Present():
		return Finding{
			Subject: link.URL.Model.String(), Detail: verdict.Detail, Why: why,
			Fixes: []Fix{command.Advise("Ask an admin of %s to run juju-xrel status there.", link.URL.Model)},
		}
	case !offering.ListsConnections():
		return Finding{
			Subject: offering.Ref.String(), Detail: verdict.Detail, Why: why,
			Fixes: []Fix{command.Advise("Later patch releases list them. Upgrade %s to see both sides.",
				offering.Controller.Name)},
		}
	}
	return unread.Model(offering, "the offering side of the relations", nil, juju.ModelAdmin, why)
}

// unhealthyRelation is a requested relation that is, or would start out, unhealthy.
type unhealthyRelation struct {
	relation *plan.Relation
	link     *topology.Link
	verdict  topology.Assessment
}

// healthFault is a cause and where it lies. All the relations that it touches share a finding.
type healthFault struct {
	cause   topology.Cause
	subject string
}

func (u unhealthyRelation) fault() healthFault {
	r, fault := u.relation, healthFault{cause: u.verdict.Cause}
	switch fault.cause {
	case topology.CauseNoPath:
		fault.subject = r.Model.Controller.Name + " to " + r.Offer.URL.Model.Controller
	case topology.CauseHookFailed, topology.CauseUnitsFailed, topology.CauseNoUnits, topology.CauseHookRunning:
		fault.subject = plan.ConsumingSide(r).ApplicationName()
		if u.verdict.Offering {
			fault.subject = plan.OfferingSide(r).ApplicationName()
		}
	case topology.CauseUnread:
		fault.subject = r.Offer.Model.Ref.String()
		if u.verdict.MayBeWith.Name != "" {
			fault.subject = r.Consumer.String()
		}
	case topology.CauseSuspended, topology.CauseOfferRemoved, topology.CauseRefused:
		fault.subject = r.Offer.URL.String()
	case topology.CauseOneSided:
		fault.subject = finding.SAASSubject(r.Model, r.SAAS.Name)
	default:
		fault.subject = r.Consumer.String()
	}
	return fault
}

func explainUnhealthy(subject string, group []unhealthyRelation) Finding {
	first := group[0]
	relations := lists.Map(group, func(u unhealthyRelation) *plan.Relation { return u.relation })
	f := diagnose.Link(first.link, first.verdict)
	f.Status, f.Subject = Fail, subject
	saysOther := func(u unhealthyRelation) bool { return u.verdict.Detail != first.verdict.Detail }
	if first.verdict.Cause == topology.CauseSuspended && slices.ContainsFunc(group, saysOther) {
		// One relation's reason must not pass for that of the others.
		f.Detail = "the relation is suspended"
	}
	f.Brief = f.Detail
	f.Detail = fmt.Sprintf("%s with %s: %s",
		prose.ListOf(relations, func(r *plan.Relation) string { return r.Consumer.String() }),
		prose.ListOf(relations, func(r *plan.Relation) string { return r.Offer.URL.String() }),
		f.Detail)
	switch first.verdict.Cause {
	case topology.CauseUnread, topology.CauseHookRunning:
		// A hook that is running is no fault, and no proof of health either.
		f.Status = Unknown
	case topology.CauseSuspended:
		// Each has a connection of its own to resume.
		links := lists.Map(group, func(u unhealthyRelation) *topology.Link { return u.link })
		f.Fixes = renewal.ResumeFixes(links...)
	default:
	}
	return f.Affects(finding.AffectingRelate(relations...))
}

// unableToJoin warns of an application that has no unit to take part in a new relation.
func unableToJoin(s topology.Side) (Finding, bool) {
	application, found := s.Application()
	var f Finding
	switch {
	case topology.End{Application: application}.AllFailed():
		unit := application.Units[0]
		f = diagnose.UnitInError(s.Model.Ref, s.Name, unit.Name)
		f.Detail = fmt.Sprintf("unit %s has failed its %s hook, and %s has no other unit that can take part",
			unit.Name, unit.Hook.Name, s.Name)
	case found && len(application.Units) == 0 && !application.Dying && !application.Incomplete:
		f = diagnose.NoUnit(s)
		f.Detail = s.Name + " has no unit"
	default:
		return Finding{}, false
	}
	f.Status, f.Subject = Warn, s.ApplicationName()
	return f, true
}
