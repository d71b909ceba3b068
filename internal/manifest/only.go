package manifest

import (
	"maps"
	"slices"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
)

func scopeHasModel(store juju.ControllerNames, s juju.Scope, model juju.ModelRef) bool {
	return store.Same(s.Model.Controller, model.Controller) && (s.Model.Name == "" || fitsName(s.Model, model))
}

func (r Request) anyScope(holds func(juju.Scope) bool) bool {
	return slices.ContainsFunc(r.Only, holds) || slices.ContainsFunc(r.OnlyAliases, holds)
}

// ScopesIn gives the parts of --only that lie in a model.
func (r Request) ScopesIn(store juju.ControllerNames, model juju.ModelRef) []juju.Scope {
	return lists.Filter(r.Only, func(s juju.Scope) bool { return scopeHasModel(store, s, model) })
}

// Namesake is a line that may mean a model, through another controller than the one that showed it.
type Namesake struct {
	Offer       juju.OfferURL
	Application juju.ApplicationRef
	Controller  string
}

// Namesakes lists the lines that name a model like this one on another controller of the store.
// One with no name is like any.
func (r Request) Namesakes(store juju.ControllerNames, model juju.ModelRef) []Namesake {
	var namesakes []Namesake
	for _, offer := range r.Offers {
		for _, line := range append(offer.Lines(), offer.Line()) {
			for _, controller := range line.namesakeControllers(store, model) {
				namesakes = append(namesakes, Namesake{offer.URL, line.Application, controller})
			}
		}
	}
	return namesakes
}

// SelectsOffer reports whether an offer is itself within --only, and so with all its relations and grants.
func (r Request) SelectsOffer(store juju.ControllerNames, url juju.OfferURL) bool {
	return len(r.Only) == 0 || r.anyScope(func(s juju.Scope) bool {
		return scopeHasModel(store, s, url.Model) && (s.Offer == "" || s.Offer == url.Name)
	})
}

// Selects reports whether a relation has an end within --only. Without that flag every relation has.
func (r Request) Selects(store juju.ControllerNames, url juju.OfferURL, consuming juju.ModelRef) bool {
	return r.SelectsOffer(store, url) || r.anyScope(func(s juju.Scope) bool {
		return s.Offer == "" && scopeHasModel(store, s, consuming)
	})
}

// ControllersOf lists those that a pattern is for, whatever --only says.
func (r Request) ControllersOf(store juju.ControllerNames, p Pattern) []string {
	var names []string
	for _, glob := range p.Controllers() {
		names = append(names, controllersFitting(store, glob)...)
	}
	return lists.Filter(lists.Set(names), func(name string) bool {
		return !p.exceptsController(store, name) && !slices.Contains(r.Unnamed, name)
	})
}

// WithUnnamed keeps every * out of more controllers.
func (r Request) WithUnnamed(controllers []string) Request {
	r.Unnamed = lists.Set(slices.Concat(r.Unnamed, controllers))
	return r
}

// ControllersToSearch lists those on which one of an offer's patterns may have a match within --only.
func (r Request) ControllersToSearch(store juju.ControllerNames, url juju.OfferURL, p Pattern) []string {
	return lists.Filter(r.ControllersOf(store, p), func(name string) bool { return r.mayMatchWithinOnly(store, url, p, name) })
}

// Searches reports whether one of an offer's patterns has to search a model. The caller leaves out the offer's own.
func (r Request) Searches(store juju.ControllerNames, url juju.OfferURL, p Pattern, model juju.ModelRef) bool {
	return p.Reaches(store, model) && r.Selects(store, url, model)
}

// Unmatched lists an offer's expanded patterns that have to match something, and match nothing. Where --only
// holds just some consumers, a pattern may have its matches elsewhere. Only a prune cannot afford to assume that.
func (r Request) Unmatched(store juju.ControllerNames, offer OfferRequest) []Pattern {
	return lists.Filter(offer.Patterns, func(p Pattern) bool {
		switch {
		case len(p.Matches) > 0, p.AllowEmpty, p.Partial:
			return false
		case r.SelectsOffer(store, offer.URL):
			return true
		}
		liesOutside := p.MayMatchOutside && len(r.ControllersToSearch(store, offer.URL, p)) == 0
		return r.Prunes && !liesOutside
	})
}

// mayMatchWithinOnly reports whether --only leaves a pattern anything to search on a controller.
func (r Request) mayMatchWithinOnly(store juju.ControllerNames, url juju.OfferURL, p Pattern, controller string) bool {
	return r.SelectsOffer(store, url) || r.anyScope(func(s juju.Scope) bool {
		mayFit := s.Model.Name == "" || fitsName(p.Consumer.Application.Model, s.Model)
		return s.Offer == "" && store.Same(s.Model.Controller, controller) && mayFit
	})
}

// WithinOnly leaves out what lies outside --only, as far as names can tell. An offer stays if it is inside, has a
// consumer inside, or has a pattern that may match one. It keeps all its patterns, for the sake of what they spare.
func (r Request) WithinOnly(store juju.ControllerNames) Request {
	if len(r.Only) == 0 {
		return r
	}
	if r.BeforeOnly == nil {
		r.BeforeOnly = r.Offers
	}
	r.Offers = slices.Clone(r.Offers)
	var needed []juju.OfferURL
	for i := range r.Offers {
		offer := &r.Offers[i]
		offer.Consumers = lists.Filter(offer.Consumers, func(c ConsumerRequest) bool {
			return r.Selects(store, offer.URL, c.Application.Model)
		})
		mayMatch := func(p Pattern) bool { return len(r.ControllersToSearch(store, offer.URL, p)) > 0 }
		hasConsumers := len(offer.Consumers) > 0 || slices.ContainsFunc(offer.Patterns, mayMatch)
		if r.SelectsOffer(store, offer.URL) || hasConsumers {
			needed = append(needed, offer.URL)
		}
	}
	return r.WithOffers(needed)
}

// WithOffers keeps the entries that may be for those offers. One that leaves out the owner may be for any owner's.
func (r Request) WithOffers(urls []juju.OfferURL) Request {
	withoutOwner := func(url juju.OfferURL) juju.OfferURL {
		url.Model.Owner = ""
		return url
	}
	namesakes := maps.Collect(lists.GroupBy(urls, withoutOwner))
	r.Offers = lists.Filter(r.Offers, func(offer OfferRequest) bool {
		return slices.ContainsFunc(namesakes[withoutOwner(offer.URL)], func(url juju.OfferURL) bool {
			return fitsName(url.Model, offer.URL.Model)
		})
	})
	return r
}

// entries lists the consumers and the patterns, each as it was written.
func (o OfferRequest) entries() []ConsumerRequest {
	return slices.Concat(o.Consumers, lists.Map(o.Patterns, func(p Pattern) ConsumerRequest { return p.Consumer }))
}

// Outside names the relations with no end in scope, and the offers outside it that have no consumer.
func (r Request) Outside(store juju.ControllerNames, scope juju.ModelRef) []string {
	inScope := func(model juju.ModelRef) bool { return scopeHasModel(store, juju.Scope{Model: scope}, model) }
	beyond := func(only juju.Scope) bool { return !inScope(only.Model) }
	if len(r.Only) > 0 && !slices.ContainsFunc(r.Only, beyond) {
		return nil
	}
	var outside []string
	for _, offer := range r.Offers {
		if inScope(offer.URL.Model) {
			continue
		}
		if len(offer.Consumers)+len(offer.Patterns) == 0 {
			outside = append(outside, offer.URL.String())
		}
		for _, consumer := range offer.entries() {
			if !inScope(consumer.Application.Model) {
				outside = append(outside, consumer.Application.String()+" -> "+offer.URL.String())
			}
		}
	}
	return outside
}

// CrossesControllers reports whether some consumer names a controller other than its offer's.
func (r Request) CrossesControllers() bool {
	for _, offer := range r.Offers {
		for _, consumer := range offer.entries() {
			if consumer.Application.Model.Controller != offer.URL.Model.Controller {
				return true
			}
		}
	}
	return false
}
