package doctor

import (
	"fmt"
	"maps"
	"slices"

	"juju-xrel/internal/catalog"
	"juju-xrel/internal/command"
	"juju-xrel/internal/diagnose/releases"
	"juju-xrel/internal/diagnose/secrets"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
)

// knownFaults gives the catalogue's faults that bear on the model and the two releases.
func (m *movingModel) knownFaults() []finding.Finding {
	// What is reported of a migration cannot happen in one that never starts.
	if !m.target.JAAS && catalog.RefusalBetween(m.Release(), m.target.Version).Reason != "" {
		return nil
	}
	migration := catalog.Migration{Source: m.Release(), Target: m.target.Version, Traits: m.traits()}
	if m.target.JAAS {
		// It does not show which controller would take the model.
		migration.Target = juju.Version{}
	}
	for _, saas := range lists.Filter(m.served, m.staysElsewhere) {
		migration.Consumers = append(migration.Consumers, saas.Model.Release())
	}
	return lists.Map(catalog.MigrationFaults(migration), m.explainFault)
}

func (m *movingModel) explainFault(fault catalog.MigrationMatch) finding.Finding {
	target := m.target.Version.String()
	if m.target.JAAS {
		target = "JAAS"
	}
	f := finding.Finding{
		Status: finding.Warn,
		Detail: fmt.Sprintf("in a move from Juju %s to %s, %s", m.Release(), target, fault.Effect),
		Why:    "That has been reported of these releases: " + fault.Link,
	}
	if fault.Uncertain {
		f.Why = "That has been reported of releases like these: " + fault.Link
	}
	if fault.Fixed.Known() {
		f.Fixes = append(f.Fixes, releases.UpgradeFix(m.Model, fault.Fixed))
	}
	if fault.FixedTarget.Known() {
		newer := command.Advise("Use a target on Juju %s or later, which should be without it.", fault.FixedTarget)
		f.Fixes = append(f.Fixes, newer)
	}
	if fault.Advice != "" {
		f.Fixes = append(f.Fixes, command.Advise("%s", fault.Advice))
	}
	if fault.Aborts || fault.Loses {
		f = f.Affects(holdingBack(m.Model))
	}
	if !fault.Aborts {
		return f
	}
	// Juju's own message does not always name the offer or the SAAS.
	switch {
	case slices.Contains(fault.When, catalog.OfferWithoutGrant):
		offers := m.offersWithoutGrant()
		grants := lists.Map(offers, func(o state.Offer) command.Line {
			return command.GrantOffer(o.URL, juju.Everyone, juju.OfferRead)
		})
		f.Detail += fmt.Sprintf("; %s may have none, since only %s is listed", offerNames(offers), m.Controller.User)
		f.Fixes = append(f.Fixes, command.Advise("Any one grant cures it. This is the one that a new offer has:").
			Run(grants...).Risking(command.GivesAccess))
	case slices.Contains(fault.When, catalog.OffersRelation):
		f.Detail += "; that bears on " + offerNames(m.offersInUse())
	case slices.Contains(fault.When, catalog.UnrelatedSAAS):
		name := func(s *plan.SAAS) string { return finding.SAASSubject(s.Model, s.Name) }
		f.Detail += "; that bears on " + prose.ListOf(lists.Filter(m.saases, isIdle), name)
	}
	return f
}

func offerNames(offers []state.Offer) string {
	return prose.ListOf(offers, func(o state.Offer) string { return o.URL.String() })
}

// offersWithoutGrant lists those that show nobody but the caller, whom Juju lists with or without a grant.
func (m *movingModel) offersWithoutGrant() []state.Offer {
	isOther := func(grant juju.Grant) bool { return !juju.SameUser(grant.User, m.Controller.User) }
	return lists.Filter(m.Offers.Value, func(o state.Offer) bool {
		// A listing that is cut short loses its users too.
		return o.Admin && o.Connections.Complete() && !slices.ContainsFunc(o.Users, isOther)
	})
}

func (m *movingModel) offersInUse() []state.Offer {
	related := map[string]bool{}
	for _, r := range relationsOf(m.served) {
		related[r.Offer.URL.Name] = true
	}
	return lists.Filter(m.Offers.Value, func(o state.Offer) bool {
		return len(o.Connections.Value) > 0 || related[o.URL.Name]
	})
}

func isIdle(saas *plan.SAAS) bool { return len(saas.Relations) == 0 }

// staysElsewhere reports whether a SAAS's own model will be on another controller than the target.
func (m *movingModel) staysElsewhere(saas *plan.SAAS) bool {
	return !m.moves[saas.Model] && saas.Model.Controller != m.target
}

// traits lists what is true of the model, among the things that known faults depend on.
func (m *movingModel) traits() []catalog.Trait {
	offerStaysBehind := func(s *plan.SAAS) bool {
		offering := s.Offer.Model
		// A target that consumes from that model already has the record that the migration leaves out.
		return offering.Controller == m.Controller && !m.moves[offering] && !m.target.Records[offering.UUID].Known()
	}
	offerMoves := func(s *plan.SAAS) bool {
		return !isIdle(s) && (m.moves[s.Offer.Model] || s.Offer.Model.FormerHost() != nil)
	}
	ownsSecret := func(r *plan.Relation) bool { return secrets.Offered(r) != catalog.Never }
	offers := lists.Distinct(lists.Map(m.saases, func(s *plan.SAAS) *plan.Offer { return s.Offer }))
	holds := map[catalog.Trait]bool{
		catalog.OffersRelation:     len(m.offersInUse()) > 0,
		catalog.OffersSecrets:      slices.ContainsFunc(relationsOf(m.served), ownsSecret),
		catalog.OffersElsewhere:    slices.ContainsFunc(m.served, m.staysElsewhere),
		catalog.OfferWithoutGrant:  len(m.offersWithoutGrant()) > 0,
		catalog.ConsumesFromSource: slices.ContainsFunc(m.saases, offerStaysBehind),
		catalog.ConsumesFromMoved:  slices.ContainsFunc(m.saases, offerMoves),
		catalog.SeveralSAASes:      len(m.saases) > 1,
		catalog.UnrelatedSAAS:      slices.ContainsFunc(m.saases, isIdle),
		catalog.OfferConsumedTwice: len(offers) < len(m.saases),
	}
	return lists.Filter(slices.Sorted(maps.Keys(holds)), func(trait catalog.Trait) bool { return holds[trait] })
}
