package doctor

import (
	"fmt"
	"maps"
	"slices"

	"juju-xrel/internal/catalog"
	"juju-xrel/internal/command"
	"juju-xrel/internal/diagnose"
	"juju-xrel/internal/diagnose/releases"
	"juju-xrel/internal/diagnose/unread"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

const refused = "Juju would refuse the migration."

// prechecks finds what Juju itself would refuse, as far as a client can see it.
func (m *movingModel) prechecks() []finding.Finding {
	findings := slices.Concat(
		m.refusedReleases(), m.unsettled(), m.unhealthyRelations(), m.fanNetworking(), m.charmsWithoutManifest(),
	)
	if m.target.JAAS {
		return append(findings, m.obstaclesInJAAS()...)
	}
	return slices.Concat(findings, m.nameTaken(), m.missingCloud(), m.missingBackend())
}

func (m *movingModel) refusedReleases() []finding.Finding {
	refusal := catalog.RefusalBetween(m.Release(), m.target.Version)
	if refusal.Reason == "" && m.Version.Compare(m.target.Version) > 0 {
		refusal.Reason = "the target may not be older than a model's agents"
		refusal.Way = "Upgrade the target first, or choose another."
	}
	if refusal.Reason == "" {
		return m.oldAgents()
	}
	target := m.target.Name
	if m.target.JAAS {
		target = "the oldest controller behind " + target
	}
	detail := fmt.Sprintf("%s and %s runs %s: %s", releases.Runs(m.Model), target, m.target.Version, refusal.Reason)
	f := m.obstacle(detail, refused)
	if refusal.UpgradeTo.Known() {
		upgrade := command.Advise("Upgrade the source to %s or later, and then its models:", refusal.UpgradeTo).
			Run(command.OnController(m.Controller.Name, "upgrade-controller"))
		f.Fixes = append(f.Fixes, upgrade.Risking(command.Disrupts))
	}
	if refusal.Way != "" {
		f.Fixes = append(f.Fixes, command.Advise("%s", refusal.Way))
	}
	if m.target.JAAS {
		// A newer one may take the model.
		f.Status = finding.Warn
	}
	return []finding.Finding{f}
}

// oldAgents finds a model that was not upgraded with its controller, and is too old for the target.
func (m *movingModel) oldAgents() []finding.Finding {
	refusal := catalog.RefusalBetween(m.Version, m.target.Version)
	if refusal.Reason == "" || m.Version.Major == m.target.Version.Major {
		return nil
	}
	detail := fmt.Sprintf("the model's agents run Juju %s, and %s", m.Version, refusal.Reason)
	upgrade := command.Advise("Bring the model up to its controller's release:").
		Run(command.InModel(m.Ref, "upgrade-model")).Risking(command.Disrupts)
	f := m.obstacle(detail, refused, upgrade)
	if m.target.JAAS || !catalog.PrechecksAgents(m.target.Version) {
		f.Status, f.Why = finding.Warn, "Agents that are so old may be unable to work with the target."
	}
	return []finding.Finding{f}
}

// unsettled finds a model, an application or a unit that is in no state to move.
func (m *movingModel) unsettled() []finding.Finding {
	if f, busy := diagnose.BusyModel(m.Model); busy {
		return []finding.Finding{f.Affects(holdingBack(m.Model))}
	}
	if !m.Status.Known() {
		const why = "Its units and its relations decide whether it can move."
		return []finding.Finding{unread.Model(m.Model, "the model's status", m.Status.Err(), juju.ModelRead, why).
			Affects(holdingBack(m.Model))}
	}
	var findings []finding.Finding
	status := m.Status.Value
	for _, name := range slices.Sorted(maps.Keys(status.Applications)) {
		switch application := status.Applications[name]; {
		case application.Dying:
			detail := fmt.Sprintf("application %s is being removed", name)
			findings = append(findings, m.obstacle(detail, refused, command.Advise("Wait until it has gone.")))
		case application.Workload.Status == "error" && len(status.UnitsInError) == 0:
			// An old snapshot does not name the units.
			detail := fmt.Sprintf("application %s has a unit in error", name)
			findings = append(findings, m.obstacle(detail, refused, command.Advise("Resolve it first.")))
		}
	}
	if len(status.UnitsInError) > 0 {
		fixes := lists.FlatMap(status.UnitsInError, func(unit string) []command.Fix {
			return command.HookLogFixes(m.Ref, unit)
		})
		detail := "Juju migrates no model with a unit in error: " + prose.List(status.UnitsInError)
		findings = append(findings, m.obstacle(detail, "That goes for every unit, in a relation or not.", fixes...))
	}
	return findings
}

func (m *movingModel) unhealthyRelations() []finding.Finding {
	relations := lists.Distinct(relationsOf(slices.Concat(m.saases, m.served)))
	unhealthy := lists.Filter(relations, func(r *plan.Relation) bool {
		link := r.Link()
		verdict := link.Assess()
		// Its units have joined all the same, and a controller that is half emptied has many such.
		_, lost := diagnose.LostConnections(link.Consumption, r.SAAS.Name)
		if lost && verdict.Cause == topology.CauseOneSided {
			return false
		}
		return verdict.Health != topology.HealthOK && verdict.Health != topology.HealthUnknown
	})
	if len(unhealthy) == 0 {
		return nil
	}
	name := func(r *plan.Relation) string {
		return fmt.Sprintf("%s with %s (%s)", r.Consumer, r.Offer.URL, r.Link().Assess().Health)
	}
	f := m.risk("not every relation is healthy: "+prose.ListOf(unhealthy, name),
		"Juju wants every unit to have joined each of its relations, so this can stop the migration.",
		command.Advise("Fix them first. This gives the causes:").Run(command.Xrel("doctor", m.Ref.String())))
	return []finding.Finding{f.Affects(finding.Affecting(unhealthy...))}
}

func (m *movingModel) fanNetworking() []finding.Finding {
	const why = "Juju 4 has no fan networking, and refuses a model that is set up for it."
	keys := m.Config.Value.FanKeys
	switch {
	case !catalog.RefusesFanNetworking(m.target.Version):
		return nil
	case !keys.Known():
		return []finding.Finding{unread.Model(m.Model, "the model's network settings", m.Config.Err(), juju.ModelRead, why)}
	case len(keys.Value) == 0:
		return nil
	}
	// Juju takes neither change alone while the other key asks for the fan, and a reset would give back a default.
	settings := []string{"fan-config="}
	if slices.Contains(keys.Value, "container-networking-method") {
		settings = append(settings, "container-networking-method=local")
	}
	fix := command.Advise("Once no container relies on the fan:").
		Run(command.InModel(m.Ref, "model-config", settings...)).Risking(command.Disrupts)
	return []finding.Finding{m.obstacle("fan networking is set up, by "+prose.List(keys.Value), why, fix)}
}

func (m *movingModel) charmsWithoutManifest() []finding.Finding {
	if !catalog.NeedsCharmManifests(m.target.Version) {
		return nil
	}
	const why = "Juju 4 refuses a model with a charm that has no manifest.yaml, or no base in it."
	var findings []finding.Finding
	var lacking []string
	for _, name := range m.Status.Value.NotFromCharmhub() {
		switch charm := m.Charms[name]; {
		case !charm.Value.HasManifest.Known():
			const what = "the manifests of its charms"
			findings = append(findings, unread.Model(m.Model, what, charm.Err(), juju.ModelRead, why))
		case !charm.Value.HasManifest.Value:
			lacking = append(lacking, name)
		}
	}
	if len(lacking) == 0 {
		return findings
	}
	refreshes := lists.Map(lacking, func(name string) command.Line {
		return command.InModel(m.Ref, "refresh", name, "--path", "FILE")
	})
	fix := command.Advise("Pack each charm with charmcraft, and fill in its FILE:").Run(refreshes...)
	detail := "there is no manifest in the charm of " + prose.List(lacking)
	return append(findings, m.obstacle(detail, why, fix.Risking(command.Disrupts).AsConditional()))
}

func (m *movingModel) nameTaken() []finding.Finding {
	if err := m.target.Models.Err(); err != nil {
		return []finding.Finding{unread.Failed(m.target.Name, "its models", err, "One may have the same name.")}
	}
	hasSameName := func(other state.ModelSummary) bool {
		return other.Ref.Name == m.Ref.Name && juju.SameUser(other.Ref.Owner, m.Ref.Owner)
	}
	if !slices.ContainsFunc(m.target.Models.Value, hasSameName) {
		return nil
	}
	detail := fmt.Sprintf("%s already has a model %s", m.target.Name, m.Ref.Local())
	return []finding.Finding{m.obstacle(detail, refused, command.Advise("Choose another target."))}
}

func (m *movingModel) missingCloud() []finding.Finding {
	const why = "A model keeps its cloud, which the target must know under the same name."
	switch cloud := m.target.Clouds[m.Cloud]; {
	case cloud.Known():
		return nil
	case state.KindOf(cloud.Err()) != state.NotFound:
		what := "whether " + m.target.Name + " has cloud " + m.Cloud
		return []finding.Finding{unread.Controller(m.target, what, cloud.Err(), why)}
	}
	f := m.obstacle(fmt.Sprintf("%s has no cloud %s", m.target.Name, m.Cloud), why, m.addCloudFix())
	if !catalog.PrechecksCloud(m.target.Version) {
		f.Status = finding.Warn
	}
	return []finding.Finding{f}
}

func (m *movingModel) addCloudFix() command.Fix {
	own, _ := m.target.OwnSummary()
	add := command.OnController(m.target.Name, "add-cloud", m.Cloud)
	switch {
	case catalog.IsBuiltInCloud(m.Cloud):
		return command.Advise("Juju lets nobody add a cloud under that built-in name. "+
			"Choose a target that was bootstrapped on %s.", m.Cloud)
	case m.Kubernetes:
		add = command.OnController(m.target.Name, "add-k8s", m.Cloud)
	case !catalog.AddsCloudWithoutForce(own.Provider, m.Provider):
		// This only gets past Juju's list of the types of cloud that are known to go together.
		add = append(add, "--force")
	}
	return command.Advise("If this client has the cloud's definition and a credential for it:").Run(add).AsConditional()
}

func (m *movingModel) missingBackend() []finding.Finding {
	const why = "A model's secrets stay in their backend, which the target must have under the same ID."
	store, backends := m.SecretStoreFor(m.Model), m.target.SecretBackends
	switch {
	case store.Kind != topology.StoreBackend:
		return nil
	case !backends.Known():
		return []finding.Finding{unread.Controller(m.target, "the secret backends of "+m.target.Name, backends.Err(), why)}
	case slices.ContainsFunc(backends.Value, func(b state.SecretBackend) bool { return b.Name == store.Backend }):
		return nil
	}
	detail := fmt.Sprintf("%s has no secret backend %s", m.target.Name, store.Backend)
	fix := command.Advise("Add it to %s with juju add-secret-backend --import-id, and the ID that it has on %s.",
		m.target.Name, m.Controller.Name)
	// Its ID is not read, and it may be there under another name.
	return []finding.Finding{m.risk(detail, why, fix)}
}
