package check

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"juju-xrel/internal/command"
	"juju-xrel/internal/diagnose/renewal"
	"juju-xrel/internal/diagnose/unread"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

func accessCheck() Check {
	return Check{
		ID:               "access",
		Question:         "Do you, and the user who consumes, hold the rights that are needed?",
		Judges:           Additions | Removals | Suspensions | Resumptions,
		WithoutEndpoints: true,
		AdditionReads:    state.KindUsers | state.KindAddresses,
		Needs:            ConsumingSideOnly,
		Run:              checkAccess,
		InTerraform: TerraformUse{
			Advice: "Name the consuming user in the offer's juju_access_offer or juju_jaas_access_offer. Declare a " +
				"missing user with juju_user, and the provider's own rights with juju_access_model.",
			OnGrants: true,
		},
	}
}

func checkAccess(in *Input) []Finding {
	switch {
	case in.parts&(Suspensions|Resumptions) != 0:
		return checkSuspensionAccess(in)
	case in.Plan.Goal == plan.Repair:
		return repairAccess(in.Plan)
	case len(in.Plan.Offers)+len(in.Wanted) == 0:
		return nil
	}
	var findings []Finding
	for _, offer := range in.Plan.Offers {
		findings = append(findings, in.ofOperator(mayChangeOffer(offer))...)
		findings = append(findings, in.ofOperator(mayGrant(offer))...)
		findings = append(findings, granteesExist(offer)...)
		findings = append(findings, mayRevoke(offer)...)
		findings = append(findings, revokedUsersExist(offer)...)
	}
	pending := lists.Filter(slices.Concat(in.Wanted, in.Leaving), (*plan.Relation).Pending)
	for model, relations := range lists.GroupBy(pending, plan.ConsumingModel) {
		findings = append(findings, in.ofOperator(mayChangeRelations(model, relations))...)
	}
	for saas, relations := range lists.GroupBy(in.Wanted, plan.SAASOf) {
		findings = append(findings, consumerAccess(in, saas, relations)...)
	}
	if in.Doctor != nil {
		findings = append(findings, lists.FlatMap(in.Offers, connectedUsers)...)
	}
	return in.orPass(findings, "you have the access that each step needs, and no consuming user has lost theirs")
}

const superuserNeedsGrant = "For this, even a superuser needs a grant on the model."

func modelAccessCause(model juju.ModelRef, level juju.ModelAccess) finding.Cause {
	return finding.CauseOf("model-access", model.String(), level.String())
}

func mayChangeOffer(offer *plan.Offer) []Finding {
	model := offer.Model
	if !offer.Step.Pending() || model.Administers(model.Controller.User) {
		return nil
	}
	const why = "Only an admin of a model may make, change or remove its offers."
	return []Finding{lacksModelAccess(model, model.Access, juju.ModelAdmin, why).Affects(finding.AffectingOffer(offer, true))}
}

func mayChangeRelations(model *topology.Model, relations []*plan.Relation) []Finding {
	const why = "Changing a model's SAASes and relations needs write access to it."
	c := model.Controller
	var f Finding
	switch held := model.OperatorAccess(); {
	case held.Value >= juju.ModelWrite:
		return nil
	case !c.Superuser:
		f = lacksModelAccess(model, held.Value, juju.ModelWrite, why)
	case held.Known():
		f = lacksModelAccess(model, held.Value, juju.ModelWrite, why+" "+superuserNeedsGrant)
	default:
		f = Finding{
			Status:  Unknown,
			Subject: model.Ref.String(),
			Detail:  fmt.Sprintf("cannot tell whether %s has been granted write access to %s", c.User, model.Ref),
			Why:     why + " " + superuserNeedsGrant,
			Fixes:   []Fix{command.GrantSelfFix(c, model.Ref, juju.ModelWrite).AsConditional()},
		}
	}
	return []Finding{f.Affects(finding.Affecting(relations...)...)}
}

func lacksModelAccess(model *topology.Model, held, needed juju.ModelAccess, why string) Finding {
	c := model.Controller
	f := Finding{
		Status:  Fail,
		Subject: model.Ref.String(),
		Detail:  fmt.Sprintf("%s has %s access to %s, and needs %s", c.User, held, model.Ref, needed),
		Why:     why,
		Fixes:   []Fix{command.GrantSelfFix(c, model.Ref, needed)},
		Cause:   modelAccessCause(model.Ref, needed),
	}
	switch {
	case !model.Listed && !c.Models.Known():
		what := fmt.Sprintf("whether %s has %s access to %s", c.User, needed, model.Ref)
		f.Status, f.Detail = Unknown, unread.Clause(what, c.Models.Err())
	case held == juju.ModelNone:
		f.Detail = fmt.Sprintf("%s has no access to %s, and needs %s", c.User, model.Ref, needed)
	}
	return f
}

func mayGrant(offer *plan.Offer) []Finding {
	c, grants := offer.Model.Controller, plan.PendingGrants(offer)
	allowed := offer.Model.MayGrant(offer.Existing)
	if len(grants) == 0 || allowed.Value {
		return nil
	}
	grantees := prose.ListOf(grants, func(g juju.Grant) string { return g.User })
	commands := lists.Map(grants, func(g juju.Grant) command.Line {
		if juju.SameUser(g.User, c.User) && !allowed.Known() {
			// No lower level can be seen, so the next run would be refused in the same way.
			g.Access = juju.OfferAdmin
		}
		return command.GrantOffer(offer.URL, g.User, g.Access)
	})
	f := Finding{
		Status:  Fail,
		Subject: offer.URL.String(),
		Detail: fmt.Sprintf("%s is not an admin of offer %s, and the plan grants access to %s",
			c.User, offer.URL.Name, grantees),
		Why:      "Only an offer's admin may grant access to it, or see who has it already.",
		Affected: []finding.Affected{finding.AffectingOffer(offer, true)},
	}
	fix := command.Advise("Leave the grants out, or ask an admin of the offer to run:")
	if !allowed.Known() {
		f.Status = Warn
		f.Detail = fmt.Sprintf("%s is an admin of the model but perhaps not of offer %s, "+
			"and the plan grants access to %s",
			c.User, offer.URL.Name, grantees)
		f.Why = `This release lets only an admin of the offer itself grant, and answers "permission denied" to others.`
		fix = command.Advise("If it is refused, ask an admin of the offer to run:")
	}
	f.Fixes = []Fix{fix.Run(commands...).Risking(command.GivesAccess)}
	return []Finding{f}
}

func granteesExist(offer *plan.Offer) []Finding {
	var findings []Finding
	for _, grant := range plan.PendingGrants(offer) {
		if f, found := granteeExists(offer, grant); found {
			findings = append(findings, f.Affects(finding.AffectingOffer(offer, true)))
		}
	}
	return findings
}

func granteeExists(offer *plan.Offer, grant juju.Grant) (Finding, bool) {
	c, name := offer.Model.Controller, grant.User
	user, known := c.Users[name], knownUsers(offer)
	f := Finding{Subject: name + " on " + c.Name}
	switch {
	case c.JAAS && !juju.IsExternalUser(name):
		return withoutDomain(offer, grant), true
	case juju.IsExternalUser(name):
		// An identity provider knows them. A controller accepts any such name.
		return Finding{}, false
	case c.AccountOf(name) == topology.AccountMissing:
		return noSuchUser(offer, name), true
	case c.AccountOf(name) == topology.AccountDisabled:
		f = renewal.DisabledUser(c, name)
		f.Status = Warn
		consumes := slices.ContainsFunc(offer.SAAS, func(s *plan.SAAS) bool { return juju.SameUser(s.ConsumeAs, name) })
		// For a user who consumes, the rule on renewal fails.
		return f, !consumes
	case user.Known() || slices.ContainsFunc(known, func(other string) bool { return juju.SameUser(other, name) }):
		return Finding{}, false
	case c.Superuser:
		f.Detail = unread.Clause(fmt.Sprintf("whether %s has a user %s", c.Name, name), user.Err())
		f.Fixes = []Fix{command.RetryFix()}
	default:
		f.Detail = fmt.Sprintf("cannot tell whether %s has a user %s: only a superuser may look up other users",
			c.Name, name)
		f.Fixes = []Fix{command.Advise("A superuser can check with:").Run(command.OnController(c.Name, "show-user", name))}
	}
	f.Why = "If the name is mistyped, the grant will be refused."
	return f, true
}

// withoutDomain is for a grantee on JAAS, which has no local users.
func withoutDomain(offer *plan.Offer, grant juju.Grant) Finding {
	c, name := offer.Model.Controller, strings.TrimPrefix(strings.TrimPrefix(grant.User, "group-"), "role-")
	permit := func(kind, members string) Fix {
		fix := command.Advise("For a %s, leave the grant out, and run with the jaas plugin once the offer exists:", kind)
		who := kind + "-" + name + "#" + members
		return fix.OnJAAS(c.Name, "add-permission", who, grant.Access.JAASRelation(), offer.URL.JAASTag())
	}
	return Finding{
		Status:  Fail,
		Subject: grant.User + " on " + c.Name,
		Detail:  fmt.Sprintf("%s has no domain, and JAAS takes no such user", grant.User),
		Why:     "JAAS would refuse the grant, after the offer had been made.",
		Fixes: []Fix{
			command.Advise("For a user, write %s@DOMAIN. For a service account, write %[1]s@serviceaccount.", grant.User),
			permit("group", "member").Risking(command.GivesAccess),
			permit("role", "assignee").Risking(command.GivesAccess),
		},
	}
}

func noSuchUser(offer *plan.Offer, name string) Finding {
	c := offer.Model.Controller
	var add Fix
	if nearest, found := prose.Nearest(name, knownUsers(offer)); found {
		add = command.Advise("Did you mean %s? If not:", nearest).AsConditional()
	}
	return Finding{
		Status:  Fail,
		Subject: name + " on " + c.Name,
		Detail:  fmt.Sprintf("controller %s has no user %s", c.Name, name),
		Why:     "Juju would refuse the grant, after the offer had been made.",
		Fixes:   []Fix{add.Run(command.OnController(c.Name, "add-user", name)).Risking(command.GivesAccess)},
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

func consumerAccess(in *Input, saas *plan.SAAS, relations []*plan.Relation) []Finding {
	var findings []Finding
	if saas.Step.Pending() {
		findings = in.ofOperator(mayConsume(saas.Offer, saas.ConsumeAs))
	}
	if saas.Existing != nil {
		findings = append(findings, mayGoOnConsuming(in, saas)...)
	}
	return lists.Map(findings, func(f Finding) Finding { return f.Affects(finding.Affecting(relations...)...) })
}

// mayConsume judges a consume that is to be sent.
func mayConsume(offer *plan.Offer, consumeAs string) []Finding {
	c := offer.Model.Controller
	user := cmp.Or(consumeAs, c.User)
	if !juju.SameUser(user, c.User) {
		return mayConsumeAs(c, user)
	}
	// Whoever makes an offer is its admin. An admin of the model is granted consume along with the consume.
	if offer.Existing == nil || offer.Model.Administers(user) {
		return nil
	}
	// Being handed the consume details is proof, even of a right held through a JAAS group.
	details, access := offer.Model.Details[offer.URL.Name], offer.Model.AccessTo(offer.Existing, user)
	granted := access.HoldsConsume() || topology.LetConsume(plan.PendingGrants(offer), user)
	if access.HandedDetails || granted && !details.Denied() {
		return nil
	}
	const why = "The offering controller hands over an offer only to a user with consume access."
	withheld := details.Denied() || state.KindOf(details.Err()) == state.NotFound
	if access.MayHoldUnlisted != "" && !withheld {
		what := fmt.Sprintf("whether %s may consume offer %s", user, offer.URL.Name)
		return []Finding{unread.Failed(offer.URL.String(), what, details.Err(), why)}
	}
	return []Finding{{
		Status:  Fail,
		Subject: offer.URL.String(),
		Detail:  fmt.Sprintf("%s can see offer %s but may not consume it", user, offer.URL.Name),
		Why:     why,
		Fixes:   []Fix{command.GrantOfferFix(offer.URL, user, juju.OfferConsume)},
	}}
}

// mayConsumeAs need not look for a grant: the plan gives one to a user that it consumes as.
func mayConsumeAs(c *topology.Controller, user string) []Finding {
	switch {
	case !c.Superuser:
		return []Finding{{
			Status:  Fail,
			Subject: c.Name,
			Detail: fmt.Sprintf("%s is not a superuser of %s, and the request consumes as another user",
				c.User, c.Name),
			Why:   "Only a superuser may consume an offer in someone else's name.",
			Fixes: []Fix{command.Advise("Leave consume-as out to consume as %s.", c.User), command.GrantSuperuserFix(c)},
		}}
	case c.AccountOf(user) == topology.AccountDisabled:
		return []Finding{renewal.DisabledUser(c, user)}
	}
	return nil
}

func renewalOf(offer *plan.Offer) renewal.Offer {
	return renewal.Offer{Model: offer.Model, URL: offer.URL}
}

// mayGoOnConsuming judges the user behind a SAAS that exists.
func mayGoOnConsuming(in *Input, saas *plan.SAAS) []Finding {
	offer := saas.Offer
	if offer.Existing == nil {
		return nil
	}
	connections := lists.Filter(in.consumption(saas).Connections(), topology.NamesUser)
	refused := saas.Existing.Fault == state.SAASRefused
	signs := topology.RenewalSigns{Refused: refused, Granting: plan.PendingGrants(offer)}
	judged := renewal.Offer{Model: offer.Model, URL: offer.URL, Links: in.consumption(saas).Links}
	findings := judged.JudgeAll(connections, signs)
	switch {
	case refused && !slices.ContainsFunc(findings, func(f Finding) bool { return f.Status == Fail }):
		return []Finding{refusedSAAS(saas, lists.Map(connections, topology.ConnectionUser))}
	case len(connections) == 0:
		f := unnamedUser(saas)
		// A SAAS that cannot reach the offer has had no chance to make a connection.
		if saas.Existing.Fault == state.SAASNoPath && f.Cause == "" {
			f.Cause = finding.NoPathCause(saas.Model.Controller.Name, offer.Model.Controller.Name)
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
		return !planned[c.Model] && topology.NamesUser(c)
	})
	return lists.Map(renewalOf(offer).JudgeAll(others, topology.RenewalSigns{}), func(f Finding) Finding {
		return f.Affects(finding.AffectingOffer(offer, false))
	})
}

// unnamedUser is for a SAAS without a listed connection, which alone names the user behind it.
func unnamedUser(saas *plan.SAAS) Finding {
	offer := saas.Offer
	model, connections := offer.Model, offer.Existing.Connections
	if !model.Administers(model.Controller.User) {
		return unread.Model(model, "who consumed its offers", nil, juju.ModelAdmin, renewal.Rule)
	}
	reason := "Juju names the user only in a connection, and the offer has none from that model"
	if slices.ContainsFunc(connections.Value, func(c state.Connection) bool { return !topology.NamesUser(c) }) {
		reason = "the snapshot of an offer names no user"
	} else if !connections.Complete() {
		reason = connections.Why()
	}
	return Finding{
		Status:  Unknown,
		Subject: offer.URL.String(),
		Detail:  fmt.Sprintf("cannot tell who consumed offer %s in %s: %s", offer.URL.Name, saas.Model.Ref, reason),
		Why:     renewal.Rule,
		Fixes:   []Fix{command.Advise("Nothing to do if that user still has access. If not, the SAAS goes to error.")},
	}
}

func refusedSAAS(saas *plan.SAAS, users []string) Finding {
	offer := saas.Offer
	f := Finding{
		Status:  Fail,
		Subject: finding.SAASSubject(saas.Model, saas.Name),
		Detail: fmt.Sprintf("%s refuses the user who consumed %s: %s",
			offer.URL.Model.Controller, offer.URL, saas.Existing.Message),
		Why:   renewal.LostAccess,
		Fixes: []Fix{renewal.RegrantFix(offer.URL, users, offer.Model.Controller.User)},
		Cause: renewal.Cause(offer.URL),
	}
	if len(plan.PendingGrants(offer)) > 0 {
		f.Status = Warn
		f.Why += " The plan's grants may put that right."
	}
	return f
}

func repairAccess(p *plan.Plan) []Finding {
	findings := lists.FlatMap(stepUses(p), mayWriteTo)
	for _, offer := range p.Offers {
		findings = slices.Concat(findings, mayGrant(offer), granteesExist(offer))
	}
	for _, user := range p.ConsumingUsers() {
		for _, f := range mayConsume(user.Offer, user.Name) {
			findings = append(findings, f.Affects(finding.AffectingOffer(user.Offer, true)))
		}
	}
	return findings
}

// mayRevoke judges the operator's own right to send an offer's revocations.
func mayRevoke(offer *plan.Offer) []Finding {
	c := offer.Model.Controller
	if len(plan.PendingRevokes(offer)) == 0 || offer.Model.MayRevoke(offer.Existing) {
		return nil
	}
	grant := command.GrantOffer(offer.URL, c.User, juju.OfferAdmin)
	return []Finding{{
		Status:  Fail,
		Subject: offer.URL.String(),
		Detail:  fmt.Sprintf("%s is not an admin of offer %s", c.User, offer.URL.Name),
		Why:     "Only an offer's admin may revoke access to it, or see who has it.",
		Fixes: []Fix{command.Advise("Ask an admin of the offer to do this, or to run:").
			Run(grant).Risking(command.GivesAccess)},
		Affected: []finding.Affected{finding.AffectingOffer(offer, true)},
	}}
}

// revokedUsersExist keeps a mistyped name from passing for a user who has no access.
func revokedUsersExist(offer *plan.Offer) []Finding {
	c := offer.Model.Controller
	var findings []Finding
	for _, s := range offer.Revokes {
		record, external := c.Users[s.User], juju.IsExternalUser(s.User)
		status, detail := Warn, fmt.Sprintf("%s holds no grant on offer %s", s.User, offer.URL.Name)
		switch {
		case s.Had != juju.OfferNone, juju.SameUser(s.User, juju.Everyone):
			continue
		case c.AccountOf(s.User) == topology.AccountMissing, c.JAAS && !external:
			status, detail = Fail, fmt.Sprintf("controller %s has no user %s", c.Name, s.User)
		case s.Pending(), !external && record.Known():
			continue
		}
		findings = append(findings, Finding{
			Status:   status,
			Subject:  s.User + " on " + c.Name,
			Detail:   detail,
			Why:      "If the name is mistyped, the user who was meant keeps their access.",
			Fixes:    []Fix{checkNameFix(offer, s.User)},
			Affected: []finding.Affected{finding.AffectingOffer(offer, true)},
		})
	}
	return findings
}

func checkNameFix(offer *plan.Offer, user string) Fix {
	others := lists.Filter(knownUsers(offer), func(other string) bool { return !juju.SameUser(other, user) })
	if nearest, found := prose.Nearest(user, others); found {
		return command.Advise("Did you mean %s?", nearest)
	}
	grants := lists.Map(offer.Existing.Users, func(g juju.Grant) string { return g.User + "=" + g.Access.String() })
	return command.Advise("Check the name. The offer lists these grants: %s.", prose.List(grants))
}

func mayWriteTo(use modelUse) []Finding {
	return lists.Map(mayChangeRelations(use.model, nil), func(f Finding) Finding { return f.Affects(use.affected...) })
}

func checkSuspensionAccess(in *Input) []Finding {
	findings := lists.FlatMap(stepUses(in.Plan), mayWriteTo)
	for _, user := range in.Plan.ResumedUsers() {
		// That a relation is suspended does not show here that its user has lost access.
		signs := topology.RenewalSigns{Granting: plan.PendingGrants(user.Offer)}
		if f, found := renewalOf(user.Offer).Judge(user.Name, signs); found {
			findings = append(findings, f.Affects(finding.AffectingOffer(user.Offer, true)))
		}
	}
	return in.orPass(findings, "no step needs access that the user lacks")
}
