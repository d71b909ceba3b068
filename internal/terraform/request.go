package terraform

import (
	"slices"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/manifest"
)

// Made lists the changes that make something, replacements included.
func Made[T any](changes []Change[T]) []Change[T] {
	return lists.Filter(changes, func(c Change[T]) bool { return c.Action.Makes() })
}

// Destroyed lists the changes that destroy something, replacements included.
func Destroyed[T any](changes []Change[T]) []Change[T] {
	return lists.Filter(changes, func(c Change[T]) bool { return c.Action.Destroys() })
}

// Resolved reports whether both ends are known, and on the operator's controllers.
func (r *Relation) Resolved() bool {
	return r.Unknown == "" && r.Model.Placed() && r.Offer.Model.Placed()
}

// resolvedOffers lists those that the plan makes, and that are known and on one of the operator's controllers.
func (f *File) resolvedOffers() []Change[Offer] {
	return lists.Filter(Made(f.Offers), func(c Change[Offer]) bool { return c.After.Unknown == "" && c.After.Model.Placed() })
}

func offerURL(c Change[Offer]) juju.OfferURL { return c.After.URL() }

// ConsumerRef is the consuming end. Its model must have been placed.
func (r *Relation) ConsumerRef() juju.ApplicationRef {
	return juju.ApplicationRef{Model: r.Model.Ref, Name: r.Consumer.Application, Endpoint: r.Consumer.Endpoint}
}

// Request asks for the offers and the grants that a placed plan makes, and for those relations, as they will be.
// An offer has an Application only if the plan makes it. What is not resolved is left out.
func (f *File) Request(relations []Change[Relation]) (manifest.Request, error) {
	var request manifest.Request
	for url, same := range lists.GroupBy(f.resolvedOffers(), offerURL) {
		// Any other resource for the same offer is a Duplicate.
		c := same[0]
		request.Offers = append(request.Offers, manifest.OfferRequest{
			URL: url, Application: c.After.Application, Endpoints: c.After.Endpoints, Origin: c.Address,
		})
	}
	for _, c := range relations {
		if r := c.After; r != nil && r.Resolved() {
			consumer := manifest.ConsumerRequest{
				Application: r.ConsumerRef(), OfferEndpoint: r.SAAS.Endpoint, SAAS: r.SAAS.Application,
				Via: r.Via, Origin: c.Address,
			}
			request.Offers = append(request.Offers, manifest.OfferRequest{
				URL: r.Offer.URL(), Consumers: []manifest.ConsumerRequest{consumer},
			})
		}
	}
	request.Offers = append(request.Offers, f.grantRequests()...)
	return request.Normalise()
}

// grantRequests leaves out the users that the plan makes, of whom a controller can say nothing yet.
func (f *File) grantRequests() []manifest.OfferRequest {
	planned := f.plannedUsers()
	var requests []manifest.OfferRequest
	for _, c := range f.Grants {
		if g := c.After; c.Action.Changes() && g != nil && g.Unknown == "" && g.Offer.Model.Placed() {
			users := lists.Filter(g.Users, func(grant juju.Grant) bool { return planned[juju.UserKey(grant.User)] == "" })
			requests = append(requests, manifest.OfferRequest{URL: g.Offer.URL(), Grants: users})
		}
	}
	return requests
}

// BetweenPlannedModels lists the resolved relations of which a model does not exist yet.
func (f *File) BetweenPlannedModels() []Change[Relation] {
	return lists.Filter(Made(f.Relations), func(c Change[Relation]) bool {
		return c.After.Resolved() && (c.After.Model.Planned || c.After.Offer.Model.Planned)
	})
}

// MakesUnnamed reports whether the plan makes something that it cannot name or place. What seems to be
// missing from Juju may then be that.
func (f *File) MakesUnnamed() bool {
	unnamedOffer := func(c Change[Offer]) bool { return c.After.Unknown != "" }
	unnamedApplication := func(c Change[Application]) bool { return c.After.Unknown != "" }
	unnamedModel := func(c Change[Model]) bool { return !c.After.Known() }
	return slices.ContainsFunc(Made(f.Offers), unnamedOffer) ||
		slices.ContainsFunc(Made(f.Applications), unnamedApplication) ||
		slices.ContainsFunc(Made(f.Models), unnamedModel)
}

// ChangesCharm reports whether an application will have another charm than it has now, or may.
func ChangesCharm(c Change[Application]) bool {
	switch {
	case c.After == nil || !c.Action.Changes():
		return false
	case c.Before == nil:
		return true
	}
	return c.After.Charm != c.Before.Charm || c.Action == Replace && c.After.Charm.Revision == ""
}

// ChangesAcrossModels reports whether the plan changes an offer, a grant or a cross-model relation.
func (f *File) ChangesAcrossModels() bool {
	return anyChanges(f.Offers) || anyChanges(f.Grants) || anyChanges(f.Relations)
}

func anyChanges[T any](changes []Change[T]) bool {
	return slices.ContainsFunc(changes, func(c Change[T]) bool { return c.Action.Changes() })
}
