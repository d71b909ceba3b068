package doctor

import (
	"cmp"
	"fmt"
	"strings"

	"juju-xrel/internal/check"
	"juju-xrel/internal/command"
	"juju-xrel/internal/diagnose"
	"juju-xrel/internal/diagnose/renewal"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// deadSAASes finds those that plan would refuse to relate to.
func deadSAASes(in *check.Input) []finding.Finding {
	var findings []finding.Finding
	for _, saas := range in.Plan.SAAS() {
		var f finding.Finding
		switch {
		case isOrphan(saas):
			consumption := in.Graph.Consumption(saas.Model, saas.Offer.Model, saas.Offer.URL)
			f = diagnose.StaleSAAS(consumption, saas.Name, diagnose.Wanted{}, topology.NothingNamed)
			f.Status = finding.Fail
		case saas.Existing.Dying:
			f = diagnose.DyingSAAS(saas.Model, saas.Offer.Model, saas.Name)
			f.Status = finding.Warn
		default:
			continue
		}
		findings = append(findings, f.Affects(finding.Affecting(saas.Relations...)))
	}
	return findings
}

func isOrphan(saas *plan.SAAS) bool {
	return saas.Existing.Fault == state.SAASTerminated || saas.Offer.Model.OfferIsAbsent(saas.Offer.URL.Name)
}

// looseEnds judges the SAASes and connections that are joined to no relation.
func looseEnds(in *check.Input) []finding.Finding {
	inventory := in.Graph.Inventory()
	offers := map[*state.Offer]*plan.Offer{}
	for _, offer := range in.Offers {
		offers[offer.Existing] = offer
	}
	findings := lists.FlatMap(inventory.Idle, failingIdleSAAS)
	for _, c := range inventory.Leftovers {
		f := diagnose.Leftover(c)
		f.Subject = c.Offer.URL.String()
		findings = append(findings, f.Affects(finding.AffectingOffer(offers[c.Offer])))
	}
	names := in.Graph.ModelNames()
	down := downControllers(in.Graph)
	offerOfLoose := func(c topology.LooseConnection) *state.Offer { return c.Offer }
	for offer, unseen := range lists.GroupBy(inventory.Unseen, offerOfLoose) {
		found := judgeUnseen(unseen, names, down)
		findings = append(findings, finding.EachAffects(found, finding.AffectingOffer(offers[offer]))...)
	}
	return findings
}

// failingIdleSAAS only warns, since no relation suffers yet.
func failingIdleSAAS(idle topology.IdleSAAS) []finding.Finding {
	var f finding.Finding
	switch {
	case idle.Orphaned():
		return nil
	case idle.SAAS.Fault == state.SAASNoPath:
		f = diagnose.UnreachableSAAS(idle.Consumption, idle.SAAS)
	case idle.SAAS.Fault == state.SAASRefused:
		user := cmp.Or(idle.Offering.Controller.User, idle.Consuming.Controller.User)
		f = renewal.Refusal(idle.URL, renewal.RegrantFix(idle.URL, idle.Users(), user))
		f.Detail = "the offering controller refuses the consuming user: " + idle.SAAS.Message
	default:
		return nil
	}
	f.Status, f.Subject = finding.Warn, finding.SAASSubject(idle.Consuming, idle.SAAS.Name)
	f.Detail = fmt.Sprintf("SAAS %s has no relation, and %s", idle.SAAS.Name, f.Detail)
	return []finding.Finding{f}
}

// maxUnseenNamed is low, since such a connection is known only by a UUID.
const maxUnseenNamed = 3

// judgeUnseen judges the connections to one offer whose consuming ends cannot be seen.
// down names the controllers that do not answer, where those may be.
func judgeUnseen(unseen []topology.LooseConnection, names topology.ModelNames, down []string) []finding.Finding {
	url := unseen[0].Offer.URL
	var findings []finding.Finding
	var faultless []string
	for _, c := range unseen {
		name := names.Describe(c.Connection)
		if f, broken := brokenAtOffer(c, name); broken {
			f.Status, f.Subject = finding.Fail, url.String()
			findings = append(findings, f)
		} else {
			faultless = append(faultless, name)
		}
	}
	if len(faultless) == 0 {
		return findings
	}
	return append(findings, consumersUnseen(url, faultless, down))
}

// brokenAtOffer explains a connection whose offering end alone shows a fault.
func brokenAtOffer(c topology.LooseConnection, name string) (f finding.Finding, broken bool) {
	switch verdict := c.AssessUnseen(); verdict.Cause {
	case topology.CauseSuspended:
		f.Detail, f.Why = name+" is suspended", diagnose.WasSuspended
		f.Origin = diagnose.SuspendedCause(c.Offer.URL)
		f.Fixes = renewal.Offer{Model: c.Offering, URL: c.Offer.URL}.ResumeUnseenFixes(c.Connection)
	case topology.CauseHookFailed:
		f = diagnose.UnitInError(c.Offering.Ref, c.Offer.Application, verdict.Unit)
		f.Detail = name + ": " + verdict.Detail
	case topology.CauseRelationError:
		f.Detail = name + strings.TrimSuffix(" is in error: "+c.Message, ": ")
		f.Why = "Its consuming model cannot be seen from here."
		f.Fixes = []command.Fix{command.LogFix(c.Offering.Ref)}
	default:
		return f, false
	}
	return f, true
}

func consumersUnseen(url juju.OfferURL, connections, down []string) finding.Finding {
	f := finding.Finding{
		Status:  finding.Unknown,
		Origin:  finding.CauseOf("unseen-consumers"),
		Subject: url.String(),
		Detail:  "cannot see the consuming side of " + prose.List(connections),
		Why:     "The offering side shows no fault, but the other side may be failing unseen.",
		Fixes: []command.Fix{command.Advise("Register that model's controller with this client, " +
			"or ask its admin to run doctor.")},
	}
	if len(connections) > maxUnseenNamed {
		f.Detail = fmt.Sprintf("cannot see the consuming side of %d connections to %s", len(connections), url)
	}
	if len(down) > 0 {
		f.Origin = finding.DownCause(down[0])
		f.Fixes = []command.Fix{mendFirstFix(down)}
	}
	return f
}

func mendFirstFix(down []string) command.Fix {
	return command.Advise("They may be on %s, which could not be read. Mend that first.", prose.List(down))
}

func downControllers(graph *topology.Graph) []string {
	down := lists.Filter(graph.DistinctControllers(), func(c *topology.Controller) bool { return c.Err() != nil })
	return lists.Map(down, func(c *topology.Controller) string { return c.Name })
}
