package engine

import (
	"fmt"
	"strings"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/observe"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
	"juju-xrel/internal/step"
	"juju-xrel/internal/topology"
)

// Prune is the Intent to bring a manifest about, and to remove what its exclusive lists lack.
type Prune struct {
	Relate
	Terms plan.Pruning
}

// Plan needs the controllers that Relate does. Any other that does not answer only keeps its relations.
func (p Prune) Plan(r *Reading) (*plan.Plan, error) {
	p.Request.Prunes = true
	expansion, err := r.readForChange(p.query(), manifest.Request.Controllers)
	if err != nil {
		return nil, err
	}
	request := expansion.Request
	if err := r.read(consumersToSearch(request, r.graph)); err != nil {
		return nil, err
	}
	if err := r.readUnlisted(request); err != nil {
		return nil, err
	}
	query := p.reviewedQuery()
	query.OtherNames = otherNames(request, r.graph)
	if err := r.read(query); err != nil {
		return nil, err
	}
	planned, err := plan.MakePruning(request, r.graph, p.Terms)
	return planned, inputError(err)
}

// consumersToSearch finds what shows only in a consuming model: a SAAS that a stopped run left with no relation, or
// a relation that has no connection. Such a relation may be unlisted within --only, or rely on a grant from anywhere.
func consumersToSearch(request manifest.Request, graph *topology.Graph) observe.Query {
	var query observe.Query
	for _, offer := range request.Offers {
		switch {
		case offer.Exclusive.Consumers && request.SelectsOffer(graph.Store, offer.URL), mayLoseGrant(request, offer, graph):
			return observe.Query{Reach: observe.WholeStore}
		case offer.Exclusive.Consumers:
			query.Searches = []observe.Search{{
				Controllers: lists.Set(lists.Map(request.Only, func(s juju.Scope) string { return s.Model.Controller })),
				Model:       func(ref juju.ModelRef) bool { return request.Selects(graph.Store, offer.URL, ref) },
				Application: func(state.Application) bool { return false },
			}}
		}
	}
	return query
}

// reviewedQuery names the models in which a saved plan removes a SAAS.
func (p Prune) reviewedQuery() observe.Query {
	query := observe.Query{Kinds: state.KindBlocks}
	for _, saas := range p.Terms.Reviewed {
		query.Request.Offers = append(query.Request.Offers, consumedBy(saas.Offer, juju.ApplicationRef{Model: saas.Model}))
	}
	return query
}

// pruneNotice counts what a prune takes away, to go before the question. It is empty for any other plan.
func pruneNotice(planned *plan.Plan) string {
	if planned.Goal != plan.Prune {
		return ""
	}
	var removed, losses []string
	if relations := len(step.OfType[*step.RemoveRelation](planned.Steps)); relations > 0 {
		removed = append(removed, prose.Count(relations, "relation"))
	}
	if saases := len(step.OfType[*step.RemoveSAAS](planned.Steps)); saases > 0 {
		removed = append(removed, fmt.Sprintf("%d SAAS", saases))
	}
	if len(removed) > 0 {
		losses = append(losses, "removes "+prose.List(removed))
	}
	if grants := len(step.OfType[*step.Revoke](planned.Steps)); grants > 0 {
		losses = append(losses, "lowers or removes "+prose.Count(grants, "grant"))
	}
	if len(losses) == 0 {
		return ""
	}
	return "This " + strings.Join(losses, ", and ") + ".\n"
}
