package plan

import (
	"slices"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/step"
	"juju-xrel/internal/topology"
)

// DefaultMaxRemove is how many relations a prune may remove unless the operator allows more.
const DefaultMaxRemove = 5

// Pruning is the terms of a prune.
type Pruning struct {
	MaxRemove int
	// Reviewed lists the SAASes that a saved plan removes. Once their relations
	// have gone, nothing else shows that it was a prune that left them unused.
	Reviewed []NamedSAAS
}

// NamedSAAS is a SAAS with the offer that it stands for.
type NamedSAAS struct {
	Model juju.ModelRef
	Name  string
	Offer juju.OfferURL
}

// MakePruning is Make, and also removes the surplus of the offers that are marked exclusive.
func MakePruning(request manifest.Request, graph *topology.Graph, terms Pruning) (*Plan, error) {
	p := newPlanner(graph, Prune)
	p.MaxRemove, request.Prunes = terms.MaxRemove, true
	if err := p.planAdditions(request); err != nil {
		return nil, err
	}
	for _, listed := range slices.Clone(p.Offers) {
		if listed.Existing == nil || !listed.Request.Exclusive.Any() {
			continue
		}
		pruned := p.addExisting(&listed.Request, listed.Model)
		pruned.Leaving, pruned.Surplus = true, listed.Surplus
		if listed.Request.Exclusive.Consumers {
			p.pruneConsumers(pruned, terms.Reviewed)
			p.noteUnpruned(pruned)
		}
		if listed.Request.Exclusive.Grants {
			p.pruneGrants(pruned, listed)
		}
	}
	for _, spared := range p.Spared() {
		if spared.InDoubt {
			const why = "A model has two names if it has migrated, or if a JAAS shows it too. " +
				"Give the manifest the name that is shown here, or take it away with juju-xrel remove or revoke."
			p.Unmet = append(p.Unmet, step.Notef(step.Incomplete, "%s stays, since %s", spared, spared.Reason).Because(why))
		}
	}
	p.dropNeedlessSteps()
	p.keepFirstSAASes()
	p.orderReplacements()
	p.followRemovalsUnderLimits()
	p.order()
	return p.Plan, nil
}

func (p *planner) pruneConsumers(offer *Offer, reviewed []NamedSAAS) {
	for _, link := range offer.Surplus.Relations {
		removable, isProven := link.Removable(link.SAAS.Application, topology.NothingNamed)
		if !isProven {
			offer.Unproven = append(offer.Unproven, link)
			continue
		}
		relation := p.existingRelation(offer, link)
		relation.SAAS.Removable = removable
		at := offer.placeIn(link.Consuming)
		p.addRelation(relation, step.NewRemoveRelation(p.graph, at, relation.stepEnds(), removable))
	}
	for _, named := range reviewed {
		model := p.graph.Targets[named.Model].Model
		if named.Offer != offer.URL || model == nil {
			continue
		}
		if removable, ok := p.ties(model, offer).Removable(named.Name, topology.SAASNamed); ok {
			p.describeSAAS(offer, model, named.Name, new(removable.SAAS())).Removable = removable
		}
	}
	for _, saas := range offer.SAAS {
		p.removeSAAS(saas)
	}
}

// noteUnpruned tells of the unlisted relations that stay although nothing spares them.
func (p *planner) noteUnpruned(offer *Offer) {
	staying := len(offer.Surplus.Unseen) + len(offer.Unproven)
	for _, consumption := range offer.Surplus.Leftovers {
		staying += consumption.CountLeftovers("")
	}
	if staying > 0 {
		const format = "offer %s keeps %s that the manifest does not list, and that cannot be removed from here"
		p.Unmet = append(p.Unmet, step.Notef(step.Incomplete, format, offer.URL, prose.Count(staying, "connection")))
	}
	for _, link := range offer.Surplus.Unconnected {
		const format = "%s -> %s stays, since the offer lists no connection for it"
		p.Unmet = append(p.Unmet, step.Notef(step.Incomplete, format, link.Consumer, offer.URL))
	}
	p.noteUndecided(offer.Model, offer.URL, func(user topology.PossibleUser) bool {
		store, application := p.graph.Store, juju.ApplicationRef{Model: user.Model.Ref, Name: user.Consumer.Application}
		mayPrune := p.Request.Selects(store, offer.URL, user.Model.Ref) && p.Request.MayPruneIn(store, p.graph.NamesOf(user.Model))
		return mayPrune && !offer.Request.Spares(store, application)
	})
}

func (p *planner) pruneGrants(offer, listed *Offer) {
	// Only a connection names the user behind a SAAS.
	// Once these relations have one, a revocation sees whom they rely on.
	var unnamed []step.Need
	for _, r := range listed.Relations {
		if r.SAAS.Existing != nil && !r.Link().Registered() {
			unnamed = append(unnamed, step.Need{Step: r.Step, Unmet: "a listed relation that may rely on it is not up"})
		}
	}
	unconnected := p.unconnectedUsers(offer)
	for _, grant := range offer.Surplus.Grants {
		s := step.NewLowerGrant(offer.placeIn(offer.Model), grant.User, grant.Allowed)
		if s.MayCut() && len(unconnected) > 0 {
			p.Unmet = append(p.Unmet, keptForUnconnected(offer.URL, grant.User, unconnected))
			continue
		}
		if s.MayCut() {
			s.Follow(unnamed...)
		}
		p.addRevoke(offer, s)
		if grant.User == juju.Everyone {
			p.noteHeldThroughEveryone(listed, grant.Allowed)
		}
	}
}

// noteHeldThroughEveryone tells of the listed users who lose their level as everyone's is lowered.
func (p *planner) noteHeldThroughEveryone(listed *Offer, lowered juju.OfferAccess) {
	for _, grant := range listed.Grants {
		if !grant.Pending() && grant.Access > max(grant.Had, lowered) {
			note := step.Notef(step.Incomplete, "%s has %s on %s only through %s", grant.User, grant.Access, listed.URL, juju.Everyone)
			note.Why = "JAAS stores no grant of a level that is held already. Run this again once that is lowered."
			p.Unmet = append(p.Unmet, note)
		}
	}
}

// dropNeedlessSteps leaves one step for each thing: none for a SAAS that stays, or for the listed level of a lowered grant.
func (p *planner) dropNeedlessSteps() {
	type grantKey struct {
		url  juju.OfferURL
		user string
	}
	lowered := map[grantKey]bool{}
	for _, s := range step.OfType[*step.Revoke](p.Steps) {
		lowered[grantKey{s.URL, juju.UserKey(s.User)}] = true
	}
	p.Steps = lists.Filter(p.Steps, func(s step.Step) bool {
		switch s := s.(type) {
		case *step.RemoveSAAS:
			return s.Pending()
		case *step.Grant:
			return s.Pending() || !lowered[grantKey{s.URL, juju.UserKey(s.User)}]
		}
		return true
	})
}
