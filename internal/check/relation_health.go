package check

import (
	"fmt"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// ailing is a requested relation that is, or would start out, unhealthy.
type ailing struct {
	relation *plan.Relation
	verdict  topology.Assessment
}

// subject is where the cause lies, so that all that it touches share a finding.
func (a ailing) subject() string {
	r := a.relation
	switch a.verdict.Cause {
	case topology.CauseNoPath:
		return r.Model.Controller.Name + " to " + r.Offer.URL.Model.Controller
	case topology.CauseHookFailed, topology.CauseUnitsFailed:
		if a.verdict.Offering {
			return offeringSide(r).whole()
		}
		return consumingSide(r).whole()
	case topology.CauseUnread:
		return r.Offer.Model.Ref.String()
	case topology.CauseSuspended, topology.CauseOfferRemoved:
		return r.Offer.URL.String()
	case topology.CauseOneSided:
		return r.Model.Ref.String() + "." + r.SAAS.Name
	default:
		return r.Consumer.String()
	}
}

func relationHealth(j *judge) {
	var ill []ailing
	for _, r := range j.relations {
		saas := r.SAAS.Existing
		switch {
		case exists(r):
			verdict := r.Link().Assess()
			if verdict.Confirmed == topology.ConfirmedConsumer {
				j.report(unreadModel(r.Offer.Model, "the offering side of the relations", nil, juju.ModelAdmin,
					"The consuming side looks healthy, but it says joined without hearing from the other."), on(r)...)
			}
			// A hook that is running is no fault, and a refused user is for the access check.
			if verdict.Cause == topology.CauseHookRunning || verdict.Cause == topology.CauseRefused {
				j.unsure = true
			} else if verdict.Cause != topology.NoCause {
				ill = append(ill, ailing{r, verdict})
			}
		case saas != nil && saas.Fault == state.SAASNoPath && !r.SAAS.Step.Pending():
			ill = append(ill, ailing{r, topology.Assessment{Cause: topology.CauseNoPath}})
		}
	}
	type place struct {
		cause   topology.Cause
		subject string
	}
	reported := map[string]bool{}
	for at, group := range lists.GroupBy(ill, func(a ailing) place { return place{a.verdict.Cause, a.subject()} }) {
		j.reportAiling(at.subject, group)
		reported[at.subject] = true
	}
	planned := lists.Filter(j.relations, isNew)
	for _, end := range []func(*plan.Relation) side{consumingSide, offeringSide} {
		for s, relations := range lists.GroupBy(planned, end) {
			if !reported[s.whole()] {
				j.unableToJoin(s, relations)
			}
		}
	}
	j.otherwisePass(len(planned) < len(j.relations), "the relations that exist are healthy on both sides")
}

func (j *judge) reportAiling(subject string, group []ailing) {
	first := group[0]
	relations := lists.Map(group, func(a ailing) *plan.Relation { return a.relation })
	diagnose := func(a ailing) symptom {
		return examine(a.relation.Link(), a.verdict)
	}
	s := diagnose(first)
	f := Finding{Status: Fail, Subject: subject, Why: s.why, Fix: s.fix}
	f.Detail = fmt.Sprintf("%s with %s: %s", listOf(relations, func(r *plan.Relation) string { return r.Consumer.String() }),
		listOf(relations, func(r *plan.Relation) string { return r.Offer.URL.String() }), s.seen)
	switch first.verdict.Cause {
	case topology.CauseUnread:
		f.Status = Unknown
	case topology.CauseSuspended:
		// Each has a connection of its own to resume.
		var all []state.Connection
		connections := connectionsByOrigin(first.relation.Offer.Existing)
		for from := range lists.GroupBy(relations, originOf) {
			all = append(all, connections[from]...)
		}
		f.Fix = resume(first.relation.Offer.Model, first.relation.Link(), all)
	default:
	}
	j.report(f, onRelate(relations...)...)
}

// unableToJoin warns of an application that will leave a new relation joining.
func (j *judge) unableToJoin(s side, relations []*plan.Relation) {
	application, found := s.application()
	stuck := lists.Filter(application.Units, func(u state.Unit) bool { return u.Hook.Failed })
	f := Finding{Status: Warn, Subject: s.whole()}
	switch {
	case len(stuck) > 0:
		f.Detail = fmt.Sprintf("unit %s has failed its %s hook", stuck[0].Name, stuck[0].Hook.Name)
		f.Why = "A unit in error runs no other hook, so it will not take part in the new relation."
		f.Fix = readHookLog(s.model.Ref, stuck[0].Name)
	case found && len(application.Units) == 0 && !application.Dying:
		f.Detail = s.name + " has no unit"
		f.Why, f.Fix = needsUnit, addUnit(s)
	default:
		return
	}
	j.report(f, on(relations...)...)
}
