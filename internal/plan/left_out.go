package plan

import (
	"slices"

	"juju-xrel/internal/command"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/topology"
)

// LeftOut is a part of a request that --keep-going passes over.
type LeftOut struct {
	Offer juju.OfferURL
	// Consumer is zero if the whole offer is left out. It may be a pattern.
	Consumer      juju.ApplicationRef
	OfferEndpoint string
	// Check is the one that refuses it, and empty if a controller or a model cannot be read.
	Check  manifest.CheckID
	Reason string
	Fix    []command.Fix
}

func (l LeftOut) String() string {
	if l.Consumer.Name == "" {
		return l.Offer.String()
	}
	return l.Consumer.String() + " -> " + l.Offer.String()
}

// Asked gives the whole request, with what was left out.
func (p *Plan) Asked() manifest.Request {
	if len(p.LeftOut) > 0 {
		return p.WholeRequest
	}
	return p.Request
}

// Without takes offers and consumers out of a request, and marks each offer that loses a consumer as incomplete.
func Without(request manifest.Request, graph *topology.Graph, parts []LeftOut) manifest.Request {
	type entry struct {
		offer       juju.OfferURL
		model       juju.ModelRef
		application string
	}
	entryOf := func(url juju.OfferURL, consumer juju.ApplicationRef) entry {
		return entry{fullURL(graph, url), fullName(graph, consumer.Model), consumer.Name}
	}
	leftOut, reduced := map[entry][]LeftOut{}, map[juju.OfferURL]bool{}
	for _, part := range parts {
		key := entryOf(part.Offer, part.Consumer)
		leftOut[key], reduced[key.offer] = append(leftOut[key], part), true
	}
	request.Offers = lists.Filter(request.Offers, func(offer manifest.OfferRequest) bool {
		return leftOut[entryOf(offer.URL, juju.ApplicationRef{})] == nil
	})
	for i := range request.Offers {
		offer := &request.Offers[i]
		offer.Incomplete = offer.Incomplete || reduced[fullURL(graph, offer.URL)]
		// A pattern that is left out has no match to take away, and must not be refused again for that.
		offer.Patterns = lists.Map(offer.Patterns, func(p manifest.Pattern) manifest.Pattern {
			p.AllowEmpty = p.AllowEmpty || leftOut[entryOf(offer.URL, p.Consumer.Application)] != nil
			return p
		})
		offer.Consumers = lists.Filter(offer.Consumers, func(c manifest.ConsumerRequest) bool {
			return !slices.ContainsFunc(leftOut[entryOf(offer.URL, c.Application)], func(part LeftOut) bool {
				return juju.MayAgree(part.Consumer.Endpoint, c.Application.Endpoint) &&
					juju.MayAgree(part.OfferEndpoint, c.OfferEndpoint)
			})
		})
	}
	return request
}
