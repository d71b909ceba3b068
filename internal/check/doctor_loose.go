package check

// What doctor finds in the parts of an estate that belong to no whole relation.

import (
	"cmp"
	"fmt"

	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// deadSAASes finds those that plan would refuse to relate to.
func deadSAASes(in *Input) []Finding {
	var findings []Finding
	for _, saas := range in.Plan.SAAS() {
		var f Finding
		switch {
		case isOrphan(saas):
			f = staleSAAS(in, saas.Model, saas.Offer.URL, saas.Name)
			f.Status = Fail
		case saas.Existing.Dying:
			f = dyingSAAS(saas.Model, saas.Name)
			f.Status = Warn
		default:
			continue
		}
		findings = append(findings, f.affects(affecting(saas.Relations...)...))
	}
	return findings
}

func isOrphan(saas *plan.SAAS) bool {
	return saas.Existing.Fault == state.SAASTerminated || saas.Offer.Model.Lacks(saas.Offer.URL.Name)
}

// looseEnds judges the SAASes and connections that are joined to no relation, and relations that may be with no offer.
func looseEnds(in *Input) []Finding {
	inventory := in.Graph.Inventory()
	offers := map[*state.Offer]*plan.Offer{}
	for _, offer := range in.offers {
		offers[offer.Existing] = offer
	}
	findings := flatMap(inventory.Idle, failingIdleSAAS)
	findings = append(findings, flatMap(in.Plan.Relations(), in.namesakeOf)...)
	for _, c := range inventory.Leftovers {
		f := DiagnoseLeftover(c)
		f.Subject = c.Offer.URL.String()
		findings = append(findings, f.affects(affectingOffer(offers[c.Offer], false)))
	}
	names := nameModels(in.Graph)
	offerOfLoose := func(c topology.LooseConnection) *state.Offer { return c.Offer }
	for offer, unseen := range lists.GroupBy(inventory.Unseen, offerOfLoose) {
		for _, f := range judgeUnseen(unseen, names) {
			findings = append(findings, f.affects(affectingOffer(offers[offer], false)))
		}
	}
	return findings
}

// failingIdleSAAS only warns, since no relation suffers yet.
func failingIdleSAAS(idle topology.IdleSAAS) []Finding {
	var f Finding
	switch {
	case idle.Orphaned():
		return nil
	case idle.SAAS.Fault == state.SAASNoPath:
		f = unreachableSAAS{
			consuming: idle.Consuming, offering: idle.Offering, here: idle.Consuming.Ref,
			url: idle.URL, saas: idle.SAAS, staying: true,
		}.diagnose()
	case idle.SAAS.Fault == state.SAASRefused:
		user := cmp.Or(idle.Offering.Controller.User, idle.Consuming.Controller.User)
		f = Finding{
			Detail: "the offering controller refuses the consuming user: " + idle.SAAS.Message,
			Why:    lostAccess,
			Fixes:  []Fix{regrantFix(idle.URL, idle.Users(), user)},
			Cause:  causeOf("renewal", idle.URL.String()),
		}
	default:
		return nil
	}
	f.Status, f.Subject = Warn, saasSubject(idle.Consuming, idle.SAAS.Name)
	f.Detail = fmt.Sprintf("SAAS %s has no relation, and %s", idle.SAAS.Name, f.Detail)
	return []Finding{f}
}

func (in *Input) namesakeOf(r *plan.Relation) []Finding {
	link := r.Link()
	namesake := in.Graph.Namesake(link)
	if namesake == nil || link.Assess().Health != topology.HealthOK {
		return nil
	}
	f := DiagnoseNamesake(link, namesake, link.AssessNamesake(namesake))
	f.Subject = r.Consumer.String()
	return []Finding{f.affects(affecting(r)...)}
}

// judgeUnseen judges the connections to one offer whose consuming ends cannot be seen.
func judgeUnseen(unseen []topology.LooseConnection, names modelNames) []Finding {
	offering, offer := unseen[0].Offering, unseen[0].Offer
	// The offering end alone, which is all that the fixes of a link need.
	link := &topology.Link{Consumption: &topology.Consumption{Offering: offering, URL: offer.URL, Offer: offer}}
	var findings []Finding
	var quiet []string
	for _, c := range unseen {
		f := Finding{Status: Fail, Subject: offer.URL.String()}
		name := names.describe(c.Connection)
		unit, hookFailed := c.FailedUnit()
		switch {
		case c.Status.IsSuspended():
			f.Detail, f.Why = name+" is suspended", wasSuspended
			f.Fixes = resumeFixes(link, []state.Connection{c.Connection})
		case hookFailed:
			f.Detail = fmt.Sprintf("%s: unit %s failed its %s hook", name, unit.Name, unit.Hook.Name)
			f.Why, f.Fixes = unitsInError, hookLogFixes(offering.Ref, unit.Name)
			f.Cause = causeOf("hook", offering.Ref.String()+"."+offer.Application)
		case c.Status == state.RelationError:
			f.Detail = name + " is in error: " + cmp.Or(c.Message, "Juju does not say why")
			f.Why = "Its consuming model cannot be seen from here."
			f.Fixes = []Fix{advise("The log may say more:").run(debugLogCommand(offering.Ref))}
		default:
			quiet = append(quiet, name)
			continue
		}
		findings = append(findings, f)
	}
	if len(quiet) == 0 {
		return findings
	}
	return append(findings, Finding{
		Status:  Unknown,
		Subject: offer.URL.String(),
		Detail:  "cannot see the consuming side of " + prose.List(quiet),
		Why:     "The offering side shows no fault, but the other side may be failing unseen.",
		Fixes:   []Fix{advise("Register that model's controller with this client, or ask its admin to run doctor.")},
	})
}
