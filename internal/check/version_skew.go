package check

import (
	"fmt"
	"slices"

	"juju-xrel/internal/catalog"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

func versionSkewCheck() Check {
	return Check{
		ID:               "version-skew",
		Question:         "Have these Juju releases been reported to fail together?",
		Judges:           Additions,
		WithoutEndpoints: true,
		Reads:            state.KindCharms,
		Run:              checkVersionSkew,
	}
}

func checkVersionSkew(in *Input) []Finding {
	var findings []Finding
	for _, offer := range in.offers {
		for _, f := range untriedRelease(offer.Model) {
			findings = append(findings, f.affects(affectingOffer(offer, false)))
		}
	}
	for _, r := range in.wanted {
		found := slices.Concat(untriedRelease(r.Offer.Model), untriedRelease(r.Model))
		if r.Offer.Model.Controller.JAAS && !r.Offer.Model.Listed {
			const why = "JAAS shows the Juju version only for the models that it lists."
			found = append(found, unreadModel(r.Offer.Model, "the offering controller's release", nil, juju.ModelRead,
				why))
		} else {
			found = append(found, releaseFaults(offeringSide(r), consumingSide(r))...)
		}
		for _, f := range found {
			findings = append(findings, f.affects(affecting(r)...))
		}
	}
	if in.Doctor {
		findings = append(findings, laterFaults(in.wanted)...)
	}
	if len(in.wanted) == 0 {
		return findings
	}
	return in.orPass(findings, "no trouble is known between these versions")
}

// controllerOf names the controller that serves a model. Behind one JAAS there may be several.
func controllerOf(model *topology.Model) string {
	if model.Controller.JAAS {
		return "the controller of " + model.Ref.String()
	}
	return model.Controller.Name
}

func untriedRelease(model *topology.Model) []Finding {
	if !model.Release().Untried() {
		return nil
	}
	return []Finding{{
		Status:  Warn,
		Subject: controllerOf(model),
		Detail: fmt.Sprintf("%s runs Juju %s, which is newer than any release that juju-xrel knows",
			controllerOf(model), model.Release()),
		Why:   "It is treated as 4.0. A check may miss something that has changed since.",
		Fixes: []Fix{advise("Look for a newer juju-xrel, and read the plan with extra care.")},
	}}
}

// releaseFaults gives the warnings on the two releases that may keep one relation from working.
func releaseFaults(offered, consumer side) []Finding {
	offering, consuming := offered.model, consumer.model
	if offering.Release() == (juju.Version{}) {
		return nil
	}
	matches := lists.Filter(matchFaults(offered, consumer), func(m catalog.Match) bool { return !m.Later })
	var findings []Finding
	for _, ofFault := range lists.GroupBy(matches, func(m catalog.Match) string { return m.ID }) {
		findings = append(findings, releaseFault(offering, consuming, ofFault))
	}
	explained := slices.ContainsFunc(matches, func(m catalog.Match) bool { return m.BearsOn == catalog.MixedMajors })
	if majorsDiffer(offering, consuming) && !explained {
		findings = append(findings, mixedMajors(offered, consumer))
	}
	return findings
}

// laterFaults gives one warning for each fault that lets a relation form and work at first,
// however many pairs of controllers have it: a whole estate often runs one release.
func laterFaults(relations []*plan.Relation) []Finding {
	type sighting struct {
		catalog.Match
		model    *topology.Model
		relation *plan.Relation
	}
	var sightings []sighting
	for _, r := range relations {
		models := map[catalog.Side]*topology.Model{catalog.Offering: r.Offer.Model, catalog.Consuming: r.Model}
		for _, match := range matchFaults(offeringSide(r), consumingSide(r)) {
			if match.Later {
				sightings = append(sightings, sighting{match, models[match.Side], r})
			}
		}
	}
	var findings []Finding
	controller := func(s sighting) string { return controllerOf(s.model) }
	for _, ofFault := range lists.GroupBy(sightings, func(s sighting) string { return s.ID }) {
		fault := ofFault[0]
		f := Finding{
			Status:  Warn,
			Subject: listOf(ofFault, controller),
			Detail: fmt.Sprintf("on Juju %s, %s",
				listOf(ofFault, func(s sighting) string { return s.Version.String() }), fault.Effect),
			Why:      "That has been reported of this release: " + fault.Link,
			Affected: lists.Distinct(flatMap(ofFault, func(s sighting) []Affected { return affecting(s.relation) })),
		}
		mendable := lists.Filter(ofFault, func(s sighting) bool { return s.Fixed != (juju.Version{}) })
		for _, on := range lists.GroupBy(mendable, controller) {
			f.Fixes = append(f.Fixes, upgradeFix(on[0].model, on[0].Fixed))
		}
		if len(mendable) == 0 {
			f.Fixes = []Fix{advise("No release is known to fix it. The report may name one by now.")}
		}
		findings = append(findings, f)
	}
	return findings
}

func matchFaults(offered, consumer side) []catalog.Match {
	return catalog.Faults(offered.model.Release(), consumer.model.Release(), faultTopics(offered, consumer)...)
}

func majorsDiffer(a, b *topology.Model) bool { return a.Release().Major != b.Release().Major }

func faultTopics(offered, consumer side) []catalog.Topic {
	var topics []catalog.Topic
	if majorsDiffer(offered.model, consumer.model) {
		topics = append(topics, catalog.MixedMajors)
	}
	if passesSecrets(offered, consumer) {
		topics = append(topics, catalog.Secrets)
		if offered.model.Cloud != consumer.model.Cloud {
			topics = append(topics, catalog.SecretsAcrossClouds)
		}
	}
	return topics
}

// releaseFault is the one finding for a fault, which one controller or both may have.
func releaseFault(offering, consuming *topology.Model, matches []catalog.Match) Finding {
	modelOf := func(m catalog.Match) *topology.Model {
		if m.Side == catalog.Offering {
			return offering
		}
		return consuming
	}
	if topology.SameController(offering, consuming) {
		matches = matches[:1]
	}
	fault := matches[0]
	running := listOf(matches, func(m catalog.Match) string { return runsRelease(modelOf(m)) })
	if fault.BearsOn == catalog.MixedMajors {
		running = bothReleases(offering, consuming)
	}
	return Finding{
		Status:  Warn,
		Subject: listOf(matches, func(m catalog.Match) string { return controllerOf(modelOf(m)) }),
		Detail:  fmt.Sprintf("%s, where %s", running, fault.Effect),
		Why:     "That has been reported of this release: " + fault.Link,
		Fixes:   lists.Map(matches, func(m catalog.Match) Fix { return upgradeFix(modelOf(m), m.Fixed) }),
	}
}

// upgradeFix advises an upgrade only where a release without the fault is known.
func upgradeFix(model *topology.Model, fixed juju.Version) Fix {
	c, running := model.Controller, model.Release()
	switch {
	case fixed == (juju.Version{}):
		return advise("No release is known to fix it on %s. The report may name one by now.", controllerOf(model))
	case c.JAAS:
		return advise("Ask the operators of JAAS to move %s to Juju %s or later.", model.Ref, fixed)
	case fixed.Major != running.Major || fixed.Minor != running.Minor:
		return advise("Juju %s fixes it. "+
			"You cannot upgrade to that in place, so migrate %s to a controller that runs it.", fixed,
			model.Ref)
	}
	return advise("Juju %s fixes it. Upgrade to the latest patch release:", fixed).
		run(controllerCommand(c.Name, "upgrade-controller")).risking(Disrupts)
}

func mixedMajors(offered, consumer side) Finding {
	offering, consuming := offered.model, consumer.model
	f := Finding{
		Status:  Warn,
		Subject: controllerOf(offering),
		Detail:  bothReleases(offering, consuming),
		Why: "Relations between major versions have been reported to stay joining: " +
			"https://github.com/juju/juju/issues/22081",
		Fixes: []Fix{advise("Keep both on their latest patch release, and let apply confirm the relation.")},
	}
	wantsSecrets := catalog.Lookup(offered.endpoint.Interface).Secrets != catalog.Never
	if wantsSecrets && (!mayShareSecrets(offering) || !mayShareSecrets(consuming)) {
		f.Why = "Juju 2.9 has no secrets, so a charm that insists on sharing one fails its hook."
	}
	return f
}

func runsRelease(model *topology.Model) string {
	return fmt.Sprintf("%s runs Juju %s", controllerOf(model), model.Release())
}

func bothReleases(offering, consuming *topology.Model) string {
	return fmt.Sprintf("%s and %s runs %s", runsRelease(offering), controllerOf(consuming), consuming.Release())
}
