package apply

import (
	"slices"

	"juju-xrel/internal/check/impact"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/step"
	"juju-xrel/internal/topology"
)

// concludeMove adds what a move has left on the old offer, and the two ways on from one that has stopped.
func (o *Outcome) concludeMove(graph *topology.Graph, moving *plan.Moving) {
	if o.Interrupted || o.Incomplete || o.Failed() {
		unfinished := slices.DeleteFunc(o.unfinished(moving.Consumers), o.isSomeoneElses)
		o.Finish, o.Back = moving.Finish(unfinished), moving.Back(lists.Filter(unfinished, o.hasBegun))
		o.StillLeaving = slices.ContainsFunc(o.Relations, o.isStillLeaving)
	}
	left := impact.LeftByMove(graph, moving)
	o.Remaining = append(o.Remaining, left...)
	o.Incomplete = o.Incomplete || len(left) > 0
}

func (o *Outcome) unfinished(consumers []*plan.MovedConsumer) []*plan.MovedConsumer {
	works := map[*plan.Relation]bool{}
	for _, r := range o.Relations {
		works[r.Relation] = r.Health == topology.HealthOK
	}
	isDue := func(s step.Step) bool { return s.Pending() && o.Steps[s].Result != Done }
	return lists.Filter(consumers, func(c *plan.MovedConsumer) bool {
		return !works[c.New] || slices.ContainsFunc(c.Steps(), isDue)
	})
}

// isSomeoneElses reports whether another run has taken a consumer in hand during this one.
func (o *Outcome) isSomeoneElses(c *plan.MovedConsumer) bool {
	return c.Old != nil && c.New != nil && c.New.Step.Pending() &&
		(o.Steps[c.Old.Step].ByOthers || o.Steps[c.New.Step].Yielded)
}

func (o *Outcome) isStillLeaving(r RelationOutcome) bool {
	return r.Relation.Offer.Leaving && o.Steps[r.Relation.Step].Result == Done && r.Health != topology.HealthAbsent
}

// hasBegun reports whether this run, or an earlier one, has changed anything for a consumer that can be taken back.
func (o *Outcome) hasBegun(c *plan.MovedConsumer) bool {
	wasSent := func(s step.Step) bool { return o.Steps[s].Result != Skipped }
	return c.OldSAAS != "" && !c.OnNewAlready && (c.New.SAAS.Existing != nil || slices.ContainsFunc(c.Steps(), wasSent))
}
