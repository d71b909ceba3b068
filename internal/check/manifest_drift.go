package check

import (
	"fmt"
	"slices"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// ManifestDrift is the check that a manifest must ignore if it lists only some of an offer's consumers.
const ManifestDrift ID = "manifest-drift"

func manifestDriftCheck() Check {
	return Check{
		ID:       ManifestDrift,
		Question: "Has what exists moved away from what the manifest says?",
		About:    OnManifests,
		Judges:   Additions,
		Reads:    state.KindModelConfig,
		Run:      checkManifestDrift,
	}
}

func checkManifestDrift(in *Input) []Finding {
	offers := lists.Filter(in.offers, func(o *plan.Offer) bool { return o.Existing != nil })
	if !in.Plan.Request.FromManifest || len(offers) == 0 {
		return nil
	}
	names := nameModels(in.Graph)
	var findings []Finding
	for _, offer := range offers {
		if f, unseen := unseenConnections(offer); unseen {
			findings = append(findings, f.affects(affectingOffer(offer, false)))
		}
		// A consumer that could not be resolved may account for any connection.
		if len(offer.Relations) == len(offer.Request.Consumers) {
			findings = append(findings, unlistedConnections(offer, names)...)
		}
		findings = slices.Concat(findings, otherVia(offer), otherUser(offer))
	}
	return in.orPass(findings, "the offers have no connection that the manifest lacks")
}

func unseenConnections(offer *plan.Offer) (Finding, bool) {
	const why = "There may be consumers that the manifest does not list."
	connections := offer.Existing.Connections
	switch {
	case connections.Complete():
		return Finding{}, false
	case connections.Read == state.Partial:
		return Finding{
			Subject: offer.URL.String(), Detail: connections.Why(), Why: why,
			Fixes: []Fix{advise("This finds them from the consuming side, in every model that you can see:").
				run(xrelCommand("status"))},
		}, true
	}
	return unreadModel(offer.Model, "who is connected to its offers", connections.Err(), juju.ModelAdmin, why), true
}

func unlistedConnections(offer *plan.Offer, names modelNames) []Finding {
	listed := map[*topology.Link]bool{}
	consumptions := map[juju.UUID]*topology.Consumption{}
	for _, r := range lists.Filter(offer.Relations, exists) {
		link := r.Link()
		listed[link], consumptions[r.Model.UUID] = true, link.Consumption
	}
	var extra []string
	byModel := lists.GroupBy(offer.Existing.Connections.Value, func(c state.Connection) juju.UUID { return c.Model })
	for model, connections := range byModel {
		consumption := consumptions[model]
		if consumption == nil {
			extra = append(extra, lists.Map(connections, names.describe)...)
			continue
		}
		for _, link := range consumption.Links {
			if !listed[link] && link.Registered() {
				extra = append(extra, "the relation from "+link.Consumer.String())
			}
		}
		if surplus := consumption.Surplus(""); surplus > 0 {
			extra = append(extra, fmt.Sprintf("%d of the %d from %s", surplus, len(connections), names[model]))
		}
	}
	if len(extra) == 0 {
		return nil
	}
	return []Finding{{
		Status:  Warn,
		Subject: offer.URL.String(),
		Detail: fmt.Sprintf("offer %s has connections that the manifest does not list: %s",
			offer.URL.Name, prose.List(extra)),
		Why: "They stay as they are, since deleting a line removes nothing, but the manifest would not rebuild them.",
		Fixes: []Fix{advise("Add them to the manifest, or take them down with juju-xrel remove. " +
			"This writes out what exists:").
			run(xrelCommand("export"))},
		Affected: []Affected{affectingOffer(offer, false)},
	}}
}

// otherVia finds a via that differs from what the relation announces. Juju
// often shows no subnets, and then nothing can be said.
func otherVia(offer *plan.Offer) []Finding {
	var findings []Finding
	for _, r := range offer.Relations {
		if isNew(r) || len(r.Via) == 0 {
			continue
		}
		connections := r.Link().Connections()
		mayMatch := func(c state.Connection) bool {
			return len(c.Ingress) == 0 || slices.Equal(lists.CIDRSet(c.Ingress), r.Via)
		}
		if len(connections) == 0 || slices.ContainsFunc(connections, mayMatch) {
			continue
		}
		announced := listOf(connections, func(c state.Connection) string {
			return commas(lists.Strings(lists.CIDRSet(c.Ingress)))
		})
		findings = append(findings, Finding{
			Status:  Warn,
			Subject: r.Consumer.String(),
			Detail: fmt.Sprintf("the relation with %s announces %s, and the request says via %s",
				offer.URL, announced, commas(lists.Strings(r.Via))),
			Why: "Juju takes via only when a relation is made, so apply leaves it as it is.",
			Fixes: []Fix{advise("To change it, remove the relation and apply again. " +
				"Its charm may delete that relation's data:").
				run(removeRelationCommand(r.Model.Ref, r.Existing.ID)).risking(LosesData)},
			Affected: affecting(r),
		})
	}
	return findings
}

func otherUser(offer *plan.Offer) []Finding {
	var findings []Finding
	for _, saas := range offer.SAAS {
		if saas.Existing == nil || saas.ConsumeAs == "" {
			continue
		}
		users := saas.Relations[0].Link().Users()
		wanted := func(user string) bool { return juju.SameUser(user, saas.ConsumeAs) }
		if len(users) == 0 || slices.ContainsFunc(users, wanted) {
			continue
		}
		findings = append(findings, Finding{
			Status:  Warn,
			Subject: saas.Model.Ref.String() + "." + saas.Name,
			Detail: fmt.Sprintf("SAAS %s was consumed as %s, and the manifest says %s",
				saas.Name, prose.List(users), saas.ConsumeAs),
			Why:      "A SAAS keeps the user it was made with, so its relations still depend on that user's access.",
			Fixes:    []Fix{replaceSAASFix(saas.Model, saas.Name)},
			Affected: affecting(saas.Relations...),
		})
	}
	return findings
}
