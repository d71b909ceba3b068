package check

import (
	"fmt"
	"slices"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/topology"
)

// release is a controller with the Juju that serves one of its models.
type release struct {
	controller string
	version    juju.Version
	jaas       bool
}

func releaseOf(model *topology.Model) release {
	if model.Controller.JAAS {
		return release{"the controller of " + model.Ref.String(), model.Release(), true}
	}
	return release{model.Controller.Name, model.Release(), false}
}

func (r release) upgrade() []string {
	if r.jaas {
		return []string{advice("Ask the operators of JAAS to upgrade it to the latest patch release.")}
	}
	return withheld("Upgrade to the latest patch release:", onController(r.controller, "upgrade-controller"))
}

func versionSkew(j *judge) {
	for _, offer := range j.plan.Offers {
		j.untried(releaseOf(offer.Model), onStep(offer, offer.Step))
	}
	for pair, relations := range lists.GroupBy(j.relations, func(r *plan.Relation) [2]release { return [2]release{releaseOf(r.Offer.Model), releaseOf(r.Model)} }) {
		j.untried(pair[0], on(relations...)...)
		j.untried(pair[1], on(relations...)...)
		for _, f := range skew(pair[0], pair[1]) {
			j.report(f, on(relations...)...)
		}
	}
	// JAAS tells the release only of a model that it lists.
	j.unsure = slices.ContainsFunc(j.relations, func(r *plan.Relation) bool { return r.Offer.Model.Controller.JAAS && !r.Offer.Model.Listed })
	j.otherwisePass(len(j.relations) > 0, "no trouble is known between these versions")
}

func (j *judge) untried(r release, stakes ...stake) {
	if r.version.Untried() {
		j.report(Finding{
			Status:  Warn,
			Subject: r.controller,
			Detail:  fmt.Sprintf("%s runs Juju %s, which is newer than any release that juju-xrel knows", r.controller, r.version),
			Why:     "It is treated as 4.0. A check may miss something that has changed since.",
			Fix:     []string{advice("Look for a newer juju-xrel, and read the plan with extra care.")},
		}, stakes...)
	}
}

// skew gives the warnings for an offering and a consuming release.
func skew(offering, consuming release) []Finding {
	var findings []Finding
	mixed, explained := offering.version.Major != consuming.version.Major, false
	both := fmt.Sprintf("%s runs Juju %s and %s runs %s", offering.controller, offering.version, consuming.controller, consuming.version)
	for _, bad := range badReleases() {
		for _, r := range lists.Distinct([]release{offering, consuming}) {
			if r.version != bad.version || bad.mixed && !mixed {
				continue
			}
			f := Finding{
				Status:  Warn,
				Subject: r.controller,
				Detail:  fmt.Sprintf("%s runs Juju %s", r.controller, r.version),
				Why:     fmt.Sprintf("Juju %s has been reported %s: %s", r.version, bad.fault, bad.source),
				Fix:     r.upgrade(),
			}
			if bad.mixed {
				f.Detail, explained = both, true
			}
			findings = append(findings, f)
		}
	}
	if !mixed || explained {
		return findings
	}
	f := Finding{
		Status:  Warn,
		Subject: offering.controller,
		Detail:  both,
		Why:     "Relations between major versions have been reported to stay joining: https://github.com/juju/juju/issues/22081",
		Fix:     []string{advice("Keep both on their latest patch release, and let apply confirm the relation.")},
	}
	if min(offering.version.Major, consuming.version.Major) < 3 {
		f.Why = "Juju 2.9 has no secrets, so a charm that insists on sharing one fails its hook."
	}
	return append(findings, f)
}
