package topology

// The relations that a model's second SAAS for an offer would end.

import (
	"maps"
	"slices"

	"juju-xrel/internal/catalog"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/state"
)

// RelationsBeside lists the relations to other offers whose URLs have the same owner and model as this one.
func (m *Model) RelationsBeside(url juju.OfferURL) []CrossModelRelation {
	var beside []CrossModelRelation
	for _, name := range slices.Sorted(maps.Keys(m.Status.Value.SAAS)) {
		if saas := m.Status.Value.SAAS[name]; isBeside(saas, url) {
			beside = append(beside, m.RelationsThrough(saas)...)
		}
	}
	return beside
}

func isBeside(saas state.SAAS, url juju.OfferURL) bool {
	return saas.URL.Model.SamePath(url.Model) && saas.URL.Name != url.Name && saas.Fault != state.SAASTerminated
}

// SecondSAASHarms reports whether Juju may end other relations if the model's SAAS for the offer is made anew.
// An offer that is made anew counts its SAASes afresh.
func (c *Consumption) SecondSAASHarms() bool {
	return catalog.SecondSAASEndsRelations(c.Offering.Release()) && !c.Offering.OfferIsAbsent(c.URL.Name)
}

// ExposedToSecondSAAS lists the relations that Juju would end if the applications were related to the offer through
// a new SAAS. The offering model has one proxy for each consuming application, which such a SAAS replaces by force.
func (c *Consumption) ExposedToSecondSAAS(applications []string) []CrossModelRelation {
	if !c.SecondSAASHarms() {
		return nil
	}
	var exposed []CrossModelRelation
	for _, application := range lists.Set(applications) {
		for _, relation := range c.Consuming.RelationsOf(application, "") {
			consumer, offered, _ := relation.From(application)
			saas, isSAAS := c.Consuming.Status.Value.SAAS[offered.Application]
			if !isSAAS || !isBeside(saas, c.URL) {
				continue
			}
			if c.graph.ties(c.Consuming, c.Offering, c.URL.Model.Offer(saas.URL.Name)).Tie(saas.Name) != TieOther {
				exposed = append(exposed, CrossModelRelation{ID: relation.ID, Consumer: consumer, Offered: offered, SAAS: saas})
			}
		}
	}
	return exposed
}

// ExposesAnyToSecondSAAS asks that of all the model's applications.
func (c *Consumption) ExposesAnyToSecondSAAS() bool {
	return len(c.ExposedToSecondSAAS(slices.Collect(maps.Keys(c.Consuming.Status.Value.Applications)))) > 0
}

// SignOfEarlierSAAS says in a sentence why a new relation's SAAS may not be the model's first for the offer, if anything
// does. A SAAS that was removed cleanly leaves no sign: Juju counts them, and shows that only in a dump of the whole model.
func (c *Consumption) SignOfEarlierSAAS() string {
	live := lists.Filter(c.Proven(), func(saas state.SAAS) bool { return saas.Fault != state.SAASTerminated })
	switch {
	case len(live) > 1:
		return "This model has several, and Juju does not show which came first."
	case len(c.Ours)+len(c.Undecided) == 0 && c.CountLeftovers("") > 0:
		return "This model has had one, since the offer still lists a connection from it."
	}
	return ""
}
