package topology

import (
	"slices"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/state"
)

// sampledHosts bounds those that are gathered from consumers, since an ingress gives each of them another.
const sampledHosts = 32

// SAASConduct gives what the offered endpoint does in all its relations through this SAAS.
// Before Juju 4 the offering model does not show that.
func (l *Link) SAASConduct() Conduct { return saasConduct(l.Consuming, l.SAAS) }

func saasConduct(consuming *Model, saas state.RelationEnd) Conduct {
	return Side{Model: consuming, Name: saas.Application, Endpoint: state.Endpoint{Name: saas.Endpoint}}.localConduct()
}

// ConductOf gives what either of the link's sides does in all its endpoint's relations: in its own model, and
// through any of its offers in each consuming model that was read.
func (l *Link) ConductOf(side Side) Conduct {
	key := conductKey{side: side}
	if side.Hidden {
		key.onlyOffer = l.URL
	}
	return l.graph.conducts.get(key, func() Conduct { return l.graph.gatherConduct(key) })
}

type conductKey struct {
	side Side
	// onlyOffer is all that is known to lead to a hidden side.
	onlyOffer juju.OfferURL
}

func (g *Graph) gatherConduct(key conductKey) Conduct {
	side, urls := key.side, []juju.OfferURL{key.onlyOffer}
	if !side.Hidden {
		urls = lists.Map(side.Model.OffersOf(side.Name), func(offer *state.Offer) juju.OfferURL { return offer.URL })
	}
	all := side.localConduct()
	all.Hosts = slices.Clone(all.Hosts)
	for _, url := range urls {
		for _, consuming := range g.modelsWithSAASLike(url) {
			// That a consumer on Juju 2.9 was given no secret says nothing of one that could take it.
			conclusive := consuming.MayShareSecrets() && !side.isBusy()
			for _, saas := range g.Consumption(consuming, side.Model, url).Ours {
				seen := saasConduct(consuming, state.RelationEnd{Application: saas.Name, Endpoint: side.Endpoint.Name})
				all.SharesSecret = all.SharesSecret || seen.SharesSecret
				all.AsksForSecrets = all.AsksForSecrets || seen.AsksForSecrets
				all.Settled = all.Settled || seen.Settled && conclusive
				if len(all.Hosts) < sampledHosts {
					all.Hosts = append(all.Hosts, seen.Hosts...)
				}
			}
		}
	}
	return all
}
