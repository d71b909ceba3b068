package engine

import (
	"slices"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/topology"
)

// offerUse is one model's use of one offer, whatever names they are given. Its consumers share a SAAS.
type offerUse struct {
	offering, consuming juju.UUID
	offer               string
}

// gatherConsumers moves all of a model's consumers of one offer to one entry, where entries name that offer both
// through a JAAS and on the controller behind it. It reports whether it moved any.
func gatherConsumers(offers []manifest.OfferRequest, graph *topology.Graph) (_ []manifest.OfferRequest, moved bool) {
	useOf := func(url juju.OfferURL, c manifest.ConsumerRequest) (offerUse, bool) {
		offering, consuming := graph.ModelNamed(url.Model), graph.ModelNamed(c.Application.Model)
		if offering == nil || offering.UUID == "" || consuming == nil {
			return offerUse{}, false
		}
		return offerUse{offering.UUID, consuming.UUID, url.Name}, true
	}
	home := map[offerUse]int{}
	for i, offer := range offers {
		for _, c := range offer.Consumers {
			use, known := useOf(offer.URL, c)
			// A user is one of the controller that its entry names.
			if _, has := home[use]; known && (!has || c.ConsumeAs != "") {
				home[use] = i
			}
		}
	}
	gathered := slices.Clone(offers)
	for i := range gathered {
		gathered[i].Consumers = nil
	}
	emptied := map[juju.OfferURL]bool{}
	for i, offer := range offers {
		for _, c := range offer.Consumers {
			to := i
			if use, known := useOf(offer.URL, c); known && !throughOneController(graph, offer, offers[home[use]]) {
				to, moved, emptied[offer.URL] = home[use], true, true
				c.Ignore = slices.Concat(c.Ignore, offer.Ignore)
				gathered[i].NoConsumers = offer.Exclusive.Consumers
			}
			gathered[to].Consumers = append(gathered[to].Consumers, c)
		}
	}
	// An entry with nothing left to ask for would still plan the offer a second time.
	return lists.Filter(gathered, func(o manifest.OfferRequest) bool {
		return !emptied[o.URL] || len(o.Consumers)+len(o.Grants)+len(o.Endpoints) > 0 || existingOffer(graph, o) != nil
	}), moved
}

func throughOneController(graph *topology.Graph, a, b manifest.OfferRequest) bool {
	return graph.ModelNamed(a.URL.Model).Ref == graph.ModelNamed(b.URL.Model).Ref
}
