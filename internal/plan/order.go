package plan

// The order of the steps where one relation takes the place of another, in a move and in a prune alike:
// consume, wait for the SAAS's status, remove the old relation, relate, confirm, and remove the old SAAS.

import (
	"slices"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/step"
)

// endpointKey is an application's endpoint, or with no endpoint the application itself.
type endpointKey struct {
	model                 juju.UUID
	application, endpoint string
}

func (r *Relation) consumerApplication() endpointKey {
	return endpointKey{model: r.Model.UUID, application: r.Consumer.Name}
}

func (r *Relation) offeredEndpoint() endpointKey {
	return endpointKey{r.Offer.Model.UUID, r.Offer.Application, r.Offered.Name}
}

func (r *Relation) isLost() bool { return r.Offer.Leaving && r.Step.Pending() }

func (r *Relation) isGained() bool { return !r.Offer.Leaving && r.Step.Pending() }

// replace keeps an old relation until the new offer has answered, and its SAAS until the new relation works.
// removed says how the new relation is to follow the removal.
func replace(old, next *Relation, removed step.Need) {
	confirmed := step.Need{Step: next.Step, Unmet: "the new relation was not confirmed"}
	old.SAAS.Step.Follow(confirmed)
	switch {
	case !old.Step.Pending():
		// A connection that lingers on the old offer must not keep the consumer without any relation.
	case !next.Step.Pending():
		old.Step.Follow(confirmed)
	default:
		old.Step.Follow(next.readiness()...)
		removed.Step, removed.Unmet = old.Step, "the old relation may still exist"
		next.Step.Follow(removed)
	}
}

// readiness lists what must be true before a new relation can be expected to work.
func (r *Relation) readiness() []step.Need {
	const unmet = "the new offer is not ready for use, so the old relation stays"
	needs := []step.Need{{Step: r.Offer.Step, Unmet: unmet}, {Step: r.SAAS.Step, Unmet: unmet}}
	for _, grant := range r.Offer.Grants {
		// A consume that is sent has followed the grants already.
		if grant.Pending() && !r.SAAS.Step.Pending() && juju.SameUser(grant.User, r.SAAS.ActingUser()) {
			needs = append(needs, step.Need{Step: grant, Unmet: unmet, Optional: grant.Unlisted})
		}
	}
	return needs
}

// orderReplacements pairs what each application loses in a prune with what it gains.
func (p *planner) orderReplacements() {
	for _, relations := range lists.GroupBy(p.Relations(), (*Relation).consumerApplication) {
		lost, gained := lists.Filter(relations, (*Relation).isLost), lists.Filter(relations, (*Relation).isGained)
		for _, old := range lost {
			for _, next := range lists.Filter(relations, func(r *Relation) bool { return !r.Offer.Leaving }) {
				bothArePaired := slices.ContainsFunc(gained, old.sharesEndpoint) && slices.ContainsFunc(lost, next.sharesEndpoint)
				switch {
				case old.sharesEndpoint(next) && !next.Link().Works():
					replace(old, next, step.Need{})
				case next.isGained() && !bothArePaired:
					// It may stand in for the old one, as with a charm's newer endpoint, but can live beside it.
					replace(old, next, step.Need{Optional: true})
				}
			}
		}
	}
}

func (r *Relation) sharesEndpoint(other *Relation) bool {
	return r.Consumer.Endpoint == other.Consumer.Endpoint
}

// followRemovalsUnderLimits has each new relation on an endpoint with a limit follow the removals from that endpoint.
func (p *planner) followRemovalsUnderLimits() {
	consumerEndpoint := func(r *Relation) endpointKey { return endpointKey{r.Model.UUID, r.Consumer.Name, r.Consumer.Endpoint} }
	freed := map[endpointKey][]step.Need{}
	for _, r := range lists.Filter(p.Relations(), (*Relation).isLost) {
		need := step.Need{Step: r.Step, Unmet: "the relation that it replaces may still exist"}
		freed[consumerEndpoint(r)] = append(freed[consumerEndpoint(r)], need)
		freed[r.offeredEndpoint()] = append(freed[r.offeredEndpoint()], need)
	}
	for _, r := range lists.Filter(p.Relations(), (*Relation).isGained) {
		if r.Endpoint.Limit > 0 {
			r.Step.Follow(freed[consumerEndpoint(r)]...)
		}
		if r.Offered.Limit > 0 {
			r.Step.Follow(freed[r.offeredEndpoint()]...)
		}
	}
}
