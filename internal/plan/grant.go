package plan

import (
	"slices"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/state"
)

// addGrantSteps plans the requested grants and those that consume-as needs.
// A level is only ever raised: revoking would suspend that user's relations.
func (p *planner) addGrantSteps(offer *Offer) {
	before := offer.before()
	grants := slices.Clone(offer.Request.Grants)
	for _, saas := range offer.SAAS {
		if user := saas.ConsumeAs; user != "" && !offer.Model.Administers(user) {
			// A grant by name stays in the plan once made; one to all external users makes it needless.
			if before.GrantOf(user) >= juju.OfferConsume || before.AccessOf(user) < juju.OfferConsume {
				grants = append(grants, juju.Grant{User: user, Access: juju.OfferConsume})
			}
		}
	}
	for _, grant := range manifest.HighestGrants(grants) {
		step := p.addStep(ActionGrant, offer.Model, offer)
		step.User, step.Access, step.Had = grant.User, grant.Access, before.GrantOf(grant.User)
		switch {
		case juju.SameUser(grant.User, juju.Everyone) && offer.Model.HidesEveryone():
			// The same step before and after the offer exists, so that a saved plan can be resumed.
			step.Change, step.Had, step.Unlisted = ChangeUpdate, juju.OfferNone, true
		case step.Had == juju.OfferNone:
			step.Change = ChangeCreate
		case step.Had < step.Access:
			step.Change = ChangeUpdate
		}
		offer.Grants = append(offer.Grants, step)
	}
}

// before gives the offer as the grants will find it.
func (o *Offer) before() state.Offer {
	if o.Existing != nil {
		return *o.Existing
	}
	return state.NewOffer(o.Model.Controller.User)
}
