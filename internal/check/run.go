package check

import (
	"cmp"
	"fmt"
	"slices"

	"juju-xrel/internal/command"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/topology"
)

// Run judges a plan. It gives the findings of every check that applies, passes
// included, in the order of All and then by subject.
func Run(graph *topology.Graph, p *plan.Plan) []Finding {
	return runChecks(newInput(graph, p).usingFacts(newInput), All()...)
}

// Rejudge repeats the checks on a controller's addresses with the real consume
// details, just before they are sent.
func Rejudge(graph *topology.Graph, p *plan.Plan, saas *plan.SAAS, details topology.Advertised) []Finding {
	if topology.SameController(saas.Offer.Model, saas.Model) {
		return nil
	}
	in := &Input{
		Graph:          graph,
		Plan:           p,
		parts:          Additions,
		Offers:         []*plan.Offer{saas.Offer},
		Wanted:         saas.Relations,
		consumeDetails: &details,
	}
	return runChecks(in, lists.Filter(All(), func(c Check) bool { return c.Rejudged })...)
}

func runChecks(in *Input, checks ...Check) []Finding {
	var findings []Finding
	for _, c := range checks {
		if c.Judges&in.parts != 0 && (in.Doctor != nil || !c.InDoctor.Only) {
			findings = append(findings, in.findingsWithFacts(c)...)
		}
	}
	command.WidenTogether(findings, func(f *Finding) *[]Fix { return &f.Fixes })
	return joinCauses(findings)
}

func (in *Input) findings(c Check) []Finding {
	merged := mergeEqual(in.orSkipped(c, in.forCheck(c).runAroundUnknownOfferers(c)))
	return lists.Map(merged, func(f Finding) Finding { return in.forTerraform(c, applySharedRules(c, in, f)) })
}

// RunOnExisting judges what exists, as plan.Existing describes it. A failure is broken now, or sure to break.
func RunOnExisting(graph *topology.Graph, existing *plan.Plan, doctor Doctor, checks []Check) []Finding {
	build := func(graph *topology.Graph, existing *plan.Plan) *Input {
		in := newInput(graph, existing)
		in.Doctor = &Doctor{Unread: doctor.Unread, Extras: doctor.Extras}
		for _, pair := range doctor.UnusedRoutes {
			in.Doctor.UnusedRoutes = append(in.Doctor.UnusedRoutes, pair.In(graph))
		}
		in.Offers = lists.Filter(in.Offers, func(offer *plan.Offer) bool { return offer.Existing != nil })
		in.Wanted = lists.Filter(in.Wanted, HasOfferingSide)
		return in
	}
	return runChecks(build(graph, existing).usingFacts(build), checks...)
}

// run gives the check's own findings and, in doctor, the extras that it reports.
func (c Check) run(in *Input) []Finding {
	if in.Doctor == nil {
		return c.Run(in)
	}
	own := *in
	if c.InDoctor.EveryRelation {
		own.Wanted = in.Plan.Relations()
	}
	findings := c.Run(&own)
	var extras []Finding
	if find := in.Doctor.Extras[c.InDoctor.Reports]; find != nil {
		extras = find(in)
	}
	if len(extras) > 0 {
		// A pass that speaks for everything is no longer true.
		findings = slices.DeleteFunc(findings, func(f Finding) bool {
			return len(f.Affected) == 0 && (f.Status == Pass || f.Skipped)
		})
	}
	return append(findings, extras...)
}

// mergeEqual makes one finding of those that say the same, and sorts the result.
func mergeEqual(findings []Finding) []Finding {
	var merged []Finding
	for _, equal := range lists.GroupBy(findings, Finding.Words) {
		f := equal[0]
		f.Fixes = command.Joined(lists.Map(equal, func(f Finding) []Fix { return f.Fixes }))
		f.Affected = lists.FlatMap(equal, func(f Finding) []finding.Affected { return f.Affected })
		f.Entries = lists.FlatMap(equal, func(f Finding) []finding.RequestEntry { return f.Entries })
		f.Addresses = lists.FlatMap(equal, func(f Finding) []string { return f.Addresses })
		merged = append(merged, f)
	}
	lists.Sort(merged, func(a, b Finding) int {
		return cmp.Or(
			cmp.Compare(a.Subject, b.Subject),
			cmp.Compare(a.Detail, b.Detail),
			cmp.Compare(b.Status, a.Status),
		)
	})
	return merged
}

// applySharedRules applies two rules to every check. A failure that bears on no step is a warning.
// A finding is ignored only if everything that it affects ignores the check.
func applySharedRules(c Check, in *Input, f Finding) Finding {
	f.ID, f.Found, f.Fixes = c.ID, f.Status, command.Under(in.Plan.Request.Flags, f.Fixes)
	takesFacts := in.Plan.Goal == plan.Create || in.Plan.Goal == plan.Prune
	f.OnRoute, f.MayUseFacts = c.About == OnRoutes, c.MayUseFacts && takesFacts
	if c.Mandatory || f.Unconditional && f.Status == Fail {
		return f.Printable()
	}
	affected := f.Affected
	if f.Status == Fail {
		broken := lists.Filter(affected, in.failsFor)
		if len(broken) == 0 {
			f.Status = Warn
		} else {
			affected = broken
		}
	}
	if len(affected) == 0 && in.Doctor != nil {
		// It is about a controller that has no relation, and only the run as a whole can ignore it.
		affected = []finding.Affected{{}}
	}
	heeded := slices.ContainsFunc(affected, func(a finding.Affected) bool { return !in.ignores(a, c.ID) })
	f.Ignored = (f.Status == Fail || f.Status == Warn) && len(affected) > 0 && !heeded
	return f.Printable()
}

// failsFor reports whether a fault counts as a failure for something that it affects.
func (in *Input) failsFor(a finding.Affected) bool {
	return a.Pending || in.Doctor != nil && a.Offer != nil
}

func (in *Input) ignores(a finding.Affected, id finding.ID) bool {
	switch {
	case a.Relation != nil:
		return a.Relation.Ignores(id)
	case a.Offer != nil:
		return a.Offer.Ignores(id)
	}
	return slices.Contains(in.Plan.Request.Ignore, id)
}

func ofUnknownOfferer(offer *plan.Offer) bool { return offer.Model.KnownOnlyFromSAAS() }

// runAroundUnknownOfferers runs a check, and says so where it needs a controller that the store lacks.
func (in *Input) runAroundUnknownOfferers(c Check) []Finding {
	unknown := lists.Filter(in.Plan.Offers, ofUnknownOfferer)
	if len(unknown) == 0 {
		return c.run(in)
	}
	if c.Needs == ConsumingSideOnly {
		return lists.Map(c.run(in), func(f Finding) Finding {
			// No grant would help, since there is no user to give it to.
			if f.Cause == finding.LackOfAccess && f.Denial.User == "" {
				return unknownOfferer(unknown).Affects(f.Affected)
			}
			return f
		})
	}
	known := *in
	known.Offers = slices.DeleteFunc(slices.Clone(in.Offers), ofUnknownOfferer)
	known.Wanted = lists.Filter(in.Wanted, func(r *plan.Relation) bool { return !ofUnknownOfferer(r.Offer) })
	findings := lists.Filter(c.run(&known), func(f Finding) bool { return f.Status != Pass })
	if c.Needs == BothSidesToPass {
		findings = lists.Filter(c.run(in), func(f Finding) bool { return f.Status == Fail })
	}
	return append(findings, unknownOfferer(unknown))
}

func unknownOfferer(offers []*plan.Offer) Finding {
	names := prose.ListOf(offers, func(offer *plan.Offer) string { return offer.URL.Model.Controller })
	return Finding{
		Status:  Unknown,
		Subject: names,
		Detail:  fmt.Sprintf("the offering side was not checked: your Juju client has no controller %s", names),
		Why:     "The SAAS exists, so the relation needs nothing from there. A fault there would show only afterwards.",
		Fixes:   []Fix{command.Advise("To have it checked, ask its team for a login, and add it with juju register.")},
		Cause:   finding.CauseOf("unknown-offerer"),
	}
}
