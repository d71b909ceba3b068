package plan

import (
	"slices"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/step"
)

// addGrantSteps plans the requested grants, and those that the consuming users need.
func (p *planner) addGrantSteps(offer *Offer) {
	at := offer.placeIn(offer.Model)
	grants := slices.Clone(offer.Request.Grants)
	var admins []juju.Grant
	for _, saas := range offer.SAAS {
		user := saas.ActingUser()
		consume := juju.Grant{User: user, Access: juju.OfferConsume}
		switch access := offer.Model.AccessTo(offer.Existing, user); {
		case offer.Model.Administers(user):
			if saas.Step.Pending() && access.NeedsGrant() {
				admins = append(admins, consume)
			}
		case saas.ConsumeAs == "":
		case !access.HoldsConsume(), access.Listed >= juju.OfferConsume:
			// A grant by name stays in the plan once made; one to all external users makes it needless.
			grants = append(grants, consume)
		}
	}
	for _, grant := range manifest.HighestGrants(grants) {
		offer.Grants = append(offer.Grants, step.NewGrant(at, grant))
	}
	for _, admin := range manifest.HighestGrants(admins) {
		offer.addRenewalGrant(step.NewRenewalGrant(at, admin.User))
	}
	for _, grant := range offer.Grants {
		p.Steps = append(p.Steps, grant)
	}
}

// addRenewalGrant takes the place of a requested grant to the same user, unless that is sent and gives as much.
func (o *Offer) addRenewalGrant(renewal *step.Grant) {
	i := slices.IndexFunc(o.Grants, func(g *step.Grant) bool { return juju.SameUser(g.User, renewal.User) })
	switch {
	case !renewal.Pending():
	case i < 0:
		o.Grants = append(o.Grants, renewal)
	case !o.Grants[i].Pending() || o.Grants[i].Access < renewal.Access:
		o.Grants[i] = renewal
	}
}
