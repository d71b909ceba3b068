package check

import (
	"cmp"
	"slices"

	"juju-xrel/internal/command"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/state"
	"juju-xrel/internal/terraform"
)

// TerraformUse says how a check speaks of a plan of Terraform's.
type TerraformUse struct {
	// Advice says what to change in the configuration. It is empty if the fault lies where Terraform has no say.
	Advice string
	// OnGrants says that a finding on an offer is about its grants, where the plan changes those.
	OnGrants bool
}

// forTerraform gives a finding its addresses and its advice. It stays a failure only if it is sure to
// spoil something that the plan changes.
func (in *Input) forTerraform(c Check, f Finding) Finding {
	if in.Plan.Terraform == nil || f.Status == Pass || len(f.Addresses) > 0 {
		return f
	}
	if f.Skipped {
		return in.skippedForTerraform(c, f)
	}
	resources := in.resourcesBehind(c, f)
	sure := func(r plan.Resource) bool { return !r.Probable }
	spoilt := lists.Filter(resources, func(r plan.Resource) bool { return r.Action.Changes() && sure(r) })
	mayBePlanned := c.About == OnNames && in.Plan.Terraform.MakesUnnamed
	switch {
	case f.Status == Fail && len(spoilt) > 0 && !mayBePlanned:
		resources = slices.Concat(spoilt, resources)
	case f.Status == Fail:
		f.Status = Warn
	}
	if f.Status == Warn && len(resources) > 0 && (mayBePlanned || !slices.ContainsFunc(resources, sure)) {
		f.Detail = "probably: " + f.Detail
		f.Why += " This rests on a value that the plan does not know yet."
	}
	f.Addresses = lists.Distinct(addressesOf(resources))
	f.Fixes = command.ForTerraform(f.Fixes, c.InTerraform.Advice)
	if f.Status == Unknown && c.InTerraform.Advice != "" {
		// Nothing is known to be wrong with the configuration.
		f.Fixes = f.Fixes[1:]
	}
	return f
}

// skippedForTerraform names the resources that a check could not judge.
func (in *Input) skippedForTerraform(c Check, f Finding) Finding {
	hidden := lists.Filter(in.Plan.Obstacles, func(o plan.Obstacle) bool { return in.hiddenFrom(c, o) })
	planned := true
	for _, o := range hidden {
		_, notMade := o.Reason.(plan.NotMadeYet)
		planned = planned && notMade
		f.Addresses = append(f.Addresses, addressesOf(in.Plan.Terraform.ResourcesOf(o.Offer, o.Consumer))...)
	}
	f.Addresses = lists.Distinct(f.Addresses)
	if planned {
		f.Detail = "not run in full, because it needs a charm or a model that does not exist yet"
		f.Why = "Juju gives the endpoints only of a charm that is deployed."
		f.Fixes = []Fix{command.Advise("After the apply, give the state to juju-xrel status --terraform.")}
	}
	return f
}

func addressesOf(resources []plan.Resource) []string {
	return lists.Map(resources, func(r plan.Resource) string { return r.Address })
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

func (in *Input) resourcesBehind(c Check, f Finding) []plan.Resource {
	t := in.Plan.Terraform
	var resources []plan.Resource
	for _, entry := range f.Entries {
		resources = append(resources, t.ResourcesOf(entry.Offer, entry.Consumer)...)
	}
	if len(f.Entries) > 0 {
		return resources
	}
	offers := map[*plan.Offer]bool{}
	for _, a := range f.Affected {
		switch {
		case a.Route.Consumer != nil:
			resources = append(resources, t.ResourcesOnRoute(a.Route)...)
		case f.Status == Fail && !a.Pending:
		case a.Relation != nil:
			resources = append(resources, t.ResourcesOfRelation(a.Relation)...)
		case a.Offer != nil && !offers[a.Offer]:
			offers[a.Offer] = true
			resources = append(resources, ownResources(t, a.Offer, c.InTerraform.OnGrants)...)
		}
	}
	return resources
}

// ownResources lists the resources of an offer itself.
func ownResources(t *plan.Terraform, offer *plan.Offer, grantsFirst bool) []plan.Resource {
	all := t.ResourcesOf(offer.URL, juju.ApplicationRef{})
	grants := lists.Filter(all, func(r plan.Resource) bool { return r.Kind == plan.GrantResource })
	if grantsFirst && len(grants) > 0 {
		return grants
	}
	return lists.Filter(all, func(r plan.Resource) bool { return r.Kind != plan.RelationResource })
}

// uncheckedResources says which of the things that are to exist could not be asked about, with one finding a reason.
func uncheckedResources(t *plan.Terraform) []Finding {
	if t == nil {
		return nil
	}
	var all []terraform.Unchecked
	for _, c := range t.File.Relations {
		if gap := terraform.GapOf(c); gap != (terraform.Gap{}) {
			all = append(all, terraform.Unchecked{Address: c.Address, Gap: gap})
		}
	}
	all = append(all, t.File.UncheckedOffers()...)
	var findings []Finding
	for gap, same := range lists.GroupBy(all, func(u terraform.Unchecked) terraform.Gap { return u.Gap }) {
		findings = append(findings, Finding{
			Status:    Unknown,
			Detail:    "not checked: " + gap.Why,
			Fixes:     []Fix{{Advice: gap.Advice}},
			Addresses: lists.Map(same, func(u terraform.Unchecked) string { return u.Address }),
		})
	}
	return findings
}

// madeAlready finds the offers and relations that a plan is to make, and that will be there when it tries.
func madeAlready(in *Input) []Finding {
	t := in.Plan.Terraform
	if t == nil {
		return nil
	}
	findings := lists.Map(t.File.Duplicates(), madeTwice)
	add := func(subject, what string, resources []plan.Resource, kind plan.ResourceKind) {
		makers := lists.Filter(resources, func(r plan.Resource) bool { return r.Kind == kind && r.Action.Makes() })
		if len(makers) == 0 {
			return
		}
		findings = append(findings, Finding{
			Status: Warn, Subject: subject, Addresses: addressesOf(makers),
			Detail: "the plan makes this " + what + ", which exists already",
			Why:    "Juju would refuse, or change what someone else made. Terraform would then own that, and may remove it.",
			Fixes: []Fix{command.Advise("To take it over, use an import block. " +
				"If the plan replaces it, take create_before_destroy off.")},
		})
	}
	for _, offer := range lists.Filter(in.Offers, func(offer *plan.Offer) bool { return offer.Existing != nil }) {
		add(offer.URL.String(), "offer", t.ResourcesOf(offer.URL, juju.ApplicationRef{}), plan.OfferResource)
	}
	for _, r := range lists.Filter(in.Wanted, func(r *plan.Relation) bool { return r.Existing != nil }) {
		add(r.Consumer.String(), "relation", t.ResourcesOfRelation(r), plan.RelationResource)
	}
	return findings
}

func madeTwice(d terraform.Duplicate) Finding {
	f := Finding{
		Status: Warn, Subject: d.Subject, Addresses: []string{d.Second, d.First},
		Detail: "two resources make this relation",
		Why:    "Juju refuses the second, so the apply would fail part of the way through.",
		Fixes:  []Fix{command.Advise("Keep one juju_integration. If they are two relations, name their endpoints.")},
	}
	if d.IsOffer {
		f.Detail = "two resources make this offer"
		f.Why = "Juju refuses the second, or changes the first to match. Destroying either would remove the offer."
		f.Fixes = []Fix{command.Advise("Keep one juju_offer, or give each a name of its own.")}
	}
	switch {
	case d.Sure:
		f.Status = Fail
	case !d.IsOffer:
		f.Detail = "probably: " + f.Detail
	}
	return f
}

// CoverageOf says how far the findings on a plan of Terraform's cover each of its relations.
func CoverageOf(p *plan.Plan, findings []Finding) *terraform.Coverage {
	t := p.Terraform
	lacks := map[string]string{}
	note := func(resources []plan.Resource, why string) {
		for _, r := range resources {
			lacks[r.Address] = cmp.Or(lacks[r.Address], why)
		}
	}
	for _, o := range p.Obstacles {
		why := "a check stopped before the rest could run"
		if planned, is := o.Reason.(plan.NotMadeYet); is {
			why = planned.What + " does not exist yet"
		}
		note(t.ResourcesOf(o.Offer, o.Consumer), why)
	}
	for _, r := range p.Relations() {
		for _, name := range r.PlannedApplications() {
			note(t.ResourcesOfRelation(r), "application "+name+" is not deployed yet")
		}
	}
	for _, c := range terraform.Destroyed(t.File.Relations) {
		if model := t.Before.ModelNamed(c.Before.Model.Ref); model == nil || !model.Status.Known() {
			lacks[c.Address] = cmp.Or(lacks[c.Address], "its model could not be read")
		}
	}
	for _, f := range lists.Filter(findings, func(f finding.Finding) bool { return f.Status == Unknown }) {
		for _, address := range f.Addresses {
			lacks[address] = cmp.Or(lacks[address], string(f.ID)+" could not decide")
		}
	}
	unlisted := lists.Map(t.Unlisted, func(u plan.UnlistedRemoval) string { return u.Address })
	coverage := &terraform.Coverage{File: t.File, UnlistedRemovals: len(lists.Set(unlisted))}
	for _, c := range t.File.Relations {
		coverage.Add(c, lacks[c.Address])
	}
	return coverage
}
