package plan

import (
	"slices"

	"juju-xrel/internal/lists"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// Pair is a consumer's endpoint and an offered one that can be related.
type Pair struct {
	Consumer, Offered state.Endpoint
}

func (p Pair) crossesModels() bool { return !p.Consumer.Container && !p.Offered.Container }

func (p Pair) explicit() bool { return !isImplicit(p.Consumer) && !isImplicit(p.Offered) }

func isImplicit(e state.Endpoint) bool { return e.Name == state.JujuInfo && e.Role == state.Provider }

// counterparts lists the pairs that fit in interface and role, whatever their scope.
func counterparts(consumer, offered []state.Endpoint) []Pair {
	var pairs []Pair
	for _, c := range consumer {
		for _, o := range offered {
			if c.Interface == o.Interface && c.Role != o.Role && c.Role != state.Peer && o.Role != state.Peer {
				pairs = append(pairs, Pair{Consumer: c, Offered: o})
			}
		}
	}
	return pairs
}

// fitting lists the pairs that Juju would choose among: it falls back on the
// implicit juju-info only when nothing else fits.
func fitting(consumer, offered []state.Endpoint) []Pair {
	pairs := lists.Filter(counterparts(consumer, offered), Pair.crossesModels)
	if explicit := lists.Filter(pairs, Pair.explicit); len(explicit) > 0 {
		return explicit
	}
	return pairs
}

// Pairs lists the ways in which a charm's endpoint, or any if none is named, can be related to offered endpoints.
func Pairs(charm []state.Endpoint, endpoint string, offered []state.Endpoint) []Pair {
	return fitting(narrowedTo(charm, endpoint), offered)
}

// narrowedTo keeps the endpoint of that name, or all if name is empty.
func narrowedTo(endpoints []state.Endpoint, name string) []state.Endpoint {
	return lists.Filter(endpoints, func(e state.Endpoint) bool { return name == "" || e.Name == name })
}

// relatable records an obstacle unless the named endpoint exists and can cross models.
func (p *planner) relatable(at requestEntry, application string, endpoints []state.Endpoint, name string) bool {
	named := state.RelationEnd{Application: application, Endpoint: name}
	endpoint, found := state.FindEndpoint(endpoints, name)
	switch {
	case !found:
		p.block(at, NoEndpoint{Named: named, Offerable: offerable(endpoints)})
	case endpoint.Role == state.Peer:
		p.block(at, PeerEndpoint{Named: named})
	case endpoint.Container:
		p.block(at, ContainerEndpoint{Named: named})
	default:
		return true
	}
	return false
}

// offerable names the endpoints worth suggesting.
func offerable(endpoints []state.Endpoint) []string {
	return state.EndpointNames(lists.Filter(endpoints, func(e state.Endpoint) bool {
		return e.Role != state.Peer && !e.Container && !isImplicit(e)
	}))
}

// consumer is a requested relation while its endpoints are being chosen.
type consumer struct {
	at        requestEntry
	request   *manifest.ConsumerRequest
	model     *topology.Model
	endpoints []state.Endpoint // the whole charm's
}

func (c consumer) fitting(offered []state.Endpoint) []Pair {
	return fitting(narrowedTo(c.endpoints, c.request.Application.Endpoint), narrowedTo(offered, c.request.OfferEndpoint))
}

// choose settles a consumer's pair among the offer's endpoints. Where several
// fit, the one that is already related is the one meant.
func (p *planner) choose(c consumer, offer *Offer, available []state.Endpoint) (Pair, bool) {
	pairs := c.fitting(offer.Endpoints)
	if len(pairs) == 0 {
		pairs = c.fitting(available)
	}
	if len(pairs) > 1 {
		if related := p.related(c, offer, pairs); len(related) == 1 {
			pairs = related
		}
	}
	switch len(pairs) {
	case 1:
		return pairs[0], true
	case 0:
		p.block(c.at, NoPair{
			Consumer:  narrowedTo(c.endpoints, c.request.Application.Endpoint),
			Offered:   narrowedTo(available, c.request.OfferEndpoint),
			Unnamed:   fitting(c.endpoints, available),
			Container: slices.DeleteFunc(counterparts(c.endpoints, available), Pair.crossesModels),
		})
	default:
		p.block(c.at, SeveralPairs{Pairs: pairs})
	}
	return Pair{}, false
}

func (p *planner) related(c consumer, offer *Offer, pairs []Pair) []Pair {
	ours := p.ties(c.model, offer).Ours
	return lists.Filter(pairs, func(pair Pair) bool {
		near := state.RelationEnd{Application: c.request.Application.Name, Endpoint: pair.Consumer.Name}
		return slices.ContainsFunc(ours, func(saas state.SAAS) bool {
			_, found := c.model.Between(near, state.RelationEnd{Application: saas.Name, Endpoint: pair.Offered.Name})
			return found
		})
	})
}
