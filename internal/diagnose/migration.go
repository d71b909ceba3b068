package diagnose

import (
	"fmt"
	"slices"

	"juju-xrel/internal/catalog"
	"juju-xrel/internal/command"
	"juju-xrel/internal/diagnose/secrets"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// Moved says where a model that a request names has gone. All that went the same way get the same words,
// so that a controller's worth of them is one finding with every --map.
func Moved(graph *topology.Graph, request manifest.Request, ref juju.ModelRef) finding.Finding {
	f := finding.Finding{
		Subject: ref.String(),
		Why:     "Offers and relations move with their model, and the old controller only redirects.",
	}
	target := graph.Targets[ref]
	if target.NowAt.Name == "" {
		f.Detail = fmt.Sprintf("model %s has moved to another controller: %s", ref, target.Err())
		register := command.Advise("Register that controller with this client, and name the model by it.")
		f.Fixes = []command.Fix{register.Run(command.Line{"juju", "controllers"})}
		return f
	}
	var moved []juju.ModelRef
	for other, found := range graph.Targets {
		if other.Controller == ref.Controller && found.NowAt.Controller == target.NowAt.Controller {
			moved = append(moved, other)
		}
	}
	lists.Sort(moved, juju.ModelRef.Compare)
	f.Subject = prose.List(lists.Strings(moved))
	f.Detail = fmt.Sprintf("model %s has moved to another controller, and is now %s", ref, target.NowAt)
	if len(moved) > 1 {
		f.Detail = fmt.Sprintf("models %s have moved to another controller, %s", f.Subject, target.NowAt.Controller)
	}
	if !request.Flags.Given() {
		newName := func(old juju.ModelRef) string { return graph.Targets[old].NowAt.String() }
		f.Fixes = []command.Fix{command.Advise("Use the new name: %s.", prose.ListOf(moved, newName))}
		return f
	}
	flags := lists.Map(moved, func(old juju.ModelRef) command.Line {
		return command.Line{"--map", request.MapFlag(old, graph.Targets[old].NowAt)}
	})
	follow := command.Advise("Write the new name in the manifest, or run this again with:")
	f.Fixes = []command.Fix{follow.Run(slices.Concat(flags...)).AsConditional()}
	return f
}

// LostConnections explains why an offer lists no connection for a SAAS's relations,
// if the SAAS is from before a migration that is known to lose them.
func LostConnections(c *topology.Consumption, saas string) (finding.Finding, bool) {
	fault, known := catalog.MigrationFaultBehind(catalog.NoConnection, c.Offering.Release())
	if !known || !c.PredatesMigration(saas) {
		return finding.Finding{}, false
	}
	removals := lists.Map(c.Consuming.RelationsOf(saas, ""), func(r state.Relation) command.Line {
		offered, consumer, _ := r.From(saas)
		return command.InModel(c.Consuming.Ref, "remove-relation", consumer.String(), offered.String())
	})
	old := c.Offering.FormerHost().Name
	return finding.Finding{
		Why: fmt.Sprintf("The offering model has migrated from %s, so the relation may well work although its offer "+
			"looks unused. It has been reported of this release that %s: %s",
			old, fault.Effect, fault.Link),
		Fixes: []command.Fix{
			command.Advise("A connection should return when the consuming controller registers it again, " +
				"as after a restart of that one's agent. If the workloads are well, it can wait until then."),
			command.Advise("Or remove the relation and apply again, which uses the same SAAS. " +
				"The charms may delete its data:").
				Run(removals...).Risking(command.LosesData),
		},
		Origin: finding.CauseOf("lost-connections", old, c.Offering.Controller.Name),
	}, true
}

// mayHaveMovedIntoJAAS explains a relation whose offering model seems to have moved into a JAAS, under a new owner.
func mayHaveMovedIntoJAAS(link *topology.Link, successor *topology.Model) finding.Finding {
	replan := planAgainst(link, successor.Ref.Offer(link.URL.Name))
	return finding.Finding{
		Why: fmt.Sprintf("It may have migrated and be %s now, but no connection there shows that.%s", successor.Ref,
			faultReport(catalog.NoConnection, successor.Release())),
		Fixes: []command.Fix{command.Advise("If so, this checks the relation and changes nothing:").Run(replan)},
	}
}

// misdirectedSecrets cites the fault that a consumer's failed hook may come from, after its offering model has migrated.
func (e linkEnds) misdirectedSecrets() (finding.Finding, bool) {
	link := e.link
	fault, known := catalog.MigrationFaultBehind(catalog.SecretsRedirected, link.Offering.Release())
	passesSecret := secrets.Between(e.consumer, e.offered, link).Offered.Use != catalog.Never
	if !known || !passesSecret || !link.PredatesMigration(link.SAAS.Application) {
		return finding.Finding{}, false
	}
	return finding.Finding{
		Why: fmt.Sprintf("The offering model has migrated from %s. It has been reported that %s: %s",
			link.Offering.FormerHost().Name, fault.Effect, fault.Link),
		Fixes: []command.Fix{
			command.Advise("If the log says \"redirection to alternative server required\", " +
				"only a new SAAS is known to avoid it."),
			ReplaceSAASFix(link.Consuming, link.SAAS.Application),
		},
	}, true
}

// faultReport gives the link to the fault behind a symptom, as a sentence after a space. It is empty if none is known.
func faultReport(symptom catalog.Symptom, release juju.Version) string {
	if fault, known := catalog.MigrationFaultBehind(symptom, release); known {
		return " A migration has been reported to cause that: " + fault.Link
	}
	return ""
}
