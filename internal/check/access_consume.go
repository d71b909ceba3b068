package check

import (
	"cmp"
	"fmt"
	"slices"

	"juju-xrel/internal/catalog"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// The part of the access check that judges the user behind a SAAS: may they consume, and will Juju go on renewing that?

const lostAccess = "A SAAS works only while the user who consumed it may still do so. " +
	"Juju suspends or refuses its relations otherwise, new ones too."

const renewalRule = "Juju checks the consuming user every three minutes. " +
	"The user must be enabled, and be a superuser or have consume access to the offer. " +
	"If not, Juju suspends their relations."

const restoreAccess = "As an admin of the offer, restore the consuming user's access:"

func renewalCause(offer *plan.Offer) Cause { return causeOf("renewal", offer.URL.String()) }

func consumerAccess(in *Input, saas *plan.SAAS, relations []*plan.Relation) []Finding {
	var findings []Finding
	if saas.Step.Pending() {
		findings = mayConsume(saas)
	}
	if saas.Existing != nil {
		findings = append(findings, mayGoOnConsuming(in, saas)...)
	}
	return lists.Map(findings, func(f Finding) Finding { return f.affects(affecting(relations...)...) })
}

// mayConsume judges a consume that is to be sent.
func mayConsume(saas *plan.SAAS) []Finding {
	offer, c := saas.Offer, saas.Offer.Model.Controller
	user := cmp.Or(saas.ConsumeAs, c.User)
	if !juju.SameUser(user, c.User) {
		return mayConsumeAs(saas, user)
	}
	// Whoever makes an offer is its admin. An admin of the model is granted consume along with the consume.
	if offer.Existing == nil || offer.Model.Administers(user) {
		return nil
	}
	// Being handed the consume details is proof, even of a right held through a JAAS group.
	details := offer.Model.Details[offer.URL.Name]
	if details.Known() || holdsConsume(offer, user) && !details.Denied() {
		return nil
	}
	const why = "The offering controller hands over an offer only to a user with consume access."
	withheld := details.Denied() || state.KindOf(details.Err()) == state.NotFound
	if grantsUnlisted(offer.Model, user) && !withheld {
		what := fmt.Sprintf("whether %s may consume offer %s", user, offer.URL.Name)
		return []Finding{readFailed(offer.URL.String(), what, details.Err(), why)}
	}
	grant := grantOfferCommand(offer.URL, user, juju.OfferConsume)
	return []Finding{{
		Status:  Fail,
		Subject: offer.URL.String(),
		Detail:  fmt.Sprintf("%s can see offer %s but may not consume it", user, offer.URL.Name),
		Why:     why,
		Fixes:   []Fix{advise("Ask an admin of the offer to run:").run(grant).risking(GivesAccess)},
	}}
}

// mayConsumeAs need not look for a grant: the plan gives one to a user that it consumes as.
func mayConsumeAs(saas *plan.SAAS, user string) []Finding {
	c := saas.Offer.Model.Controller
	switch {
	case !c.Superuser:
		return []Finding{{
			Status:  Fail,
			Subject: c.Name,
			Detail: fmt.Sprintf("%s is not a superuser of %s, and the request consumes as another user",
				c.User, c.Name),
			Why:   "Only a superuser may consume an offer in someone else's name.",
			Fixes: []Fix{advise("Leave consume-as out to consume as %s.", c.User), grantSuperuserFix(c)},
		}}
	case c.Users[user].Value.Disabled:
		return []Finding{disabledUser(c, user)}
	}
	return nil
}

// mayGoOnConsuming judges the user behind a SAAS that exists.
func mayGoOnConsuming(in *Input, saas *plan.SAAS) []Finding {
	offer := saas.Offer
	if offer.Existing == nil {
		return nil
	}
	connections := lists.Filter(in.consumption(saas).Connections(), namesUser)
	refused := saas.Existing.Fault == state.SAASRefused
	findings := renewals(offer, connections, refused)
	switch {
	case refused && !slices.ContainsFunc(findings, func(f Finding) bool { return f.Status == Fail }):
		return []Finding{refusedSAAS(saas, lists.Map(connections, connectionUser))}
	case len(connections) == 0:
		f := unnamedUser(saas)
		// A SAAS that cannot reach the offer has had no chance to make a connection.
		if saas.Existing.Fault == state.SAASNoPath && f.Cause == "" {
			f.Cause = noPathCause(saas.Model.Controller.Name, offer.Model.Controller.Name)
		}
		return []Finding{f}
	}
	return findings
}

// connectedUsers judges the users behind all an offer's connections, those from models that were not read included.
func connectedUsers(offer *plan.Offer) []Finding {
	if offer.Existing == nil || !offer.Model.OfferInScope(offer.URL.Name) {
		return nil
	}
	planned := map[juju.UUID]bool{}
	for _, saas := range offer.SAAS {
		planned[saas.Model.UUID] = true
	}
	others := lists.Filter(offer.Existing.Connections.Value, func(c state.Connection) bool {
		return !planned[c.Model] && namesUser(c)
	})
	return lists.Map(renewals(offer, others, false), func(f Finding) Finding {
		return f.affects(affectingOffer(offer, false))
	})
}

// namesUser is false in the snapshot of an offer.
func namesUser(c state.Connection) bool { return c.User != "" }

func connectionUser(c state.Connection) string { return c.User }

// renewals judges the user of each connection. refused says that their SAAS has been turned away already.
func renewals(offer *plan.Offer, connections []state.Connection, refused bool) []Finding {
	var findings []Finding
	for user, own := range lists.GroupBy(connections, connectionUser) {
		suspended := slices.ContainsFunc(own, func(c state.Connection) bool { return c.Status.IsSuspended() })
		if f, found := renewal(offer, user, refused, suspended); found {
			findings = append(findings, f)
		}
	}
	return findings
}

// renewal says why Juju will, or may, refuse to renew a user's relations to an offer.
func renewal(offer *plan.Offer, user string, refused, suspended bool) (Finding, bool) {
	model, c := offer.Model, offer.Model.Controller
	own := juju.SameUser(user, c.User)
	record := c.Users[user]
	// Only a local user can be disabled or removed, and one who has logged in is neither.
	mayBeDisabled := !own && !c.JAAS && !juju.IsExternalUser(user)
	switch {
	case mayBeDisabled && state.KindOf(record.Err()) == state.NotFound:
		return removedUser(offer, user), true
	case mayBeDisabled && record.Value.Disabled:
		f := disabledUser(c, user)
		f.Cause = renewalCause(offer)
		return f, true
	case needsNoGrant(model, user), grantedByPlan(offer, user):
		return Finding{}, false
	case own && ownGrantHidden(offer) && !refused:
		return doubtfulGrant(offer, user, "Juju shows an admin of the model as an admin of each offer"), true
	case holdsConsume(offer, user):
		// 4.0 lists no disabled user.
		if mayBeDisabled && !record.Known() && !model.HidesEveryone() {
			return unreadController(c, "whether the consuming users are enabled", record.Err(), renewalRule), true
		}
		return Finding{}, false
	case own && !model.Administers(user) && model.Details[offer.URL.Name].Known():
		return Finding{}, false
	case refused:
		return lostGrant(offer, user), true
	case grantsUnlisted(model, user):
		return doubtfulGrant(offer, user, "a right held through a group or everyone@external is not listed"), true
	case suspended:
		return lostGrant(offer, user), true
	case !model.Grants(offer.Existing).Complete():
		return doubtfulGrant(offer, user, model.Grants(offer.Existing).Why()), true
	case !own && (!record.Known() || !model.Members.Known()):
		return doubtfulGrant(offer, user, "none is listed, and only a superuser can see whether they need none"), true
	case !own && catalog.ControllerModelAdminPassesRenewal(model.Release()) && !record.Value.OwnModelAccess.Known():
		return doubtfulGrant(offer, user, "none is listed, and an admin of the controller model needs none"), true
	}
	return lostGrant(offer, user), true
}

// needsNoGrant reports whether a user is known to pass renewal by a right that is not on the offer.
func needsNoGrant(model *topology.Model, user string) bool {
	c, release := model.Controller, model.Release()
	own := juju.SameUser(user, c.User)
	switch {
	case own && c.Superuser, c.Users[user].Value.Superuser:
		return true
	case c.JAAS || catalog.ModelAdminPassesRenewal(release):
		return model.Administers(user)
	}
	access := c.Users[user].Value.OwnModelAccess.Value
	if own {
		controllerModel, _ := c.OwnSummary()
		access = controllerModel.Access
	}
	return catalog.ControllerModelAdminPassesRenewal(release) && access == juju.ModelAdmin
}

// holdsConsume reports whether the offer lists a grant that lets the user consume, or will once the plan is done.
func holdsConsume(offer *plan.Offer, user string) bool {
	return grantedByPlan(offer, user) || offer.Existing != nil && offer.Existing.AccessOf(user) >= juju.OfferConsume
}

// grantedByPlan reports whether a grant that is to be sent lets the user consume.
func grantedByPlan(offer *plan.Offer, user string) bool {
	return state.Offer{Users: pendingGrants(offer)}.AccessOf(user) >= juju.OfferConsume
}

// grantsUnlisted reports whether a user may hold access that no offer lists:
// through a JAAS group or, from 4.0, the grant to all external users.
func grantsUnlisted(model *topology.Model, user string) bool {
	return model.Controller.JAAS || juju.IsExternalUser(user) && model.HidesEveryone()
}

func disabledUser(c *topology.Controller, user string) Finding {
	enable := advise("If %s is meant to have access:", user).run(controllerCommand(c.Name, "enable-user", user))
	return Finding{
		Status:  Fail,
		Subject: user + " on " + c.Name,
		Detail:  fmt.Sprintf("user %s is disabled on %s", user, c.Name),
		Why:     "A disabled user cannot log in, whatever they are granted. " + renewalRule,
		Fixes:   []Fix{enable.risking(GivesAccess)},
	}
}

func removedUser(offer *plan.Offer, user string) Finding {
	c := offer.Model.Controller
	return Finding{
		Status:  Fail,
		Subject: offer.URL.String(),
		Detail:  fmt.Sprintf("%s consumed offer %s and has been removed from %s", user, offer.URL.Name, c.Name),
		Why:     renewalRule,
		Fixes: []Fix{advise("A SAAS keeps the user that it was made with. Remove each with juju remove-saas, " +
			"and apply again as another user. The charms may delete the data of its relations.").risking(LosesData)},
		Cause: renewalCause(offer),
	}
}

func lostGrant(offer *plan.Offer, user string) Finding {
	f := Finding{
		Status:  Fail,
		Subject: offer.URL.String(),
		Detail:  fmt.Sprintf("%s consumed offer %s and no longer has consume access to it", user, offer.URL.Name),
		Why:     lostAccess,
		Fixes:   []Fix{grantBackFix(offer, user)},
		Cause:   renewalCause(offer),
	}
	if offer.Model.Administers(user) {
		f.Detail = fmt.Sprintf("%s consumed offer %s as an admin of its model, and holds no grant on it",
			user, offer.URL.Name)
		f.Why = renewalRule + " From Juju 3.2, being an admin of the model is not enough."
	}
	return f
}

func doubtfulGrant(offer *plan.Offer, user, reason string) Finding {
	grant := advise("To be sure, an admin of the offer can run this. " +
		"Juju refuses it if the user has the grant already:")
	grant = grant.run(grantOfferCommand(offer.URL, user, juju.OfferConsume))
	return Finding{
		Status:  Unknown,
		Subject: offer.URL.String(),
		Detail: fmt.Sprintf("cannot tell whether %s, who consumed offer %s, holds a grant on it: %s",
			user, offer.URL.Name, reason),
		Why:   renewalRule,
		Fixes: []Fix{grant.risking(GivesAccess).conditional()},
	}
}

// unnamedUser is for a SAAS without a listed connection, which alone names the user behind it.
func unnamedUser(saas *plan.SAAS) Finding {
	offer := saas.Offer
	model, connections := offer.Model, offer.Existing.Connections
	if !model.Administers(model.Controller.User) {
		return unreadModel(model, "who consumed its offers", nil, juju.ModelAdmin, renewalRule)
	}
	reason := "Juju names the user only in a connection, and the offer has none from that model"
	if slices.ContainsFunc(connections.Value, func(c state.Connection) bool { return !namesUser(c) }) {
		reason = "the snapshot of an offer names no user"
	} else if !connections.Complete() {
		reason = connections.Why()
	}
	return Finding{
		Status:  Unknown,
		Subject: offer.URL.String(),
		Detail:  fmt.Sprintf("cannot tell who consumed offer %s in %s: %s", offer.URL.Name, saas.Model.Ref, reason),
		Why:     renewalRule,
		Fixes:   []Fix{advise("Nothing to do if that user still has access. If not, the SAAS goes to error.")},
	}
}

func refusedSAAS(saas *plan.SAAS, users []string) Finding {
	offer := saas.Offer
	f := Finding{
		Status:  Fail,
		Subject: saasSubject(saas.Model, saas.Name),
		Detail: fmt.Sprintf("%s refuses the user who consumed %s: %s",
			offer.URL.Model.Controller, offer.URL, saas.Existing.Message),
		Why:   lostAccess,
		Fixes: []Fix{regrantFix(offer.URL, users, offer.Model.Controller.User)},
		Cause: renewalCause(offer),
	}
	if len(pendingGrants(offer)) > 0 {
		f.Status = Warn
		f.Why += " The plan's grants may put that right."
	}
	return f
}

// regrantFix gives the grants that restore the users behind a SAAS. If Juju does
// not show them, the operator's own user is the likeliest.
func regrantFix(url juju.OfferURL, users []string, own string) Fix {
	fix := advise(restoreAccess)
	if len(users) == 0 {
		fix = advise("As an admin of the offer, restore the access of whoever consumed it. If that was %s:", own)
		users = []string{own}
	}
	for _, user := range lists.Set(users) {
		fix = fix.run(grantOfferCommand(url, user, juju.OfferConsume))
	}
	return fix.risking(GivesAccess)
}
