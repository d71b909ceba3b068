package doctor

import (
	"fmt"
	"maps"
	"slices"

	"juju-xrel/internal/catalog"
	"juju-xrel/internal/check"
	"juju-xrel/internal/command"
	"juju-xrel/internal/diagnose"
	"juju-xrel/internal/diagnose/network"
	"juju-xrel/internal/diagnose/releases"
	"juju-xrel/internal/diagnose/secrets"
	"juju-xrel/internal/diagnose/unread"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// obstacles finds what would stop the migration, or break something that works today.
func (m Migration) obstacles(in *check.Input) []finding.Finding {
	findings := slices.Concat(
		m.refusals(), m.missingCloud(), m.missingBackend(), m.missingUsers(),
		m.unsettledRelations(in), m.overwrittenRecords(in), m.unseenEnds(in), m.knownFaults(in),
	)
	if len(findings) == 0 {
		detail := fmt.Sprintf("nothing is known to keep the model or its users from %s", m.Target.Name)
		findings = []finding.Finding{{Status: finding.Pass, Subject: m.Model.Ref.String(), Detail: detail}}
	}
	return findings
}

// obstacle is a finding on the model that stops its migration.
func (m Migration) obstacle(detail, why string, fixes ...command.Fix) finding.Finding {
	return finding.Finding{
		Status: finding.Fail, Subject: m.Model.Ref.String(), Detail: detail, Why: why, Fixes: fixes,
		Unconditional: true,
	}
}

// refusals finds what Juju's prechecks would refuse for the two controllers' sake.
func (m Migration) refusals() []finding.Finding {
	const why = "Juju would refuse the migration."
	model, target := m.Model, m.Target
	if target.JAAS {
		return []finding.Finding{{
			Subject: target.Name,
			Detail:  fmt.Sprintf("%s does not show which controller behind it would take the model", target.Name),
			Why:     "Its release, its addresses and its users decide whether the relations go on working.",
			Fixes:   []command.Fix{command.Advise("Register that controller with this client, and name it with --to.")},
		}}
	}
	var findings []finding.Finding
	refusal := catalog.MigrationRefusal(model.Release(), target.Version)
	if refusal == "" && model.Version.Compare(target.Version) > 0 {
		refusal = "the target may not be older than the model's agents"
	}
	if refusal != "" {
		detail := fmt.Sprintf("%s and %s runs %s: %s", releases.Runs(model), target.Name, target.Version, refusal)
		findings = append(findings, m.obstacle(detail, why, command.Advise("Upgrade first, or choose another target.")))
	}
	if slices.ContainsFunc(target.Models.Value, m.hasSameName) {
		detail := fmt.Sprintf("%s already has a model %s", target.Name, model.Ref.Local())
		findings = append(findings, m.obstacle(detail, why, command.Advise("Choose another target.")))
	}
	if err := target.Models.Err(); err != nil {
		findings = append(findings, unread.Failed(target.Name, "its models", err, "One may have the same name."))
	}
	if f, busy := diagnose.BusyModel(model); busy {
		f.Unconditional = true
		findings = append(findings, f)
	}
	return findings
}

func (m Migration) hasSameName(other state.ModelSummary) bool {
	return other.Ref.Name == m.Model.Ref.Name && juju.SameUser(other.Ref.Owner, m.Model.Ref.Owner)
}

func (m Migration) missingCloud() []finding.Finding {
	const why = "The model keeps its cloud, which the target must know under the same name."
	name, cloud := m.Model.Cloud, m.Target.Clouds[m.Model.Cloud]
	switch {
	case cloud.Known() || m.Target.JAAS:
		return nil
	case state.KindOf(cloud.Err()) != state.NotFound:
		return []finding.Finding{unread.Controller(m.Target, "whether "+m.Target.Name+" has cloud "+name, cloud.Err(), why)}
	}
	add := command.OnController(m.Target.Name, "add-cloud", name)
	if m.Model.Kubernetes {
		add = command.OnController(m.Target.Name, "add-k8s", name)
	}
	fix := command.Advise("If this client has the cloud's definition and a credential for it:").Run(add).AsConditional()
	f := m.obstacle(fmt.Sprintf("%s has no cloud %s", m.Target.Name, name), why, fix)
	if !catalog.PrechecksCloud(m.Target.Version) {
		f.Status = finding.Warn
	}
	return []finding.Finding{f}
}

func (m Migration) missingBackend() []finding.Finding {
	const why = "The model's secrets stay in their backend, which the target must have under the same ID."
	store, backends := m.Model.SecretStoreFor(m.Model), m.Target.SecretBackends
	switch {
	case store.Kind != topology.StoreBackend || m.Target.JAAS:
		return nil
	case !backends.Known():
		return []finding.Finding{unread.Controller(m.Target, "the secret backends of "+m.Target.Name, backends.Err(), why)}
	case slices.ContainsFunc(backends.Value, func(b state.SecretBackend) bool { return b.Name == store.Backend }):
		return nil
	}
	detail := fmt.Sprintf("%s has no secret backend %s, which the model uses", m.Target.Name, store.Backend)
	fix := command.Advise("Add it to %s with juju add-secret-backend --import-id, and the ID that it has on %s.",
		m.Target.Name, m.Model.Controller.Name)
	f := m.obstacle(detail, why, fix)
	// Its ID is not read, and it may be there under another name.
	f.Status = finding.Warn
	return []finding.Finding{f}
}

func (m Migration) unsettledRelations(in *check.Input) []finding.Finding {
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
	model := m.Model.Ref.String()
	return []finding.Finding{{
		Status:   finding.Warn,
		Subject:  model,
		Detail:   "not every relation is healthy: " + prose.ListOf(unsettled, name),
		Why:      "Juju wants every unit to have joined each of its relations, so this can stop the migration.",
		Fixes:    []command.Fix{command.Advise("Fix them first. This gives the causes:").Run(command.Xrel("doctor", model))},
		Affected: finding.Affecting(unsettled...),
	}}
}

// overwrittenRecords finds a faulty record that the model would take along, over the one that the target's models use.
func (m Migration) overwrittenRecords(in *check.Input) []finding.Finding {
	var findings []finding.Finding
	for _, r := range in.Routes() {
		ours := lists.Filter(r.Relations, func(r *plan.Relation) bool { return r.Model == m.Model })
		if len(ours) == 0 || r.Offerer == m.Target {
			continue
		}
		f := check.JudgeRecordInUse(network.UsedRoute{Route: r.Route, Relations: ours}, r.Record(ours[0].Offer.Model.UUID))
		if f.Status == finding.Warn || f.Status == finding.Fail {
			f.Why = fmt.Sprintf("That record moves with the model. "+
				"It replaces the one that %s has for all its models, and is used "+
				"for the first connection from there.", m.Target.Name)
			findings = append(findings, f)
		}
	}
	return findings
}

// unseenEnds names the relations whose new route cannot be judged.
func (m Migration) unseenEnds(in *check.Input) []finding.Finding {
	model, target := m.Model, m.Target
	register := command.Advise("Register their controllers with this client, or ask their admins to test the path.")
	var findings []finding.Finding
	if unseen := in.Graph.Inventory().Unseen; len(unseen) > 0 {
		names := in.Graph.ModelNames()
		consumers := prose.ListOf(unseen, func(c topology.LooseConnection) string { return names.Describe(c.Connection) })
		f := finding.Finding{
			Subject: model.Ref.String(),
			Detail:  "cannot see the consuming side of " + consumers,
			Why:     fmt.Sprintf("Each of those controllers would have to reach %s.", target.Name),
			Fixes:   []command.Fix{register},
		}
		if closed, found := closedController(in.Graph, target); found {
			f.Status, f.Detail, f.Fixes = finding.Warn, f.Detail+", and "+closed.Detail, closed.Fixes
		}
		findings = append(findings, f)
	}
	unlocated := lists.Filter(in.Plan.Relations(), func(r *plan.Relation) bool { return !r.Offer.Model.Present() })
	if len(unlocated) > 0 {
		offers := prose.ListOf(unlocated, func(r *plan.Relation) string { return r.Offer.URL.String() })
		findings = append(findings, finding.Finding{
			Subject:  model.Ref.String(),
			Detail:   "cannot see the offering side of " + offers,
			Why:      fmt.Sprintf("%s would have to reach each of those controllers.", target.Name),
			Fixes:    []command.Fix{register},
			Affected: finding.Affecting(unlocated...),
		})
	}
	return findings
}

func (m Migration) knownFaults(in *check.Input) []finding.Finding {
	model, target := m.Model, m.Target
	if target.JAAS {
		return nil
	}
	migration := catalog.Migration{Source: model.Release(), Target: target.Version, Traits: m.traits(in)}
	for _, r := range in.Wanted {
		if r.Offer.Model == model {
			migration.Consumers = append(migration.Consumers, r.Model.Release())
		}
	}
	return lists.Map(catalog.MigrationFaults(migration), func(fault catalog.MigrationMatch) finding.Finding {
		f := finding.Finding{
			Status:  finding.Warn,
			Subject: model.Ref.String(),
			Detail:  fmt.Sprintf("in a move from Juju %s to %s, %s", migration.Source, migration.Target, fault.Effect),
			Why:     "That has been reported of these releases: " + fault.Link,
			Fixes:   []command.Fix{command.Advise("Read the report, which may name a fixed release or a way round it.")},
		}
		if fault.Uncertain {
			f.Why = "That has been reported of releases like these: " + fault.Link
		}
		if fault.Fixed != (juju.Version{}) {
			f.Fixes = []command.Fix{releases.UpgradeFix(model, fault.Fixed)}
		}
		return f
	})
}

// traits lists what is true of the model, among the things that known faults depend on.
func (m Migration) traits(in *check.Input) []catalog.Trait {
	model := m.Model
	saases := lists.Filter(in.Plan.SAAS(), func(s *plan.SAAS) bool { return s.Model == model })
	served := lists.Filter(in.Wanted, func(r *plan.Relation) bool { return r.Offer.Model == model })
	connected := lists.Filter(model.Offers.Value, func(o state.Offer) bool { return len(o.Connections.Value) > 0 })
	anySAAS := func(test func(*plan.SAAS) bool) bool { return slices.ContainsFunc(saases, test) }
	fromSource := func(s *plan.SAAS) bool { return s.Offer.Model.Controller == model.Controller }
	ownsSecret := func(r *plan.Relation) bool { return secrets.Offered(r) != catalog.Never }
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

// Migration is the migration of one model, which must be all that a graph has in scope.
type Migration struct {
	Model  *topology.Model
	Target *topology.Controller
}
