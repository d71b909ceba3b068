package check

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

func access(j *judge) {
	for _, offer := range j.plan.Offers {
		j.mayGrant(offer)
		j.granteesExist(offer)
		j.mayConsume(offer)
		j.mayGoOnConsuming(offer)
	}
	stepAccess(j)
}

// stepAccess judges the rights on models, which making and removing both need.
func stepAccess(j *judge) {
	for _, offer := range j.plan.Offers {
		if offer.Step.Pending() {
			j.needs(offer.Model, juju.ModelAdmin, "Only an admin of a model may make, change or remove its offers.", onStep(offer, offer.Step))
		}
	}
	for model, relations := range lists.GroupBy(lists.Filter(j.relations, (*plan.Relation).Pending), consumingModel) {
		j.needs(model, juju.ModelWrite, "Changing a model's SAASes and relations needs write access to it.", on(relations...)...)
	}
	j.otherwisePass(len(j.plan.Offers) > 0, "no step needs access that the user lacks")
}

func (j *judge) needs(model *topology.Model, level juju.ModelAccess, why string, stakes ...stake) {
	c := model.Controller
	if c.Superuser || model.Access >= level {
		return
	}
	f := Finding{
		Status:  Fail,
		Subject: model.Ref.String(),
		Detail:  fmt.Sprintf("%s has %s access to %s, and needs %s", c.User, model.Access, model.Ref, level),
		Why:     why,
		Fix:     grantModel(model.Ref, c.User, level),
	}
	switch {
	case !model.Listed && !c.Models.Known():
		f.Status, f.Detail = Unknown, cannotRead(fmt.Sprintf("whether %s has %s access to %s", c.User, level, model.Ref), c.Models.Err())
	case model.Access == juju.ModelNone:
		f.Detail = fmt.Sprintf("%s has no access to %s, and needs %s", c.User, model.Ref, level)
	}
	j.report(f, stakes...)
}

func (j *judge) mayGrant(offer *plan.Offer) {
	c, grants := offer.Model.Controller, lists.Filter(offer.Grants, (*plan.Step).Pending)
	// Whoever makes an offer is its admin.
	if len(grants) == 0 || offer.Existing == nil || c.Superuser {
		return
	}
	// Juju shows an admin of the model as an admin of each offer, whatever they
	// hold. Only the lack of any other admin shows that they made it.
	masked := offer.Model.Administers(c.User) && !c.JAAS && slices.ContainsFunc(offer.Existing.Users, func(g juju.Grant) bool {
		return g.Access == juju.OfferAdmin && !juju.SameUser(g.User, c.User)
	})
	if offer.Existing.AccessOf(c.User) == juju.OfferAdmin && !masked {
		return
	}
	grantees := listOf(grants, func(s *plan.Step) string { return s.User })
	f := Finding{
		Status:  Fail,
		Subject: offer.URL.String(),
		Detail:  fmt.Sprintf("%s is not an admin of offer %s, and the plan grants access to %s", c.User, offer.URL.Name, grantees),
		Why:     "Only an offer's admin may grant access to it, or see who has it already.",
		Fix: append([]string{advice("Leave the grants out, or ask an admin of the offer to run:")},
			capped(lists.Map(grants, func(s *plan.Step) string { return grantOffer(offer.URL, s.User, s.Access) }))...),
	}
	if offer.Model.Administers(c.User) {
		f.Detail = fmt.Sprintf("%s is an admin of the model but perhaps not of offer %s, and the plan grants access to %s", c.User, offer.URL.Name, grantees)
		f.Status, f.Why = Warn, "Some releases let only an admin of the offer itself grant, and answer \"permission denied\"."
		f.Fix[0] = advice("If it is refused, ask an admin of the offer to run:")
	}
	j.report(f, onStep(offer, grants[0]))
}

func (j *judge) granteesExist(offer *plan.Offer) {
	c := offer.Model.Controller
	for _, step := range lists.Filter(offer.Grants, (*plan.Step).Pending) {
		user := c.Users[step.User]
		f := Finding{Subject: step.User + " on " + c.Name}
		switch {
		case juju.IsExternalUser(step.User) || c.JAAS:
			// An identity provider knows them; a controller accepts any such name.
			continue
		case state.KindOf(user.Err()) == state.NotFound:
			f.Status, f.Detail = Fail, fmt.Sprintf("controller %s has no user %s", c.Name, step.User)
			f.Why = "Juju would refuse the grant, after the offer had been made."
			f.Fix = []string{onController(c.Name, "add-user", step.User)}
			if near, found := prose.Nearest(step.User, knownUsers(offer)); found {
				f.Fix = withheld(advice("Did you mean %s? If not:", near), f.Fix[0])
			}
		case user.Value.Disabled:
			f.Status, f.Detail = Warn, fmt.Sprintf("user %s is disabled on %s", step.User, c.Name)
			f.Why = "A disabled user cannot log in to use the grant."
			f.Fix = []string{onController(c.Name, "enable-user", step.User)}
		case user.Known() || slices.ContainsFunc(knownUsers(offer), func(name string) bool { return juju.SameUser(name, step.User) }):
			continue
		default:
			f.Detail, f.Fix = cannotRead(fmt.Sprintf("whether %s has a user %s", c.Name, step.User), user.Err()), []string{retryAdvice}
			if !c.Superuser {
				f.Detail = fmt.Sprintf("cannot tell whether %s has a user %s: only a superuser may look up other users", c.Name, step.User)
				f.Fix = []string{advice("A superuser can check with:"), onController(c.Name, "show-user", step.User)}
			}
			f.Why = "If the name is mistyped, the grant will be refused."
		}
		j.report(f, onStep(offer, step))
	}
}

// knownUsers lists those whom the offer or its model shows to exist.
func knownUsers(offer *plan.Offer) []string {
	users := append(slices.Collect(maps.Keys(offer.Model.Members.Value)), offer.Model.Controller.User)
	if offer.Existing != nil {
		users = append(users, lists.Map(offer.Existing.Users, func(g juju.Grant) string { return g.User })...)
	}
	return lists.Set(users)
}

// granted reports whether the user holds consume on the offer, or will once the plan's grants are made.
func granted(offer *plan.Offer, user string) bool {
	after := state.Offer{Users: lists.Map(offer.Grants, func(s *plan.Step) juju.Grant { return juju.Grant{User: s.User, Access: s.Access} })}
	return after.AccessOf(user) >= juju.OfferConsume || offer.Existing != nil && offer.Existing.AccessOf(user) >= juju.OfferConsume
}

func (j *judge) mayConsume(offer *plan.Offer) {
	c := offer.Model.Controller
	consuming := lists.Filter(offer.Relations, func(r *plan.Relation) bool { return r.SAAS.Step.Pending() })
	for user, relations := range lists.GroupBy(consuming, func(r *plan.Relation) string { return cmp.Or(r.SAAS.ConsumeAs, c.User) }) {
		// The plan itself grants consume to a user that it consumes as.
		if !juju.SameUser(user, c.User) {
			if !c.Superuser {
				j.report(Finding{
					Status:  Fail,
					Subject: c.Name,
					Detail:  fmt.Sprintf("%s is not a superuser of %s, and the request consumes as another user", c.User, c.Name),
					Why:     "Only a superuser may consume an offer in someone else's name.",
					Fix:     append([]string{advice("Leave consume-as out to consume as %s.", c.User)}, grantSuperuser(c)...),
				}, on(relations...)...)
			}
			continue
		}
		// Being handed the consume details is proof, even of a right held through a JAAS group.
		details := offer.Model.Details[offer.URL.Name]
		if offer.Existing == nil || details.Known() || offer.Model.Administers(user) || granted(offer, user) && !details.Denied() {
			continue
		}
		f := Finding{
			Status:  Fail,
			Subject: offer.URL.String(),
			Detail:  fmt.Sprintf("%s can see offer %s but may not consume it", user, offer.URL.Name),
			Why:     "The offering controller hands over an offer only to a user with consume access.",
			Fix:     []string{advice("Ask an admin of the offer to run:"), grantOffer(offer.URL, user, juju.OfferConsume)},
		}
		if kind := state.KindOf(details.Err()); grantsUnlisted(offer.Model, user) && kind != state.PermissionDenied && kind != state.NotFound {
			f.Status, f.Detail, f.Fix = Unknown, cannotRead(fmt.Sprintf("whether %s may consume offer %s", user, offer.URL.Name), details.Err()), []string{retryAdvice}
		}
		j.report(f, on(relations...)...)
	}
}

const lostAccess = "A SAAS works only while the user who consumed it may still do so. Juju suspends or refuses its relations otherwise, new ones too."

// mayGoOnConsuming judges the user behind each SAAS that the plan reuses.
func (j *judge) mayGoOnConsuming(offer *plan.Offer) {
	if offer.Existing == nil {
		return
	}
	users := map[juju.UUID][]string{}
	for _, connection := range offer.Existing.Connections.Value {
		users[connection.Model] = append(users[connection.Model], connection.User)
	}
	for _, saas := range offer.SAAS {
		if saas.Existing == nil {
			continue
		}
		refused, explained := saas.Existing.Fault == state.SAASRefused, false
		for _, user := range lists.Set(users[saas.Model.UUID]) {
			if f, lost := lostConsume(offer, user, refused); lost {
				j.report(f, on(saas.Relations...)...)
				explained = true
			}
		}
		// Only a connection names the user behind a SAAS.
		j.unsure = j.unsure || len(users[saas.Model.UUID]) == 0 && anyPending(on(saas.Relations...))
		if refused && !explained {
			f := Finding{
				Status:  Fail,
				Subject: saas.Model.Ref.String() + "." + saas.Name,
				Detail:  fmt.Sprintf("%s refuses the user who consumed %s: %s", offer.URL.Model.Controller, offer.URL, saas.Existing.Message),
				Why:     lostAccess,
				Fix:     regrant(offer.URL, users[saas.Model.UUID], offer.Model.Controller.User),
			}
			if slices.ContainsFunc(offer.Grants, (*plan.Step).Pending) {
				f.Status, f.Why = Warn, f.Why+" The plan's grants may put that right."
			}
			j.report(f, on(saas.Relations...)...)
		}
	}
}

// grantsUnlisted reports whether a user may hold access that no offer lists:
// through a JAAS group or, from 4.0, the grant to all external users.
func grantsUnlisted(model *topology.Model, user string) bool {
	return model.Controller.JAAS || juju.IsExternalUser(user) && model.HidesEveryone()
}

func lostConsume(offer *plan.Offer, user string, refused bool) (Finding, bool) {
	model, c := offer.Model, offer.Model.Controller
	if granted(offer, user) || model.Administers(user) || grantsUnlisted(model, user) && !refused {
		return Finding{}, false
	}
	f := Finding{
		Status:  Fail,
		Subject: offer.URL.String(),
		Detail:  fmt.Sprintf("%s consumed offer %s and no longer has consume access to it", user, offer.URL.Name),
		Why:     lostAccess,
		Fix:     []string{grantOffer(offer.URL, user, juju.OfferConsume)},
	}
	record := c.Users[user]
	suspended := slices.ContainsFunc(offer.Existing.Connections.Value, func(c state.Connection) bool { return c.User == user && c.Status.IsSuspended() })
	if sure := model.Members.Known() && (record.Known() || state.KindOf(record.Err()) == state.NotFound); !sure && !refused && !suspended {
		f.Status = Unknown
		f.Detail = fmt.Sprintf("%s consumed offer %s and holds no grant on it; only a superuser can see whether they need none", user, offer.URL.Name)
	}
	return f, true
}

// regrant gives the grants that restore the users behind a SAAS. If Juju does
// not show them, the operator's own user is the likeliest.
func regrant(url juju.OfferURL, users []string, own string) []string {
	first := advice("As an admin of the offer, restore the consuming user's access:")
	if len(users) == 0 {
		first, users = advice("As an admin of the offer, restore the access of whoever consumed it. If that was %s:", own), []string{own}
	}
	return append([]string{first}, lists.Map(lists.Set(users), func(user string) string { return grantOffer(url, user, juju.OfferConsume) })...)
}
