package manifest

import (
	"cmp"
	"slices"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/state"
)

// Line is one name that a manifest writes under an offer: a consumer, a pattern or an exception.
type Line struct {
	// Application may hold a * in its controller, model and name.
	Application   juju.ApplicationRef
	OfferEndpoint string
	Charm         string
}

// Lines lists an entry's consumers, patterns and exceptions.
func (o OfferRequest) Lines() []Line {
	lines := lists.Map(o.Consumers, func(c ConsumerRequest) Line {
		return Line{Application: c.Application, OfferEndpoint: c.OfferEndpoint}
	})
	for _, p := range o.Patterns {
		for _, controller := range p.Controllers() {
			line := Line{Application: p.Consumer.Application, OfferEndpoint: p.Consumer.OfferEndpoint, Charm: p.Charm}
			line.Application.Model.Controller = controller
			lines = append(lines, line)
		}
		for _, except := range p.Except {
			lines = append(lines, Line{Application: except})
		}
	}
	return lines
}

// Line gives the entry's own URL as a line.
func (o OfferRequest) Line() Line {
	return Line{Application: juju.ApplicationRef{Model: o.URL.Model, Name: o.URL.Name}}
}

// Controllers lists those that the line names.
func (l Line) Controllers(store juju.ControllerNames) []string {
	return controllersFitting(store, l.Application.Model.Controller)
}

// FitsModel reports whether the line names a model, by any name of its controller.
func (l Line) FitsModel(store juju.ControllerNames, model juju.ModelRef) bool {
	return fitsModel(store, l.Application.Model, model)
}

// namesakeControllers lists the other controllers of the store on which the line names a model like this one.
func (l Line) namesakeControllers(store juju.ControllerNames, model juju.ModelRef) []string {
	glob := l.Application.Model
	if model.Name != "" && !fitsName(glob, model) || fitsController(store, glob.Controller, model.Controller) {
		return nil
	}
	return lists.Filter(l.Controllers(store), store.Has)
}

// FitsModelName is FitsModel whatever the controller and the owner.
func (l Line) FitsModelName(name string) bool { return fits(l.Application.Model.Name, name) }

// FitsApplication reports whether an application has the name and the charm that the line asks for.
func (l Line) FitsApplication(name, charmURL string) bool {
	return fits(l.Application.Name, name) && (l.Charm == "" || fits(l.Charm, juju.CharmName(charmURL)))
}

// Written gives every entry of the manifest, those outside --only included.
func (r Request) Written() []OfferRequest {
	if r.BeforeOnly != nil {
		return r.BeforeOnly
	}
	return r.Offers
}

// ControllerName is a controller's name where a request uses it.
type ControllerName struct {
	Name string
	// Origin is the file and line, or the flag. It is empty in a saved plan and for arguments.
	Origin string
}

// ControllerNames lists every use of a controller's name, inside --only or not. It leaves out those with a *.
func (r Request) ControllerNames() []ControllerName {
	var names []ControllerName
	for _, scope := range r.Only {
		names = append(names, ControllerName{scope.Model.Controller, "--only"})
	}
	for _, to := range r.MappedTo {
		names = append(names, ControllerName{to.Model.Controller, "--map"})
	}
	for _, offer := range slices.Concat(r.BeforeOnly, r.Offers) {
		names = append(names, ControllerName{offer.URL.Model.Controller, offer.Origin})
		for _, c := range offer.Consumers {
			names = append(names, ControllerName{c.Application.Model.Controller, c.Origin})
		}
		for _, p := range offer.Patterns {
			for _, line := range (OfferRequest{Patterns: []Pattern{p}}).Lines() {
				names = append(names, ControllerName{line.Application.Model.Controller, p.Consumer.Origin})
			}
		}
	}
	return lists.Filter(names, func(c ControllerName) bool { return !IsPattern(c.Name) })
}

// Fits reports whether a relation with these ends in the consuming model is one that the entry may mean.
func (c ConsumerRequest) Fits(consumer, offered state.RelationEnd) bool {
	return c.Application.Name == consumer.Application &&
		juju.MayAgree(c.Application.Endpoint, consumer.Endpoint) && juju.MayAgree(c.OfferEndpoint, offered.Endpoint)
}

// OfferedApplication goes by the offer if that exists, and else by the entry. existing may be nil.
func (o OfferRequest) OfferedApplication(existing *state.Offer) string {
	if existing != nil {
		return existing.Application
	}
	return cmp.Or(o.Application, o.URL.Name)
}
