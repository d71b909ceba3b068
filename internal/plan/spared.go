package plan

import (
	"slices"

	"juju-xrel/internal/juju"
)

// Spared is something unlisted that a prune leaves in place.
type Spared struct {
	Offer juju.OfferURL
	// Consumer is a relation's end, or a model if no more is known. It is empty for the grant to User.
	Consumer, User string
	Reason         string
	// InDoubt says that it may well be meant to go, so that the prune has not met its goal.
	InDoubt bool
	// MayBeListed says that too little was read to tell whether a line means it.
	MayBeListed bool
}

func (s Spared) String() string {
	if s.User != "" {
		return "the grant to " + s.User + " on " + s.Offer.String()
	}
	return s.Consumer + " -> " + s.Offer.String()
}

// Spared lists what a prune leaves of its exclusive offers. It is empty for any other plan.
func (p *Plan) Spared() []Spared {
	var all []Spared
	for _, offer := range p.Offers {
		if offer.Leaving {
			all = append(all, offer.Surplus.Spared...)
		}
	}
	return all
}

const (
	exceptedReason = "a pattern skips or excepts it"
	mapTargets     = "what --map gives as TO"
)

// excludingFlag names the flag that keeps the run out of a model, if one does. A model that no controller
// lists has no names. Those within --only have been listed, and so have those of --map if nothing is hidden there.
func (c *surplusFinder) excludingFlag(names []juju.ModelRef) string {
	store := c.graph.Store
	selected := func(name juju.ModelRef) bool { return c.request.Selects(store, c.offer.URL, name) }
	mayHide := func(to juju.Scope) bool {
		controller := c.graph.Controllers[to.Model.Controller]
		return to.Model.Name == "" && (controller == nil || !controller.ListsEveryModel())
	}
	switch {
	case !c.request.SelectsOffer(store, c.offer.URL) && !slices.ContainsFunc(names, selected):
		return "--only"
	case c.request.MayPruneIn(store, names):
		return ""
	case len(names) == 0 && slices.ContainsFunc(c.request.MappedTo, mayHide):
		return ""
	}
	return mapTargets
}

// isExcepted reports whether a pattern skips or excepts an application. The name * asks that of a whole model.
func (c *surplusFinder) isExcepted(names []juju.ModelRef, application string) bool {
	return slices.ContainsFunc(names, func(name juju.ModelRef) bool {
		ref := juju.ApplicationRef{Model: name, Name: application}
		return slices.ContainsFunc(c.entries, func(o *Offer) bool { return o.Request.Spares(c.graph.Store, ref) })
	})
}

func (c *surplusFinder) spare(spared Spared) {
	exclusive := c.offer.Request.Exclusive
	if spared.User == "" && exclusive.Consumers || spared.User != "" && exclusive.Grants {
		spared.Offer = c.offer.URL
		c.offer.Surplus.Spared = append(c.offer.Surplus.Spared, spared)
	}
}

// spareModel names what is or may be unlisted in a model that the run keeps out of.
func (c *surplusFinder) spareModel(uuid juju.UUID, names []juju.ModelRef, reason string) {
	switch model := c.graph.Model(uuid); {
	case !c.request.Prunes:
	case len(names) == 0:
		c.spareUnread("model "+string(uuid), reason, c.lines.anyOnUnlistedController())
	case model != nil && model.Status.Known():
		lines := c.lines.inModel(names)
		for _, link := range c.graph.Consumption(model, c.offer.Model, c.offer.URL).Links {
			if !slices.ContainsFunc(lines, func(line writtenLine) bool { return line.fits(link) }) {
				c.spare(Spared{Consumer: link.Consumer.String(), Reason: reason})
			}
		}
	default:
		lines := c.lines.inModel(names)
		if c.offer.Existing.CountFrom(uuid) > countNamingOne(lines) {
			c.spareUnread(names[0].String(), reason, len(lines) > 0)
		}
	}
}

// spareUnread is for a model whose relations are known only as connections, which name no application.
func (c *surplusFinder) spareUnread(model, reason string, mayBeListed bool) {
	if mayBeListed {
		reason += ", and was not compared with the manifest"
	}
	c.spare(Spared{Consumer: model, Reason: reason, MayBeListed: mayBeListed})
}
