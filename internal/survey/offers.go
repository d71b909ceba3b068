package survey

import (
	"fmt"
	"iter"
	"maps"
	"slices"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// OfferFilter says which offers to keep. A part that is empty keeps all.
type OfferFilter struct {
	Interface string
	// User keeps those that the user may consume, or is not known to be kept from.
	User string
	// For keeps those that the application can be related to.
	For juju.ApplicationRef
}

// OfferList is the offers in scope that pass a filter.
type OfferList struct {
	// Survey has the gaps.
	*Survey
	Filter OfferFilter
	Offers []Offer
	// Unlisted says why there may be offers in scope that are missing, although no read failed.
	Unlisted []string
	// Hints point to a user or an interface that is not there, or to a scope that may hide a consumer.
	Hints []string
}

// Complete reports whether no offer in scope can be missing.
func (l *OfferList) Complete() bool {
	return len(l.Unlisted) == 0 && !slices.ContainsFunc(l.Gaps, func(gap Gap) bool { return gap.InScope })
}

// Offer is one offer with all that is known of its use.
type Offer struct {
	URL juju.OfferURL
	// Application is empty if the user is not shown it.
	Application string
	Endpoints   []OfferedEndpoint
	Grants      state.Fact[[]juju.Grant]
	// Consumers has the connections from unseen models too.
	Consumers state.Fact[[]Relation]
	// Right and its reason are set if the filter has a user.
	Right       topology.Right
	RightReason string
	// Fits is set if the filter has an application. The best comes first.
	Fits []Fit
}

// Limits says why the offer's grants, consumers or right are not fully known.
func (o Offer) Limits() []string {
	reasons := []string{o.Grants.Fault.Message, o.Consumers.Fault.Message, o.RightReason}
	return lists.Filter(lists.Distinct(reasons), func(reason string) bool { return reason != "" })
}

// OfferedEndpoint is an endpoint with how full it is.
type OfferedEndpoint struct {
	Name, Interface string
	Role            state.Role
	// Limit is 0 for none.
	Limit state.Fact[int]
	// Used counts its relations through any offer and within the model: under a limit, those that Juju counts.
	Used state.Fact[int]
}

// ListOffers lists the offers in scope that pass a filter's interface and user.
func ListOffers(graph *topology.Graph, scopes []juju.Scope, filter OfferFilter) *OfferList {
	l := &OfferList{Survey: Take(graph), Filter: filter, Unlisted: unlistedOffers(graph, scopes)}
	found := lists.Filter(l.Relations, func(r Relation) bool { return r.Found })
	relations := slices.Concat(found, lists.Map(l.Unseen, Connection.asRelation))
	consumers := maps.Collect(lists.GroupBy(relations, func(r Relation) juju.OfferURL { return r.Offer }))
	interfaces := map[string]bool{}
	for model, listed := range offersInScope(graph) {
		for _, endpoint := range listed.Endpoints {
			interfaces[endpoint.Interface] = true
		}
		if len(filter.endpointsOf(listed)) == 0 {
			continue
		}
		offer := describeOffer(model, listed, consumers[listed.URL])
		if filter.User != "" {
			offer.Right, offer.RightReason = model.ConsumeRight(listed, filter.User)
		}
		if offer.Right != topology.RightNone {
			l.Offers = append(l.Offers, offer)
		} else if offer.RightReason != "" {
			l.Hints = append(l.Hints, offer.RightReason+".")
		}
	}
	l.Hints = lists.Distinct(l.Hints)
	if filter == (OfferFilter{}) {
		l.Hints = append(l.Hints, l.hiddenByScope(l.Unused)...)
	}
	nearest, isNear := prose.Nearest(filter.Interface, slices.Sorted(maps.Keys(interfaces)))
	if filter.Interface != "" && !interfaces[filter.Interface] && isNear {
		l.Hints = append(l.Hints, "Did you mean the interface "+nearest+"?")
	}
	return l
}

// endpointsOf lists an offer's endpoints that have the filter's interface.
func (f OfferFilter) endpointsOf(offer *state.Offer) []state.Endpoint {
	return lists.Filter(offer.Endpoints, func(e state.Endpoint) bool {
		return f.Interface == "" || e.Interface == f.Interface
	})
}

func offersInScope(graph *topology.Graph) iter.Seq2[*topology.Model, *state.Offer] {
	return func(yield func(*topology.Model, *state.Offer) bool) {
		for _, model := range graph.Models {
			for i, offer := range model.Offers.Value {
				wanted := model.OfferInScope(offer.URL.Name)
				if wanted && !yield(model, &model.Offers.Value[i]) {
					return
				}
			}
		}
	}
}

func describeOffer(model *topology.Model, listed *state.Offer, consumers []Relation) Offer {
	offer := Offer{
		URL: listed.URL, Application: listed.Application,
		Grants: model.Grants(listed), Consumers: state.Know(consumers),
	}
	for _, endpoint := range listed.Endpoints {
		offer.Endpoints = append(offer.Endpoints, describeEndpoint(model, listed.Application, endpoint))
	}
	if unlisted := model.UnlistedGrants(listed); unlisted != "" && offer.Grants.Complete() {
		offer.Grants = state.KnowPart(listed.Users, unlisted)
	}
	if !listed.Connections.Known() {
		offer.Consumers = state.KnowPart(consumers, "only an admin of "+model.Ref.String()+" is shown its consumers")
	} else if !listed.Connections.Complete() {
		offer.Consumers = state.KnowPart(consumers, listed.Connections.Why())
	}
	return offer
}

func describeEndpoint(model *topology.Model, application string, endpoint state.Endpoint) OfferedEndpoint {
	offered := OfferedEndpoint{Name: endpoint.Name, Interface: endpoint.Interface, Role: endpoint.Role}
	offered.Limit = topology.Side{Model: model, Name: application, Endpoint: endpoint}.Limit()
	if application != "" {
		holders := model.Holders(application, endpoint.Name)
		used := len(holders.Value)
		if offered.Limit.Value > 0 {
			used = lists.Count(holders.Value, model.TakesSlot)
		}
		offered.Used = state.Fact[int]{Value: used, Read: holders.Read, Fault: holders.Fault}
	}
	return offered
}

func unlistedOffers(graph *topology.Graph, scopes []juju.Scope) []string {
	var reasons []string
	for _, name := range slices.Sorted(maps.Keys(graph.Controllers)) {
		c := graph.Controllers[name]
		if c.Name != name || !c.InScope || !c.Models.Known() {
			continue
		}
		if !c.Models.Complete() {
			reasons = append(reasons, fmt.Sprintf("Not all of %s could be searched: %s.", name, c.Models.Why()))
		}
		if !c.Superuser && mayHideOffers(graph, c, scopes) {
			const format = "%s is not a superuser of %s, which shows only the offers that %[1]s may read."
			reasons = append(reasons, fmt.Sprintf(format, c.User, name))
		}
	}
	return append(reasons, lists.FlatMap(graph.Models, omitted)...)
}

// mayHideOffers is false if the scopes on a controller are all offers, or models that the user is an admin of.
func mayHideOffers(graph *topology.Graph, c *topology.Controller, scopes []juju.Scope) bool {
	return slices.ContainsFunc(scopes, func(scope juju.Scope) bool {
		model := graph.Targets[scope.Model].Model
		showsAll := scope.Offer != "" || model != nil && model.Administers(c.User)
		return graph.Controllers[scope.Model.Controller] == c && !showsAll
	})
}

// omitted tells of each offer in scope that Juju leaves out of its listing.
func omitted(model *topology.Model) (sentences []string) {
	for _, name := range slices.Sorted(maps.Keys(model.Status.Value.Offers)) {
		if model.OfferExistsUnlisted(name) && model.OfferInScope(name) {
			url := juju.OfferURL{Model: model.Ref, Name: name}
			sentences = append(sentences, fmt.Sprintf("Offer %s is in its model's status, but Juju does not list it.", url))
		}
	}
	return sentences
}
