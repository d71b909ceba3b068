package manifest

import (
	"maps"
	"slices"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
)

func scopeHasController(store Store, s juju.Scope, name string) bool {
	uuid, stored := store[name]
	return s.Model.Controller == name || stored && uuid == store[s.Model.Controller]
}

func scopeHasModel(store Store, s juju.Scope, model juju.ModelRef) bool {
	return scopeHasController(store, s, model.Controller) && (s.Model.Name == "" || fitsName(s.Model, model))
}

func (r Request) anyScope(holds func(juju.Scope) bool) bool {
	return slices.ContainsFunc(r.Only, holds) || slices.ContainsFunc(r.OnlyAliases, holds)
}

// ScopesIn gives the parts of --only that lie in a model.
func (r Request) ScopesIn(store Store, model juju.ModelRef) []juju.Scope {
	return lists.Filter(r.Only, func(s juju.Scope) bool { return scopeHasModel(store, s, model) })
}

// NamesakeControllers lists the other controllers of the store on which the request names a model like this one.
func (r Request) NamesakeControllers(store Store, model juju.ModelRef) []string {
	var named []juju.ModelRef
	for _, offer := range r.Offers {
		named = append(named, offer.URL.Model)
		for _, consumer := range offer.Consumers {
			named = append(named, consumer.Application.Model)
		}
		for _, p := range offer.Patterns {
			for _, controller := range p.Controllers() {
				glob := p.Consumer.Application.Model
				glob.Controller = controller
				named = append(named, glob)
			}
			for _, except := range p.Except {
				named = append(named, except.Model)
			}
		}
	}
	elsewhere := lists.Filter(named, func(glob juju.ModelRef) bool {
		return fitsName(glob, model) && !fitsController(store, glob.Controller, model.Controller)
	})
	return lists.Filter(slices.Sorted(maps.Keys(store)), func(name string) bool {
		return slices.ContainsFunc(elsewhere, func(glob juju.ModelRef) bool { return fits(glob.Controller, name) })
	})
}

// SelectsOffer reports whether an offer is itself within --only, and so with all its relations and grants.
func (r Request) SelectsOffer(store Store, url juju.OfferURL) bool {
	return len(r.Only) == 0 || r.anyScope(func(s juju.Scope) bool {
		return scopeHasModel(store, s, url.Model) && (s.Offer == "" || s.Offer == url.Name)
	})
}

// Selects reports whether a relation has an end within --only. Without that flag every relation has.
func (r Request) Selects(store Store, url juju.OfferURL, consuming juju.ModelRef) bool {
	return r.SelectsOffer(store, url) || r.anyScope(func(s juju.Scope) bool {
		return s.Offer == "" && scopeHasModel(store, s, consuming)
	})
}

// Reach lists the controllers that one of an offer's patterns has to search.
func (r Request) Reach(store Store, url juju.OfferURL, p Pattern) []string {
	var names []string
	for _, glob := range p.Controllers() {
		if !IsPattern(glob) {
			names = append(names, glob)
			continue
		}
		stored := slices.Sorted(maps.Keys(store))
		names = append(names, lists.Filter(stored, func(name string) bool { return fits(glob, name) })...)
	}
	return lists.Filter(lists.Set(names), func(name string) bool {
		return !p.exceptsController(store, name) && r.selectsOn(store, url, p, name)
	})
}

// Searches reports whether one of an offer's patterns has to search a model. The caller leaves out the offer's own.
func (r Request) Searches(store Store, url juju.OfferURL, p Pattern, model juju.ModelRef) bool {
	return p.reaches(store, model) && r.Selects(store, url, model)
}

// Unmatched lists an offer's expanded patterns that have to match something, and surely match nothing.
func (r Request) Unmatched(store Store, offer OfferRequest) []Pattern {
	if !r.SelectsOffer(store, offer.URL) {
		return nil
	}
	return lists.Filter(offer.Patterns, func(p Pattern) bool {
		return len(p.Matches) == 0 && !p.AllowEmpty && !p.Partial
	})
}

// selectsOn reports whether --only leaves a pattern anything to search on a controller.
func (r Request) selectsOn(store Store, url juju.OfferURL, p Pattern, controller string) bool {
	return r.SelectsOffer(store, url) || r.anyScope(func(s juju.Scope) bool {
		mayFit := s.Model.Name == "" || fitsName(p.Consumer.Application.Model, s.Model)
		return s.Offer == "" && scopeHasController(store, s, controller) && mayFit
	})
}

// Selected leaves out what lies outside --only, as far as names can tell. An offer stays if it is inside, has a
// consumer inside, or has a pattern that may match one. It keeps all its patterns, for the sake of what they spare.
func (r Request) Selected(store Store) Request {
	if len(r.Only) == 0 {
		return r
	}
	r.Offers = slices.Clone(r.Offers)
	var needed []juju.OfferURL
	for i := range r.Offers {
		offer := &r.Offers[i]
		offer.Consumers = lists.Filter(offer.Consumers, func(c ConsumerRequest) bool {
			return r.Selects(store, offer.URL, c.Application.Model)
		})
		mayMatch := func(p Pattern) bool { return len(r.Reach(store, offer.URL, p)) > 0 }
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
