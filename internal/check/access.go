package check

import (
	"fmt"
	"maps"
	"slices"

	"juju-xrel/internal/catalog"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
	"juju-xrel/internal/step"
	"juju-xrel/internal/topology"
)

func accessCheck() Check {
	return Check{
		ID:               "access",
		Question:         "Do you, and the user who consumes, hold the rights that are needed?",
		Judges:           Additions | Removals,
		WithoutEndpoints: true,
		AdditionReads:    state.KindUsers | state.KindAddresses,
		Run:              checkAccess,
	}
}

func checkAccess(in *Input) []Finding {
	if len(in.Plan.Offers)+len(in.wanted) == 0 {
		return nil
	}
	var findings []Finding
	for _, offer := range in.Plan.Offers {
		findings = append(findings, mayChangeOffer(offer)...)
		findings = append(findings, mayGrant(offer)...)
		findings = append(findings, granteesExist(offer)...)
		findings = append(findings, mayRevoke(offer)...)
		findings = append(findings, revokedUsersExist(offer)...)
	}
	pending := lists.Filter(slices.Concat(in.wanted, in.leaving), (*plan.Relation).Pending)
	for model, relations := range lists.GroupBy(pending, consumingModel) {
		findings = append(findings, mayChangeRelations(model, relations)...)
	}
	for saas, relations := range lists.GroupBy(in.wanted, saasOf) {
		findings = append(findings, consumerAccess(in, saas, relations)...)
	}
	if in.Doctor {
		findings = append(findings, flatMap(in.offers, connectedUsers)...)
	}
	return in.orPass(findings, "you have the access that each step needs, and no consuming user has lost theirs")
}

const superuserNeedsGrant = "For this, even a superuser needs a grant on the model."

func modelAccessCause(model juju.ModelRef, level juju.ModelAccess) Cause {
	return causeOf("model-access", model.String(), level.String())
}

func mayChangeOffer(offer *plan.Offer) []Finding {
	model := offer.Model
	if !offer.Step.Pending() || model.Administers(model.Controller.User) {
		return nil
	}
	const why = "Only an admin of a model may make, change or remove its offers."
	return []Finding{lacksModelAccess(model, model.Access, juju.ModelAdmin, why).affects(affectingOffer(offer, true))}
}

func mayChangeRelations(model *topology.Model, relations []*plan.Relation) []Finding {
	const why = "Changing a model's SAASes and relations needs write access to it."
	c := model.Controller
	var f Finding
	switch {
	case !c.Superuser && model.Access < juju.ModelWrite:
		f = lacksModelAccess(model, model.Access, juju.ModelWrite, why)
	// An admin of JAAS is an admin of each of its models.
	case !c.Superuser, c.JAAS, model.Granted.Value >= juju.ModelWrite:
		return nil
	case model.Granted.Known():
		f = lacksModelAccess(model, model.Granted.Value, juju.ModelWrite, why+" "+superuserNeedsGrant)
	case juju.SameUser(model.Ref.Owner, c.User):
		return nil
	default:
		f = Finding{
			Status:  Unknown,
			Subject: model.Ref.String(),
			Detail:  fmt.Sprintf("cannot tell whether %s has been granted write access to %s", c.User, model.Ref),
			Why:     why + " " + superuserNeedsGrant,
			Fixes:   []Fix{grantSelfFix(c, model.Ref, juju.ModelWrite).conditional()},
		}
	}
	return []Finding{f.affects(affecting(relations...)...)}
}

func lacksModelAccess(model *topology.Model, held, needed juju.ModelAccess, why string) Finding {
	c := model.Controller
	f := Finding{
		Status:  Fail,
		Subject: model.Ref.String(),
		Detail:  fmt.Sprintf("%s has %s access to %s, and needs %s", c.User, held, model.Ref, needed),
		Why:     why,
		Fixes:   []Fix{grantSelfFix(c, model.Ref, needed)},
		Cause:   modelAccessCause(model.Ref, needed),
	}
	switch {
	case !model.Listed && !c.Models.Known():
		what := fmt.Sprintf("whether %s has %s access to %s", c.User, needed, model.Ref)
		f.Status, f.Detail = Unknown, cannotRead(what, c.Models.Err())
	case held == juju.ModelNone:
		f.Detail = fmt.Sprintf("%s has no access to %s, and needs %s", c.User, model.Ref, needed)
	}
	return f
}

// pendingGrants lists the grants that the plan is to send.
func pendingGrants(offer *plan.Offer) []juju.Grant {
	pending := lists.Filter(offer.Grants, (*step.Grant).Pending)
	return lists.Map(pending, func(s *step.Grant) juju.Grant { return s.Grant })
}

// ownGrantHidden reports whether the offer's listing says nothing of the operator's own grant. Juju shows an admin
// of the model as an admin of each offer, whatever they hold. Only the lack of any other admin shows that they made it.
func ownGrantHidden(offer *plan.Offer) bool {
	c := offer.Model.Controller
	if offer.Existing == nil || c.JAAS || !offer.Model.Administers(c.User) {
		return false
	}
	return slices.ContainsFunc(offer.Existing.Users, func(g juju.Grant) bool {
		return g.Access == juju.OfferAdmin && !juju.SameUser(g.User, c.User)
	})
}

func mayGrant(offer *plan.Offer) []Finding {
	c, grants := offer.Model.Controller, pendingGrants(offer)
	modelAdmin := offer.Model.Administers(c.User)
	switch {
	// Whoever makes an offer is its admin.
	case len(grants) == 0, offer.Existing == nil, c.Superuser:
		return nil
	case offer.Existing.AccessOf(c.User) == juju.OfferAdmin && !ownGrantHidden(offer):
		return nil
	case modelAdmin && !c.JAAS && catalog.ModelAdminMayGrant(offer.Model.Release()):
		return nil
	}
	grantees := listOf(grants, func(g juju.Grant) string { return g.User })
	commands := lists.Map(grants, func(g juju.Grant) Command { return grantOfferCommand(offer.URL, g.User, g.Access) })
	f := Finding{
		Status:  Fail,
		Subject: offer.URL.String(),
		Detail: fmt.Sprintf("%s is not an admin of offer %s, and the plan grants access to %s",
			c.User, offer.URL.Name, grantees),
		Why:      "Only an offer's admin may grant access to it, or see who has it already.",
		Affected: []Affected{affectingOffer(offer, true)},
	}
	fix := advise("Leave the grants out, or ask an admin of the offer to run:")
	if modelAdmin {
		f.Status = Warn
		f.Detail = fmt.Sprintf("%s is an admin of the model but perhaps not of offer %s, "+
			"and the plan grants access to %s",
			c.User, offer.URL.Name, grantees)
		f.Why = `This release lets only an admin of the offer itself grant, and answers "permission denied" to others.`
		fix = advise("If it is refused, ask an admin of the offer to run:")
	}
	f.Fixes = []Fix{fix.run(commands...).risking(GivesAccess)}
	return []Finding{f}
}

func granteesExist(offer *plan.Offer) []Finding {
	var findings []Finding
	for _, grant := range pendingGrants(offer) {
		if f, found := granteeExists(offer, grant.User); found {
			findings = append(findings, f.affects(affectingOffer(offer, true)))
		}
	}
	return findings
}

func granteeExists(offer *plan.Offer, name string) (Finding, bool) {
	c := offer.Model.Controller
	user, known := c.Users[name], knownUsers(offer)
	f := Finding{Subject: name + " on " + c.Name}
	switch {
	case juju.IsExternalUser(name) || c.JAAS:
		// An identity provider knows them. A controller accepts any such name.
		return Finding{}, false
	case state.KindOf(user.Err()) == state.NotFound:
		return noSuchUser(offer, name), true
	case user.Value.Disabled:
		f = disabledUser(c, name)
		f.Status = Warn
		consumes := slices.ContainsFunc(offer.SAAS, func(s *plan.SAAS) bool { return juju.SameUser(s.ConsumeAs, name) })
		// For a user who consumes, the rule on renewal fails.
		return f, !consumes
	case user.Known() || slices.ContainsFunc(known, func(other string) bool { return juju.SameUser(other, name) }):
		return Finding{}, false
	case c.Superuser:
		f.Detail = cannotRead(fmt.Sprintf("whether %s has a user %s", c.Name, name), user.Err())
		f.Fixes = []Fix{retryFix()}
	default:
		f.Detail = fmt.Sprintf("cannot tell whether %s has a user %s: only a superuser may look up other users",
			c.Name, name)
		f.Fixes = []Fix{advise("A superuser can check with:").run(controllerCommand(c.Name, "show-user", name))}
	}
	f.Why = "If the name is mistyped, the grant will be refused."
	return f, true
}

func noSuchUser(offer *plan.Offer, name string) Finding {
	c := offer.Model.Controller
	var add Fix
	if nearest, found := prose.Nearest(name, knownUsers(offer)); found {
		add = advise("Did you mean %s? If not:", nearest).conditional()
	}
	return Finding{
		Status:  Fail,
		Subject: name + " on " + c.Name,
		Detail:  fmt.Sprintf("controller %s has no user %s", c.Name, name),
		Why:     "Juju would refuse the grant, after the offer had been made.",
		Fixes:   []Fix{add.run(controllerCommand(c.Name, "add-user", name)).risking(GivesAccess)},
	}
}

// knownUsers lists those whom the offer or its model shows to exist.
func knownUsers(offer *plan.Offer) []string {
	users := slices.Collect(maps.Keys(offer.Model.Members.Value))
	users = append(users, offer.Model.Controller.User)
	if offer.Existing != nil {
		users = append(users, lists.Map(offer.Existing.Users, func(g juju.Grant) string { return g.User })...)
	}
	return lists.Set(users)
}
