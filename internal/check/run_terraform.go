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
	changing := lists.Filter(resources, func(r plan.Resource) bool { return r.Action.Changes() && sure(r) })
	mayBePlanned := c.About == OnNames && in.Plan.Terraform.MakesUnnamed
	advice := c.InTerraform.Advice
	if o, found := in.unreadBehind(f); found {
		advice = "" // no configuration mends that
		if in.hindersOnlyChecks(o) {
			f.Status, f.Why = Unknown, "That does not hinder Terraform, but most checks cannot run without it."
			if state.KindOf(o.Err()) == state.PermissionDenied {
				f.Fixes = []Fix{command.Advise("Run this as an admin of that model: even a superuser needs a grant on it.")}
			}
		}
	}
	switch {
	case f.Status == Fail && len(changing) > 0 && !mayBePlanned:
		resources = slices.Concat(changing, resources)
	case f.Status == Fail:
		f.Status = Warn
	}
	if f.Status == Warn && len(resources) > 0 && (mayBePlanned || !slices.ContainsFunc(resources, sure)) {
		f.Detail = "probably: " + f.Detail
		f.Why += " This rests on a value that the plan does not know yet."
	}
	f.Addresses = lists.Distinct(addressesOf(resources))
	f.Fixes = command.ForTerraform(f.Fixes, advice)
	if f.Status == Unknown && advice != "" {
		// Nothing is known to be wrong with the configuration.
		f.Fixes = f.Fixes[1:]
	}
	return f
}

// unreadBehind gives the obstacle of a finding on something that could not be read.
func (in *Input) unreadBehind(f Finding) (plan.Obstacle, bool) {
	for _, o := range in.Plan.Obstacles {
		if o.Err() != nil && slices.Contains(f.Entries, finding.RequestEntry{Offer: o.Offer, Consumer: o.Consumer}) {
			return o, true
		}
	}
	return plan.Obstacle{}, false
}

// hindersOnlyChecks holds for what a snapshot lacks, and for what Juju hides from a superuser, who may change it.
func (in *Input) hindersOnlyChecks(o plan.Obstacle) bool {
	kind := state.KindOf(o.Err())
	return kind == state.NotInSnapshot || kind == state.PermissionDenied && in.Controller(o.Model().Controller).Superuser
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
			resources = append(resources, ownResources(t, a.Offer.URL, c.InTerraform.OnGrants)...)
		}
	}
	return resources
}

// ownResources lists the resources of an offer itself.
func ownResources(t *plan.Terraform, offer juju.OfferURL, grantsFirst bool) []plan.Resource {
	all := t.ResourcesOf(offer, juju.ApplicationRef{})
	grants := lists.Filter(all, func(r plan.Resource) bool { return r.Kind == plan.GrantResource })
	if grantsFirst && len(grants) > 0 {
		return grants
	}
	return lists.Filter(all, func(r plan.Resource) bool { return r.Kind != plan.RelationResource })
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
	unchecked := lists.Map(t.File.UncheckedOffers(), func(u terraform.Unchecked) string { return u.Address })
	for _, o := range p.Obstacles {
		if o.Err() != nil && !o.OfConsumer() {
			unchecked = append(unchecked, addressesOf(ownResources(t, o.Offer, false))...)
		}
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
	coverage.UncheckedOffers = len(lists.Set(unchecked))
	for _, c := range t.File.Relations {
		coverage.Add(c, lacks[c.Address])
	}
	return coverage
}
