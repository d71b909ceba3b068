package check

import (
	"fmt"
	"slices"

	"juju-xrel/internal/command"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/topology"
)

// obstacles lists those that arose at one stage of resolving the request.
func (in *Input) obstacles(stage plan.Stage) []plan.Obstacle {
	return lists.Filter(in.Plan.Obstacles, func(o plan.Obstacle) bool {
		_, planned := o.Reason.(plan.NotMadeYet)
		return o.Reason.Stage() == stage && !planned
	})
}

// failObstacles gives a failure for each obstacle. Those with the same words become one finding later.
func (in *Input) failObstacles(obstacles []plan.Obstacle, explain func(*Input, plan.Obstacle) Finding) []Finding {
	if len(obstacles) == 0 {
		return nil
	}
	stopped := map[finding.RequestEntry][]*plan.Relation{}
	for _, r := range in.Plan.Obstructed {
		for _, entry := range []finding.RequestEntry{{Offer: r.Offer.URL}, entryOf(r.Offer.URL, r.Consumer)} {
			stopped[entry] = append(stopped[entry], r)
		}
	}
	return lists.Map(obstacles, func(o plan.Obstacle) Finding {
		f := explain(in, o)
		f.Status, f.Entries = Fail, []finding.RequestEntry{{Offer: o.Offer, Consumer: o.Consumer}}
		return f.Affects(finding.Affecting(stopped[entryOf(o.Offer, o.Consumer)]...))
	})
}

// entryOf leaves the consumer's endpoint out, since it may have been inferred after the obstacle was met.
func entryOf(offer juju.OfferURL, consumer juju.ApplicationRef) finding.RequestEntry {
	consumer.Endpoint = ""
	return finding.RequestEntry{Offer: offer, Consumer: consumer}
}

// unexplained words an obstacle that its check does not know, so that it still stops the run.
func unexplained(o plan.Obstacle) Finding {
	return Finding{
		Subject: o.Offer.String(),
		Detail:  fmt.Sprintf("the request cannot be resolved: %T", o.Reason),
		Why:     "No safe plan can be made.",
		Fixes:   []Fix{command.Advise("That is a fault in juju-xrel. Please report it.")},
	}
}

// dueToMigration reports whether a read failed because its model is on the move, which is for model-ready to say.
func (in *Input) dueToMigration(o plan.Obstacle) bool {
	_, unreadable := o.Reason.(plan.Unreadable)
	model := in.Model(o.Model())
	return unreadable && model != nil && model.Migration != ""
}

// forCheck gives the input with the obstructed relations that a check is able to judge.
func (in *Input) forCheck(c Check) *Input {
	able := lists.Filter(in.Plan.Obstructed, func(r *plan.Relation) bool {
		return c.Endpoints == NoEndpoint || r.HasInterface()
	})
	if len(able) == 0 {
		return in
	}
	wider := *in
	wider.Wanted = slices.Concat(in.Wanted, able)
	return &wider
}

// hiddenFrom reports whether an obstacle keeps part of the request from a check.
func (in *Input) hiddenFrom(c Check, o plan.Obstacle) bool {
	_, fixedOffer := o.Reason.(plan.OfferNotUpdatable)
	switch {
	case c.About == OnNames:
		return in.dueToMigration(o)
	case !in.mayConcern(c.About, o), in.Plan.Terraform != nil && c.Judges&Additions == 0:
		return false
	case in.parts == Removals:
		return true
	case fixedOffer, o.Reason.Stage() == plan.NamingSAAS:
		return false
	}
	modelsFound := in.Model(o.Offer.Model) != nil && in.Model(o.Model()) != nil
	hasEnoughEnds := c.Endpoints == NoEndpoint || c.Endpoints == OneEndpoint && in.interfaceIsKnown(o)
	return !modelsFound || !hasEnoughEnds
}

// interfaceIsKnown reports whether every relation that an obstacle stops has its interface all the same.
func (in *Input) interfaceIsKnown(o plan.Obstacle) bool {
	consumers := in.stoppedConsumers(o)
	judged := func(consumer juju.ApplicationRef) bool { return in.withInterface[entryOf(o.Offer, consumer)] }
	return len(consumers) > 0 && lists.Count(consumers, judged) == len(consumers)
}

// mayConcern reports whether the part of the request that an obstacle stops may hold what a check is about.
func (in *Input) mayConcern(concern Concern, o plan.Obstacle) bool {
	switch concern {
	case OnManifests:
		return in.Plan.Request.FromManifest
	case OnRelations:
		return len(in.stoppedConsumers(o)) > 0
	case OnRoutes:
		offerer := in.Controller(o.Offer.Model.Controller)
		return slices.ContainsFunc(in.stoppedConsumers(o), func(consumer juju.ApplicationRef) bool {
			return offerer.JAAS || in.Controller(consumer.Model.Controller).Name != offerer.Name
		})
	default:
		return true
	}
}

// stoppedConsumers gives an obstacle's consumer, or all those of its offer. An offer is matched
// without its model's owner, which may have been filled in after the obstacle was met.
func (in *Input) stoppedConsumers(o plan.Obstacle) []juju.ApplicationRef {
	if o.Consumer != (juju.ApplicationRef{}) {
		return []juju.ApplicationRef{o.Consumer}
	}
	var consumers []juju.ApplicationRef
	for _, offer := range in.Plan.Request.Offers {
		url := offer.URL
		url.Model.Owner = o.Offer.Model.Owner
		if url != o.Offer {
			continue
		}
		for _, consumer := range offer.Consumers {
			consumers = append(consumers, consumer.Application)
		}
		for _, pattern := range offer.Patterns {
			consumers = append(consumers, pattern.Consumer.Application)
		}
	}
	return consumers
}

// orSkipped keeps a check from passing, or from saying nothing, when part of the request never reached it.
func (in *Input) orSkipped(c Check, findings []Finding) []Finding {
	hidden := lists.Filter(in.Plan.Obstacles, func(o plan.Obstacle) bool { return in.hiddenFrom(c, o) })
	if len(hidden) == 0 || slices.ContainsFunc(findings, func(f Finding) bool { return f.Status != Pass }) {
		return findings
	}
	subject := prose.ListOf(hidden, func(o plan.Obstacle) string { return o.Offer.String() })
	return []Finding{{
		Status:  Unknown,
		Skipped: true,
		Subject: subject,
		Detail:  fmt.Sprintf("not run in full, because the request for %s could not be resolved", subject),
		Why:     "The check needs to know which applications and endpoints are meant.",
		Fixes:   []Fix{command.Advise("Fix what has failed, then run this again.")},
	}}
}

// Refusals lists the offers and consumers for whose sake the checks stop a plan, each with its first failure.
func Refusals(graph *topology.Graph, p *plan.Plan) []plan.LeftOut {
	in := newInput(graph, p)
	var refused []plan.LeftOut
	for _, f := range lists.Filter(runChecks(in, All()...), Finding.Blocks) {
		for _, part := range in.refusedBy(f) {
			part.Check, part.Reason, part.Fix = f.ID, f.Detail, f.Fixes
			refused = append(refused, part)
		}
	}
	return lists.DistinctBy(refused, func(part plan.LeftOut) string { return part.String() + " " + part.OfferEndpoint })
}

func (in *Input) refusedBy(f Finding) []plan.LeftOut {
	if len(f.Entries) > 0 {
		return lists.Map(f.Entries, func(entry finding.RequestEntry) plan.LeftOut {
			return plan.LeftOut{Offer: entry.Offer, Consumer: entry.Consumer}
		})
	}
	var parts []plan.LeftOut
	for _, a := range f.Affected {
		if a.Offer == nil || !a.Pending || in.ignores(a, f.ID) {
			continue
		}
		part := plan.LeftOut{Offer: a.Offer.URL}
		if a.Relation != nil {
			part.Consumer, part.OfferEndpoint = a.Relation.Consumer, a.Relation.Offered.Name
		}
		parts = append(parts, part)
	}
	return parts
}
