package impact

import (
	"fmt"

	"juju-xrel/internal/catalog"
	"juju-xrel/internal/command"
	"juju-xrel/internal/diagnose/renewal"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// OfTraps finds the removals that Juju does not carry out cleanly, whichever command plans them.
func OfTraps(leaving []*plan.Relation) []finding.Finding {
	pending := lists.Filter(leaving, func(r *plan.Relation) bool { return r.Step.Pending() })
	var findings []finding.Finding
	for saas, relations := range lists.GroupBy(pending, func(r *plan.Relation) *plan.SAAS { return r.SAAS }) {
		if suspended := lists.Filter(relations, leavesItsConnection); len(suspended) > 0 {
			findings = append(findings, suspendedRemoval(suspended))
		}
		if len(saas.Others) > 0 && catalog.RemovalEmptiesSharedSAAS(saas.Model.Release()) {
			findings = append(findings, sharedSAAS(saas, relations))
		}
	}
	return findings
}

// leavesItsConnection is false where there is none to leave, or no way to tell the offering side in any case.
func leavesItsConnection(r *plan.Relation) bool {
	link := r.Link()
	fault := link.Consumed().Fault
	switch {
	case !r.Existing.Status.IsSuspended(), fault == state.SAASTerminated, fault == state.SAASNoPath:
		return false
	case link.ConnectionsListed() && link.Offer.Connections.Complete():
		return len(link.Connections()) > 0
	}
	return !link.Offering.OfferIsAbsent(link.URL.Name)
}

const suspendedStays = "Juju does not tell the offering side when a suspended relation is removed. " +
	"The connection stays, holds the offer in place, and may suspend a new relation."

// suspendedRemoval refuses the removal of one SAAS's suspended relations.
func suspendedRemoval(relations []*plan.Relation) finding.Finding {
	links := lists.Map(relations, (*plan.Relation).Link)
	link, connections := links[0], lists.FlatMap(links, (*topology.Link).Connections)
	suspended := lists.Set(lists.Map(lists.Filter(connections, topology.IsSuspended), topology.ConnectionID))
	fixes := renewal.ResumeFixes(links...)
	for i := range fixes {
		// A repair would resume the offer's other relations too, and so might a command with a connection too many.
		fixes[i] = fixes[i].ByHand()
		fixes[i].Conditional = fixes[i].Conditional || len(suspended) > len(relations)
		if fixes[i].Repair == command.RepairResume && fixes[i].Advice != "" {
			fixes[i].Advice = "Resume it first. Its consumer has the service again until it is removed:"
		}
	}
	again := command.Advise("Run this again once it is joined, and take back any grant that it needed. " +
		"To leave the connection behind, add --ignore removal-impact.")
	consumers := prose.ListOf(relations, func(r *plan.Relation) string { return r.Consumer.Local() })
	return finding.Finding{
		Status:   finding.Fail,
		Subject:  finding.SAASSubject(link.Consuming, link.SAAS.Application),
		Detail:   fmt.Sprintf("the relation of %s with %s is suspended, and would not leave cleanly", consumers, link.URL),
		Why:      suspendedStays,
		Fixes:    append(fixes, again),
		Affected: finding.Affecting(relations...),
	}
}

// sharedSAAS warns of the relations that stay on a SAAS which loses others.
func sharedSAAS(saas *plan.SAAS, leaving []*plan.Relation) finding.Finding {
	staying := prose.ListOf(saas.Others, func(r state.Relation) string {
		_, consumer, _ := r.From(saas.Name)
		return consumer.String()
	})
	detail, why := describeSharedSAAS(saas.Model, saas.Name, staying)
	return finding.Finding{
		Status:  finding.Warn,
		Subject: finding.SAASSubject(saas.Model, saas.Name),
		Detail:  detail,
		Why:     why,
		Fixes: []command.Fix{command.Advise("Look at those workloads afterwards. " +
			"To mend them, remove all the SAAS's relations in one command, and apply again for those that are to stay.")},
		Affected: finding.Affecting(leaving...),
	}
}

func describeSharedSAAS(model *topology.Model, saas, staying string) (detail, why string) {
	return fmt.Sprintf("the offered units will also depart from %s, which shares SAAS %s", staying, saas),
		fmt.Sprintf("Juju %s takes them out of every relation of a SAAS when one is removed. "+
			"The others still show as joined.", model.Release())
}

// OfSecondSAAS warns of the relations that Juju may end when their applications are related through a later SAAS.
func OfSecondSAAS(wanted, leaving []*plan.Relation) []finding.Finding {
	var findings []finding.Finding
	added := lists.Filter(wanted, func(r *plan.Relation) bool { return r.Step.Pending() })
	for saas, relations := range lists.GroupBy(added, plan.SAASOf) {
		consumption := relations[0].Link().Consumption
		sign := consumption.SignOfEarlierSAAS()
		if sign == "" {
			continue
		}
		stays := func(other topology.CrossModelRelation) bool { return !isAmong(leaving, saas.Model, other.ID) }
		exposed := lists.Filter(consumption.ExposedToSecondSAAS(plan.ConsumerNames(relations)), stays)
		if len(exposed) == 0 {
			continue
		}
		findings = append(findings, finding.Finding{
			Status:  finding.Warn,
			Subject: finding.SAASSubject(saas.Model, saas.Name),
			Detail: fmt.Sprintf("relating through SAAS %s may end the relation of %s",
				saas.Name, prose.List(lists.Strings(exposed))),
			Why: "Before Juju 4.0, a second SAAS for an offer ends the application's other relations to that model. " + sign,
			Fixes: []command.Fix{command.Advise("Offer the application under a new name, with --application " +
				"(application: in a manifest), and relate to that.")},
			Affected: finding.Affecting(relations...),
		})
	}
	return findings
}
