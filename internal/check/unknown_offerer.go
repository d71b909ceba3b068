package check

import (
	"fmt"
	"slices"

	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
)

// consumingSideSuffices are the checks that can judge a relation whose offering controller the store lacks.
var consumingSideSuffices = []ID{
	targetID, "endpoint-match", "offer-conflict", "saas-conflict", "access", "endpoint-limit",
	"relation-health", "workload-status", "removal-impact",
}

func ofUnknownOfferer(offer *plan.Offer) bool { return offer.Model.Controller.NotInStore }

// runAroundUnknownOfferers runs a check, and says so where it needs a controller that the store lacks.
func (in *Input) runAroundUnknownOfferers(c Check) []Finding {
	unknown := lists.Filter(in.Plan.Offers, ofUnknownOfferer)
	if len(unknown) == 0 {
		return c.Run(in)
	}
	if slices.Contains(consumingSideSuffices, c.ID) {
		return lists.Map(c.Run(in), func(f Finding) Finding {
			// No grant would help, since there is no user to give it to.
			if f.Cause == lackOfAccess && f.denial.user == "" {
				return unknownOfferer(unknown).affects(f.Affected...)
			}
			return f
		})
	}
	known := *in
	known.offers = slices.DeleteFunc(slices.Clone(in.offers), ofUnknownOfferer)
	known.wanted = lists.Filter(in.wanted, func(r *plan.Relation) bool { return !ofUnknownOfferer(r.Offer) })
	findings := lists.Filter(c.Run(&known), func(f Finding) bool { return f.Status != Pass })
	if c.ID == "model-ready" {
		// A block or a migration in the consuming model stops the change all the same.
		findings = lists.Filter(c.Run(in), func(f Finding) bool { return f.Status == Fail })
	}
	return append(findings, unknownOfferer(unknown))
}

func unknownOfferer(offers []*plan.Offer) Finding {
	names := listOf(offers, func(offer *plan.Offer) string { return offer.URL.Model.Controller })
	return Finding{
		Status:  Unknown,
		Subject: names,
		Detail:  fmt.Sprintf("the offering side was not checked: your Juju client has no controller %s", names),
		Why:     "The SAAS exists, so the relation needs nothing from there. A fault there would show only afterwards.",
		Fixes:   []Fix{advise("To have it checked, ask its team for a login, and add it with juju register.")},
		Cause:   causeOf("unknown-offerer"),
	}
}
