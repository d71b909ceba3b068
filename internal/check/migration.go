package check

import (
	"fmt"
	"maps"
	"slices"

	"juju-xrel/internal/catalog"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

func migrationCheck() Check {
	return Check{
		ID:               "migration",
		Question:         "Would the model, its users and its relations survive a move to another controller?",
		DoctorOnly:       true,
		Judges:           Additions,
		WithoutEndpoints: true,
		Reads:            state.KindUsers | state.KindClouds | state.KindSecretBackends | state.KindRecords,
		Run:              checkMigration,
	}
}

// wholeMove is affected by what would stop the migration itself.
var wholeMove = Affected{Pending: true}

func checkMigration(in *Input) []Finding {
	if in.move == nil {
		return nil
	}
	move := *in.move
	findings := slices.Concat(
		move.refusals(), move.missingCloud(), move.missingBackend(), move.missingUsers(),
		unsettledRelations(in), overwrittenRecords(in), unseenEnds(in), knownMigrationFaults(in),
	)
	if len(findings) == 0 {
		detail := fmt.Sprintf("nothing is known to keep the model or its users from %s", move.Target.Name)
		findings = []Finding{{Status: Pass, Subject: move.Model.Ref.String(), Detail: detail}}
	}
	return findings
}

// obstacle is a finding on the model that stops its migration.
func (m Move) obstacle(detail, why string, fixes ...Fix) Finding {
	return Finding{
		Status: Fail, Subject: m.Model.Ref.String(), Detail: detail, Why: why, Fixes: fixes,
		Affected: []Affected{wholeMove},
	}
}

// refusals finds what Juju's prechecks would refuse for the two controllers' sake.
func (m Move) refusals() []Finding {
	const why = "Juju would refuse the migration."
	model, target := m.Model, m.Target
	if target.JAAS {
		return []Finding{{
			Subject: target.Name,
			Detail:  fmt.Sprintf("%s does not show which controller behind it would take the model", target.Name),
			Why:     "Its release, its addresses and its users decide whether the relations go on working.",
			Fixes:   []Fix{advise("Register that controller with this client, and name it with --to.")},
		}}
	}
	var findings []Finding
	refusal := catalog.MigrationRefusal(model.Release(), target.Version)
	if refusal == "" && model.Version.Compare(target.Version) > 0 {
		refusal = "the target may not be older than the model's agents"
	}
	if refusal != "" {
		detail := fmt.Sprintf("%s and %s runs %s: %s", runsRelease(model), target.Name, target.Version, refusal)
		findings = append(findings, m.obstacle(detail, why, advise("Upgrade first, or choose another target.")))
	}
	if slices.ContainsFunc(target.Models.Value, m.hasSameName) {
		detail := fmt.Sprintf("%s already has a model %s", target.Name, model.Ref.Local())
		findings = append(findings, m.obstacle(detail, why, advise("Choose another target.")))
	}
	if err := target.Models.Err(); err != nil {
		findings = append(findings, readFailed(target.Name, "its models", err, "One may have the same name."))
	}
	if model.Dying || model.Migration != "" {
		busy := modelLife(modelUse{model: model, affected: []Affected{wholeMove}})
		findings = append(findings, busy...)
	}
	return findings
}

func (m Move) hasSameName(other state.ModelSummary) bool {
	return other.Ref.Name == m.Model.Ref.Name && juju.SameUser(other.Ref.Owner, m.Model.Ref.Owner)
}

func (m Move) missingCloud() []Finding {
	const why = "The model keeps its cloud, which the target must know under the same name."
	name, cloud := m.Model.Cloud, m.Target.Clouds[m.Model.Cloud]
	switch {
	case cloud.Known() || m.Target.JAAS:
		return nil
	case state.KindOf(cloud.Err()) != state.NotFound:
		return []Finding{unreadController(m.Target, "whether "+m.Target.Name+" has cloud "+name, cloud.Err(), why)}
	}
	add := controllerCommand(m.Target.Name, "add-cloud", name)
	if m.Model.Kubernetes {
		add = controllerCommand(m.Target.Name, "add-k8s", name)
	}
	fix := advise("If this client has the cloud's definition and a credential for it:").run(add).conditional()
	f := m.obstacle(fmt.Sprintf("%s has no cloud %s", m.Target.Name, name), why, fix)
	if !catalog.PrechecksCloud(m.Target.Version) {
		f.Status = Warn
	}
	return []Finding{f}
}

func (m Move) missingBackend() []Finding {
	const why = "The model's secrets stay in their backend, which the target must have under the same ID."
	store, backends := m.Model.SecretStoreFor(m.Model), m.Target.SecretBackends
	switch {
	case store.Kind != topology.StoreBackend || m.Target.JAAS:
		return nil
	case !backends.Known():
		return []Finding{unreadController(m.Target, "the secret backends of "+m.Target.Name, backends.Err(), why)}
	case slices.ContainsFunc(backends.Value, func(b state.SecretBackend) bool { return b.Name == store.Backend }):
		return nil
	}
	detail := fmt.Sprintf("%s has no secret backend %s, which the model uses", m.Target.Name, store.Backend)
	fix := advise("Add it to %s with juju add-secret-backend --import-id, and the ID that it has on %s.",
		m.Target.Name, m.Model.Controller.Name)
	f := m.obstacle(detail, why, fix)
	// Its ID is not read, and it may be there under another name.
	f.Status = Warn
	return []Finding{f}
}

func unsettledRelations(in *Input) []Finding {
	unsettled := lists.Filter(in.Plan.Relations(), func(r *plan.Relation) bool {
		health := r.Link().Assess().Health
		return health != topology.HealthOK && health != topology.HealthUnknown
	})
	if len(unsettled) == 0 {
		return nil
	}
	name := func(r *plan.Relation) string {
		return fmt.Sprintf("%s with %s (%s)", r.Consumer, r.Offer.URL, r.Link().Assess().Health)
	}
	model := in.move.Model.Ref.String()
	return []Finding{{
		Status:   Warn,
		Subject:  model,
		Detail:   "not every relation is healthy: " + listOf(unsettled, name),
		Why:      "Juju wants every unit to have joined each of its relations, so this can stop the migration.",
		Fixes:    []Fix{advise("Fix them first. This gives the causes:").run(xrelCommand("doctor", model))},
		Affected: affecting(unsettled...),
	}}
}

// overwrittenRecords finds a faulty record that the model would take along, over the one that the target's models use.
func overwrittenRecords(in *Input) []Finding {
	var findings []Finding
	for _, r := range in.routes() {
		ours := lists.Filter(r.relations, func(r *plan.Relation) bool { return r.Model == in.move.Model })
		if len(ours) == 0 || r.Offerer == in.move.Target {
			continue
		}
		f := judgeRecordInUse(usedRoute{r.Route, ours}, r.Record(ours[0].Offer.Model.UUID))
		if f.Status == Warn || f.Status == Fail {
			f.Why = fmt.Sprintf("That record moves with the model. "+
				"It replaces the one that %s has for all its models, and is used "+
				"for the first connection from there.", in.move.Target.Name)
			findings = append(findings, f)
		}
	}
	return findings
}

// unseenEnds names the relations whose new route cannot be judged.
func unseenEnds(in *Input) []Finding {
	model, target := in.move.Model, in.move.Target
	register := advise("Register their controllers with this client, or ask their admins to test the path.")
	var findings []Finding
	if unseen := in.Graph.Inventory().Unseen; len(unseen) > 0 {
		names := nameModels(in.Graph)
		consumers := listOf(unseen, func(c topology.LooseConnection) string { return names.describe(c.Connection) })
		f := Finding{
			Subject: model.Ref.String(),
			Detail:  "cannot see the consuming side of " + consumers,
			Why:     fmt.Sprintf("Each of those controllers would have to reach %s.", target.Name),
			Fixes:   []Fix{register},
		}
		if closed, found := closedController(in.Graph, target); found {
			f.Status, f.Detail, f.Fixes = Warn, f.Detail+", and "+closed.Detail, closed.Fixes
		}
		findings = append(findings, f)
	}
	unlocated := lists.Filter(in.Plan.Relations(), func(r *plan.Relation) bool { return r.Offer.Model.UUID == "" })
	if len(unlocated) > 0 {
		offers := listOf(unlocated, func(r *plan.Relation) string { return r.Offer.URL.String() })
		findings = append(findings, Finding{
			Subject:  model.Ref.String(),
			Detail:   "cannot see the offering side of " + offers,
			Why:      fmt.Sprintf("%s would have to reach each of those controllers.", target.Name),
			Fixes:    []Fix{register},
			Affected: affecting(unlocated...),
		})
	}
	return findings
}

func knownMigrationFaults(in *Input) []Finding {
	model, target := in.move.Model, in.move.Target
	if target.JAAS {
		return nil
	}
	migration := catalog.Migration{Source: model.Release(), Target: target.Version, Traits: migrationTraits(in)}
	for _, r := range in.wanted {
		if r.Offer.Model == model {
			migration.Consumers = append(migration.Consumers, r.Model.Release())
		}
	}
	return lists.Map(catalog.MigrationFaults(migration), func(fault catalog.MigrationMatch) Finding {
		f := Finding{
			Status:  Warn,
			Subject: model.Ref.String(),
			Detail:  fmt.Sprintf("in a move from Juju %s to %s, %s", migration.Source, migration.Target, fault.Effect),
			Why:     "That has been reported of these releases: " + fault.Link,
			Fixes:   []Fix{advise("Read the report, which may name a fixed release or a way round it.")},
		}
		if fault.Uncertain {
			f.Why = "That has been reported of releases like these: " + fault.Link
		}
		if fault.Fixed != (juju.Version{}) {
			f.Fixes = []Fix{upgradeFix(model, fault.Fixed)}
		}
		return f
	})
}

// migrationTraits lists what is true of the model, among the things that known faults depend on.
func migrationTraits(in *Input) []catalog.Trait {
	model := in.move.Model
	saases := lists.Filter(in.Plan.SAAS(), func(s *plan.SAAS) bool { return s.Model == model })
	served := lists.Filter(in.wanted, func(r *plan.Relation) bool { return r.Offer.Model == model })
	connected := lists.Filter(model.Offers.Value, func(o state.Offer) bool { return len(o.Connections.Value) > 0 })
	anySAAS := func(test func(*plan.SAAS) bool) bool { return slices.ContainsFunc(saases, test) }
	fromSource := func(s *plan.SAAS) bool { return s.Offer.Model.Controller == model.Controller }
	ownsSecret := func(r *plan.Relation) bool { return offeredSecrets(r) != catalog.Never }
	offers := lists.Distinct(lists.Map(saases, func(s *plan.SAAS) *plan.Offer { return s.Offer }))
	holds := map[catalog.Trait]bool{
		catalog.OffersRelation:     len(served)+len(connected) > 0,
		catalog.OffersSecrets:      slices.ContainsFunc(served, ownsSecret),
		catalog.ConsumesRelation:   anySAAS(func(s *plan.SAAS) bool { return len(s.Relations) > 0 }),
		catalog.ConsumesFromSource: anySAAS(fromSource),
		catalog.SeveralSAASes:      len(saases) > 1,
		catalog.UnrelatedSAAS:      anySAAS(func(s *plan.SAAS) bool { return len(s.Relations) == 0 }),
		catalog.OfferConsumedTwice: len(offers) < len(saases),
	}
	return lists.Filter(slices.Sorted(maps.Keys(holds)), func(trait catalog.Trait) bool { return holds[trait] })
}
