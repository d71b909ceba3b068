// Package releases words the known faults of Juju's releases.
package releases

import (
	"fmt"
	"slices"

	"juju-xrel/internal/catalog"
	"juju-xrel/internal/command"
	"juju-xrel/internal/diagnose/secrets"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/topology"
)

// ControllerOf names the controller that serves a model. Behind one JAAS there may be several.
func ControllerOf(model *topology.Model) string {
	if model.Controller.JAAS {
		return "the controller of " + model.Ref.String()
	}
	return model.Controller.Name
}

// Faults gives the warnings on the two releases that may keep one relation from working. One that works has none.
func Faults(offered, consumer topology.Side, link *topology.Link) []finding.Finding {
	offering, consuming := offered.Model, consumer.Model
	if !offering.Release().Known() {
		return nil
	}
	all := matchFaults(offering, consuming, secrets.Between(consumer, offered, link).Known())
	matches := lists.Filter(all, func(m catalog.Match) bool { return !m.Later })
	if len(matches) == 0 && !majorsDiffer(offering, consuming) || link.Works() {
		return nil
	}
	var findings []finding.Finding
	for _, ofFault := range lists.GroupBy(matches, func(m catalog.Match) string { return m.ID }) {
		findings = append(findings, releaseFault(offering, consuming, ofFault))
	}
	explained := slices.ContainsFunc(matches, func(m catalog.Match) bool { return m.BearsOn == catalog.MixedMajors })
	if majorsDiffer(offering, consuming) && !explained {
		findings = append(findings, mixedMajors(offered, consumer))
	}
	return findings
}

// modelFault is a fault that a model's controller has. relation is nil if the controller has none.
type modelFault struct {
	catalog.Match
	model    *topology.Model
	relation *plan.Relation
}

// LaterFaults gives the warnings on faults that let a relation form and work at first.
func LaterFaults(relations []*plan.Relation) []finding.Finding {
	var faults []modelFault
	for _, r := range relations {
		models := map[catalog.Side]*topology.Model{catalog.Offering: r.Offer.Model, catalog.Consuming: r.Model}
		for _, match := range matchFaults(r.Offer.Model, r.Model, secrets.Of(r).Certain()) {
			if match.Later {
				faults = append(faults, modelFault{match, models[match.Side], r})
			}
		}
	}
	return byFault(faults)
}

// FaultsBeforeUse gives the warnings on faults that the first relations of these models may meet.
func FaultsBeforeUse(models []*topology.Model) []finding.Finding {
	var faults []modelFault
	for _, model := range models {
		for _, match := range catalog.FaultsOfRelease(model.Release()) {
			faults = append(faults, modelFault{Match: match, model: model})
		}
	}
	return byFault(faults)
}

// byFault gives one warning for each fault, however many controllers have it: a whole estate often runs one release.
func byFault(faults []modelFault) []finding.Finding {
	var findings []finding.Finding
	controller := func(s modelFault) string { return ControllerOf(s.model) }
	for _, ofFault := range lists.GroupBy(faults, func(s modelFault) string { return s.ID }) {
		fault := ofFault[0]
		f := finding.Finding{
			Status:  finding.Warn,
			Subject: prose.ListOf(ofFault, controller),
			Detail: fmt.Sprintf("on Juju %s, %s",
				prose.ListOf(ofFault, func(s modelFault) string { return s.Version.String() }), fault.Effect),
			Why: "That has been reported of this release: " + fault.Link,
			Affected: lists.Distinct(lists.FlatMap(ofFault, func(s modelFault) []finding.Affected {
				if s.relation == nil {
					return nil
				}
				return finding.Affecting(s.relation)
			})),
		}
		fixable := lists.Filter(ofFault, func(s modelFault) bool { return s.Fixed.Known() })
		for _, on := range lists.GroupBy(fixable, controller) {
			f.Fixes = append(f.Fixes, UpgradeFix(on[0].model, on[0].Fixed))
		}
		if len(fixable) == 0 {
			f.Fixes = []command.Fix{command.Remark("No release is known to fix it. The report may name one by now.")}
		}
		findings = append(findings, f)
	}
	return findings
}

func matchFaults(offering, consuming *topology.Model, withSecrets bool) []catalog.Match {
	var topics []catalog.Topic
	if majorsDiffer(offering, consuming) {
		topics = append(topics, catalog.MixedMajors)
	}
	if withSecrets {
		topics = append(topics, catalog.Secrets)
	}
	if withSecrets && offering.Cloud != consuming.Cloud {
		topics = append(topics, catalog.SecretsAcrossClouds)
	}
	return catalog.Faults(offering.Release(), consuming.Release(), topics...)
}

func majorsDiffer(a, b *topology.Model) bool { return a.Release().Major != b.Release().Major }

// releaseFault is the one finding for a fault, which one controller or both may have.
func releaseFault(offering, consuming *topology.Model, matches []catalog.Match) finding.Finding {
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
	running := prose.ListOf(matches, func(m catalog.Match) string { return Runs(modelOf(m)) })
	if fault.BearsOn == catalog.MixedMajors {
		running = bothReleases(offering, consuming)
	}
	return finding.Finding{
		Status:  finding.Warn,
		Subject: prose.ListOf(matches, func(m catalog.Match) string { return ControllerOf(modelOf(m)) }),
		Detail:  fmt.Sprintf("%s, where %s", running, fault.Effect),
		Why:     "That has been reported of this release: " + fault.Link,
		Fixes:   lists.Map(matches, func(m catalog.Match) command.Fix { return UpgradeFix(modelOf(m), m.Fixed) }),
	}
}

// UpgradeFix advises an upgrade only where a release without the fault is known.
func UpgradeFix(model *topology.Model, fixed juju.Version) command.Fix {
	c, running := model.Controller, model.Release()
	switch {
	case !fixed.Known():
		return command.Remark("No release is known to fix it on %s. The report may name one by now.", ControllerOf(model))
	case c.JAAS:
		return command.Advise("Ask the operators of JAAS to move %s to Juju %s or later.", model.Ref, fixed)
	case fixed.Major != running.Major || fixed.Minor != running.Minor:
		return command.Advise("Juju %s fixes it. "+
			"You cannot upgrade to that in place, so migrate %s to a controller that runs it.", fixed,
			model.Ref)
	}
	return command.Advise("Juju %s fixes it. Upgrade to the latest patch release:", fixed).
		Run(command.OnController(c.Name, "upgrade-controller")).Risking(command.Disrupts)
}

func mixedMajors(offered, consumer topology.Side) finding.Finding {
	offering, consuming := offered.Model, consumer.Model
	f := finding.Finding{
		Status:  finding.Warn,
		Subject: ControllerOf(offering),
		Detail:  bothReleases(offering, consuming),
		Why: "Relations between major versions have been reported to stay joining: " +
			"https://github.com/juju/juju/issues/22081",
		Fixes: []command.Fix{command.Advise("Keep both on their latest patch release, and let apply confirm the relation.")},
	}
	wantsSecrets := catalog.Lookup(offered.Endpoint.Interface).Secrets != catalog.Never
	if wantsSecrets && (!offering.MayShareSecrets() || !consuming.MayShareSecrets()) {
		f.Why = "Juju 2.9 has no secrets, so a charm that insists on sharing one fails its hook."
	}
	return f
}

func Runs(model *topology.Model) string {
	return fmt.Sprintf("%s runs Juju %s", ControllerOf(model), model.Release())
}

func bothReleases(offering, consuming *topology.Model) string {
	return fmt.Sprintf("%s and %s runs %s", Runs(offering), ControllerOf(consuming), consuming.Release())
}
