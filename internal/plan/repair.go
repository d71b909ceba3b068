package plan

import (
	"slices"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/state"
	"juju-xrel/internal/step"
	"juju-xrel/internal/topology"
)

// RepairInput is what a repair is planned from. All of it comes from one graph.
type RepairInput struct {
	// Steps are those of the fixes that are to be carried out. Several fixes may have the same step.
	Steps []step.Step
	// Repaired lists the relations that those fixes bear on.
	Repaired []*Relation
	// Request is the manifest's, resolved. Its relations on a SAAS that is replaced are made too.
	Request manifest.Request
	// Obstacles are those that the request met.
	Obstacles []Obstacle
}

// Repairs makes one plan of the fixes that were chosen. Its errors are those of Make.
func Repairs(input RepairInput, graph *topology.Graph) (*Plan, error) {
	p := &repairPlanner{planner: newPlanner(graph, Repair), have: map[stepKey]bool{}, leaving: map[juju.OfferURL]*Offer{}}
	if err := p.planAdditions(input.listedOnReplacedSAAS(graph)); err != nil {
		return nil, err
	}
	p.Request = input.Request
	// A repair gives no access but what its fixes hold.
	p.Steps = lists.Filter(p.Steps, func(s step.Step) bool { return s.Kind().Action != step.ActionGrant })
	for _, offer := range p.Offers {
		offer.Grants = nil
	}
	for _, s := range p.Steps {
		p.have[keyOfStep(s)] = true
	}
	for _, s := range input.Steps {
		p.addFixStep(s)
	}
	for _, r := range input.Repaired {
		p.addConfirmation(r)
	}
	p.removeAfterGrants()
	p.followRemovalsUnderLimits()
	p.order()
	return p.Plan, nil
}

// listedOnReplacedSAAS narrows the request to the relations that only a SAAS which is to be replaced has stopped.
func (input RepairInput) listedOnReplacedSAAS(graph *topology.Graph) manifest.Request {
	type replacedSAAS struct {
		model juju.ModelRef
		name  string
	}
	replaced := map[replacedSAAS]bool{}
	for _, removal := range step.OfType[*step.RemoveSAAS](input.Steps) {
		replaced[replacedSAAS{removal.Model.Ref, removal.SAAS}] = true
	}
	freed := map[requestEntry]string{}
	for _, o := range input.Obstacles {
		if stale, ok := o.Reason.(Stale); ok && replaced[replacedSAAS{o.Consumer.Model, stale.Name}] {
			freed[requestEntry{o.Offer, o.Consumer}] = stale.Name
		}
	}
	listed := manifest.Request{Ignore: input.Request.Ignore}
	for _, offer := range input.Request.Offers {
		narrowed := manifest.OfferRequest{URL: offer.URL, Ignore: offer.Ignore}
		for _, want := range offer.Consumers {
			want.SAAS = freed[requestEntry{offer.URL, want.Application}]
			if want.SAAS != "" && offersEndpoint(graph, offer.URL, want.OfferEndpoint) {
				narrowed.Consumers = append(narrowed.Consumers, want)
			}
		}
		if len(narrowed.Consumers) > 0 {
			listed.Offers = append(listed.Offers, narrowed)
		}
	}
	return listed
}

// offersEndpoint keeps a repair from changing an offer.
func offersEndpoint(graph *topology.Graph, url juju.OfferURL, endpoint string) bool {
	_, found := state.FindEndpoint(graph.ModelNamed(url.Model).Offer(url.Name).Endpoints, endpoint)
	return found
}

type repairPlanner struct {
	*planner
	have map[stepKey]bool
	// leaving keeps the relations of an offer that go apart from those that stay.
	leaving map[juju.OfferURL]*Offer
}

// stepKey is equal for steps that do the same.
type stepKey struct {
	kind, target string
	model        *topology.Model
	record       [2]juju.UUID
}

func keyOfStep(s step.Step) stepKey {
	if refresh, ok := s.(*step.Refresh); ok {
		return stepKey{record: refresh.Record()}
	}
	return stepKey{kind: s.Kind().Name, target: s.Target(), model: s.Where().Model}
}

func (p *repairPlanner) addFixStep(s step.Step) {
	if p.have[keyOfStep(s)] {
		return
	}
	p.have[keyOfStep(s)] = true
	p.Steps = append(p.Steps, s)
	at := s.Where()
	offer := p.describeOffer(at.URL, at.Offering)
	switch s := s.(type) {
	case *step.Grant:
		offer.Grants = append(offer.Grants, s)
	case *step.RemoveSAAS:
		for _, r := range at.Model.RelationsThrough(at.Model.Status.Value.SAAS[s.SAAS]) {
			if p.leaving[at.URL] == nil {
				p.leaving[at.URL] = p.addExisting(&manifest.OfferRequest{URL: at.URL}, at.Offering)
				p.leaving[at.URL].Leaving = true
			}
			relation := p.existingRelation(p.leaving[at.URL], p.graph.Link(at.Model, r.Consumer, r.Offered, at.URL, at.Offering))
			p.addRelation(relation, step.NewRemoveRelation(p.graph, at, relation.stepEnds(), s.Removable))
		}
	}
}

// addConfirmation has the run wait for a relation that stays to work again.
func (p *repairPlanner) addConfirmation(repaired *Relation) {
	if repaired.Obstructed || repaired.Existing == nil || p.planned[relationID{repaired.Model, repaired.Existing.ID}] {
		return
	}
	link := repaired.Link()
	if link.Consumed().Fault == state.SAASTerminated {
		return
	}
	offer := p.describeOffer(link.URL, link.Offering)
	relation := p.existingRelation(offer, link)
	p.addRelation(relation, step.NewRecovery(p.graph, offer.placeIn(link.Consuming), relation.stepEnds()))
}

// removeAfterGrants takes nothing away until the grant is there that its replacement needs.
func (p *repairPlanner) removeAfterGrants() {
	grants := map[juju.OfferURL][]step.Need{}
	for _, offer := range p.Offers {
		for _, grant := range offer.Grants {
			need := step.Need{Step: grant, Unmet: grant.User + " was not granted access"}
			grants[offer.URL] = append(grants[offer.URL], need)
		}
	}
	for _, s := range p.Steps {
		if s.Change() == step.Remove {
			s.Follow(grants[s.Where().URL]...)
		}
	}
}

// Replacements lists the steps that consume anew under a name which the plan first frees.
func (p *Plan) Replacements() []*step.Consume {
	set := step.NewSet(p.Steps)
	return lists.Filter(step.OfType[*step.Consume](p.Steps), func(consume *step.Consume) bool {
		return slices.ContainsFunc(set.Before(consume), func(n step.Need) bool { return n.Step.Change() == step.Remove })
	})
}
