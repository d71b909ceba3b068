package check

import (
	"fmt"
	"slices"

	"juju-xrel/internal/check/rights"
	"juju-xrel/internal/command"
	"juju-xrel/internal/diagnose/renewal"
	"juju-xrel/internal/diagnose/unread"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/state"
	"juju-xrel/internal/terraform"
	"juju-xrel/internal/topology"
)

var accessCheck = Check{
	ID:            "access",
	Question:      "Do you, and the user who consumes, hold the rights that are needed?",
	Judges:        Additions | Removals | Suspensions | Resumptions,
	Endpoints:     NoEndpoint,
	AdditionReads: state.KindUsers | state.KindAddresses,
	Needs:         ConsumingSideOnly,
	Run:           checkAccess,
	InTerraform: TerraformUse{
		Advice: "Name the consuming user in the offer's juju_access_offer or juju_jaas_access_offer. Declare a " +
			"missing user with juju_user, and the provider's own rights with juju_access_model.",
		OnGrants: true,
	},
}

func checkAccess(in *Input) []Finding {
	switch {
	case in.suspendsOrResumes():
		return checkSuspensionAccess(in)
	case in.Plan.Goal == plan.Repair:
		return repairAccess(in.Plan)
	case len(in.Plan.Offers)+len(in.Wanted) == 0:
		return nil
	}
	var findings []Finding
	for _, offer := range in.Plan.Offers {
		findings = append(findings, in.ofOperator(rights.MayChangeOffer(offer))...)
		findings = append(findings, in.ofOperator(rights.MayGrant(offer))...)
		findings = append(findings, rights.GranteesExist(offer)...)
		findings = append(findings, rights.MayRevoke(offer)...)
		findings = append(findings, rights.RevokedUsersExist(offer)...)
	}
	pending := lists.Filter(slices.Concat(in.Wanted, in.Leaving), (*plan.Relation).Pending)
	for model, relations := range lists.GroupBy(pending, plan.ConsumingModel) {
		findings = append(findings, in.ofOperator(rights.MayChangeRelations(model, relations))...)
	}
	for saas, relations := range lists.GroupBy(in.Wanted, plan.SAASOf) {
		findings = append(findings, consumerAccess(in, saas, relations)...)
	}
	// Under a manifest the other consumers are drift, and repair -f would give them no access.
	if in.Doctor != nil && !in.Plan.Request.Flags.Given() {
		findings = append(findings, lists.FlatMap(in.Offers, connectedUsers)...)
	}
	return in.orPass(findings, "you have the access that each step needs, and no consuming user has lost theirs")
}

func consumerAccess(in *Input, saas *plan.SAAS, relations []*plan.Relation) []Finding {
	var findings []Finding
	if saas.Step.Pending() {
		findings = in.ofOperator(rights.MayConsume(saas.Offer, saas.ConsumeAs))
	}
	if saas.Existing != nil {
		findings = append(findings, mayGoOnConsuming(in, saas)...)
	}
	return finding.EachAffects(findings, finding.Affecting(relations...))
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
	connections := lists.Filter(in.presentConnections(saas), topology.NamesUser)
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
	return finding.EachAffects(renewalOf(offer).JudgeAll(others, topology.RenewalSigns{}), finding.AffectingOffer(offer))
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
		Origin:  finding.CauseOf("unnamed-user", model.Ref.String(), reason),
		Fixes:   []Fix{command.Remark("Nothing to do if that user still has access. If not, the SAAS goes to error.")},
	}
}

func refusedSAAS(saas *plan.SAAS, users []string) Finding {
	offer := saas.Offer
	f := renewal.Refusal(offer.URL, renewal.RegrantFix(offer.URL, users, offer.Model.Controller.User))
	f.Status, f.Subject = Fail, finding.SAASSubject(saas.Model, saas.Name)
	f.Detail = fmt.Sprintf("%s refuses the user who consumed %s: %s",
		offer.URL.Model.Controller, offer.URL, saas.Existing.Message)
	if len(plan.PendingGrants(offer)) > 0 {
		f.Status = Warn
		f.Why += " The plan's grants may put that right."
	}
	return f
}

func repairAccess(p *plan.Plan) []Finding {
	findings := lists.FlatMap(stepUses(p), mayWriteTo)
	for _, offer := range p.Offers {
		findings = slices.Concat(findings, rights.MayGrant(offer), rights.GranteesExist(offer))
	}
	for _, user := range p.ConsumingUsers() {
		found := rights.MayConsume(user.Offer, user.Name)
		findings = append(findings, finding.EachAffects(found, finding.AffectingOfferStep(user.Offer))...)
	}
	return findings
}

func mayWriteTo(use modelUse) []Finding {
	return finding.EachAffects(rights.MayChangeRelations(use.model, nil), use.affected)
}

func checkSuspensionAccess(in *Input) []Finding {
	findings := lists.FlatMap(stepUses(in.Plan), mayWriteTo)
	for _, user := range in.Plan.ResumedUsers() {
		// That a relation is suspended does not show here that its user has lost access.
		signs := topology.RenewalSigns{Granting: plan.PendingGrants(user.Offer)}
		if f, found := renewalOf(user.Offer).Judge(user.Name, signs); found {
			findings = append(findings, f.Affects(finding.AffectingOfferStep(user.Offer)))
		}
	}
	return in.orPass(findings, "no step needs access that the user lacks")
}

// presentConnections includes those that a plan of Terraform's removes, since their SAAS stays and keeps its user.
func (in *Input) presentConnections(saas *plan.SAAS) []state.Connection {
	if t := in.Plan.Terraform; t != nil {
		consuming, offering := t.Before.ModelNamed(saas.Model.Ref), t.Before.ModelNamed(saas.Offer.Model.Ref)
		if consuming != nil && offering != nil {
			return t.Before.Consumption(consuming, offering, saas.Offer.URL).Connections()
		}
	}
	return in.consumption(saas).Connections()
}

// ofOperator is for findings on the operator's own rights, which decide nothing if Terraform logs in as someone else.
func (in *Input) ofOperator(findings []Finding) []Finding {
	namesUser := func(p terraform.Provider) bool { return p.OwnUser }
	if in.Plan.Terraform == nil || !slices.ContainsFunc(in.Plan.Terraform.File.Providers, namesUser) {
		return findings
	}
	return lists.Map(findings, func(f Finding) Finding {
		if f.Status == Fail {
			f.Status = Warn
		}
		f.Why += " The provider's block names a user, who may have other rights."
		return f
	})
}
