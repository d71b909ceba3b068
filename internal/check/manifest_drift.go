package check

import (
	"fmt"
	"slices"

	"juju-xrel/internal/check/impact"
	"juju-xrel/internal/command"
	"juju-xrel/internal/diagnose"
	"juju-xrel/internal/diagnose/unread"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
	"juju-xrel/internal/step"
	"juju-xrel/internal/topology"
)

// ManifestDrift is the check that a manifest must ignore if it lists only some of an offer's consumers.
const ManifestDrift finding.ID = "manifest-drift"

var manifestDriftCheck = Check{
	ID:       ManifestDrift,
	Question: "Does what exists differ from the manifest?",
	About:    OnManifests,
	Judges:   Additions,
	Reads:    state.KindModelConfig,
	Run:      checkManifestDrift,
}

// RunManifestDrift runs this check alone, so that none of its findings refers to one that the caller lacks.
func RunManifestDrift(graph *topology.Graph, p *plan.Plan) []Finding {
	return runChecks(newInput(graph, p), manifestDriftCheck)
}

func checkManifestDrift(in *Input) []Finding {
	offers := lists.Filter(in.Offers, func(o *plan.Offer) bool { return o.Existing != nil })
	if !in.Plan.Request.FromManifest || len(offers) == 0 {
		return nil
	}
	names := in.Graph.ModelNames()
	var findings []Finding
	for _, offer := range offers {
		// What a prune acts on is for removal-impact to judge.
		var pruned manifest.Exclusive
		if in.Plan.Goal == plan.Prune {
			pruned = offer.Request.Exclusive
		}
		var surplus []Finding
		f, unseen := unread.Connections(offer, "There may be consumers and grants that the manifest does not list.")
		if unseen && !pruned.Any() {
			surplus = append(surplus, f)
		}
		if !pruned.Consumers {
			surplus = append(surplus, unlistedConnections(offer, names)...)
			// Neither a line in the manifest nor a prune ends these.
			for _, consumption := range offer.Surplus.Leftovers {
				surplus = append(surplus, impact.LeftoverConnections(consumption, names)...)
			}
		}
		if !pruned.Grants {
			surplus = append(surplus, unlistedGrants(offer)...)
		}
		found := append(surplus, hiddenGrants(in, offer)...)
		findings = append(findings, finding.EachAffects(found, finding.AffectingOffer(offer))...)
		findings = slices.Concat(findings, otherVia(offer), otherUser(offer))
	}
	return in.orPass(findings, "the offers have no connection or grant that the manifest lacks")
}

func unlistedConnections(offer *plan.Offer, names topology.ModelNames) []Finding {
	surplus := offer.Surplus
	listed := map[juju.UUID]bool{}
	for _, r := range offer.Relations {
		listed[r.Model.UUID] = true
	}
	var extra []string
	for _, link := range surplus.Relations {
		if connections := link.Connections(); len(connections) == 1 && !listed[link.Consuming.UUID] {
			extra = append(extra, names.Describe(connections[0]))
		} else {
			extra = append(extra, "the relation from "+link.Consumer.String())
		}
	}
	for _, link := range surplus.Unconnected {
		extra = append(extra, "the relation from "+link.Consumer.String())
	}
	extra = append(extra, lists.Map(surplus.Unseen, names.Describe)...)
	if len(extra) == 0 {
		return nil
	}

	fix := command.Advise("Add them to the manifest, or take them down with juju-xrel remove. This writes out what exists:")
	if offer.Request.Exclusive.Consumers {
		fix = command.Advise("Add them to the manifest, or remove them with --prune. This writes out what exists:")
	}
	return []Finding{{
		Status:  Warn,
		Subject: offer.URL.String(),
		Detail: fmt.Sprintf("offer %s has connections that the manifest does not list: %s",
			offer.URL.Name, prose.List(extra)),
		Why:   "They stay as they are, since deleting a line removes nothing, but the manifest would not rebuild them.",
		Fixes: []Fix{fix.Run(command.Xrel("export"))},
	}}
}

// unlistedGrants passes over a grant of read, which only shows the offer, unless the list is exclusive.
func unlistedGrants(offer *plan.Offer) []Finding {
	const why = "A user with consume can relate to the offer from any model, and an admin can let others in."
	exclusive := offer.Request.Exclusive.Grants
	if offer.Surplus.AdminsUnread && offer.Existing.Connections.Known() {
		const what = "the model's admins, whose grants need not be in the manifest"
		return []Finding{unread.Model(offer.Model, what, offer.Model.Members.Err(), juju.ModelAdmin, why)}
	}
	grants := lists.Filter(offer.Surplus.Grants, func(g plan.SurplusGrant) bool {
		return exclusive || g.Access >= juju.OfferConsume
	})
	if len(grants) == 0 {
		return nil
	}
	fix := command.Advise(`Add them to the manifest. Or mark the offer "exclusive: [grants]", and use --prune.`)
	if exclusive {
		fix = command.Advise("Add them to the manifest, or lower them with --prune.")
	}
	return []Finding{{
		Status:  Warn,
		Subject: offer.URL.String(),
		Detail: fmt.Sprintf("offer %s has grants that the manifest does not list: %s",
			offer.URL.Name, prose.ListOf(grants, plan.SurplusGrant.Text)),
		Why:   why,
		Fixes: []Fix{fix},
	}}
}

// hiddenGrants keeps an exclusive list from passing for whole on a release that leaves grants out.
func hiddenGrants(in *Input, offer *plan.Offer) []Finding {
	judged := offer.Request.Exclusive.Grants && in.Plan.Request.SelectsOffer(in.Graph.Store, offer.URL)
	if !judged || !offer.Model.HidesEveryone() {
		return nil
	}
	revoke := command.Xrel("revoke", offer.URL.String(), juju.Everyone)
	return []Finding{{
		Status:  Unknown,
		Subject: offer.URL.String(),
		Detail: fmt.Sprintf("cannot see the grants on offer %s to %s and to disabled users",
			offer.URL.Name, juju.Everyone),
		Why:   "Juju 4 does not list them, so they are neither reported nor pruned.",
		Fixes: []Fix{command.Advise("To revoke one all the same, name its user:").Run(revoke).AsConditional()},
	}}
}

// otherVia finds a via that differs from what the relation announces. Juju
// often shows no subnets, and then nothing can be said.
func otherVia(offer *plan.Offer) []Finding {
	var findings []Finding
	for _, r := range offer.Relations {
		if plan.IsNew(r) || len(r.Via) == 0 {
			continue
		}
		connections := r.Link().Connections()
		mayMatch := func(c state.Connection) bool {
			return len(c.Ingress) == 0 || slices.Equal(lists.CIDRSet(c.Ingress), r.Via)
		}
		if len(connections) == 0 || slices.ContainsFunc(connections, mayMatch) {
			continue
		}
		announced := prose.ListOf(connections, func(c state.Connection) string {
			return prose.Commas(lists.Strings(lists.CIDRSet(c.Ingress)))
		})
		findings = append(findings, Finding{
			Status:  Warn,
			Subject: r.Consumer.String(),
			Detail: fmt.Sprintf("the relation with %s announces %s, and the request says via %s",
				offer.URL, announced, prose.Commas(lists.Strings(r.Via))),
			Why: "Juju takes via only when a relation is made, so apply leaves it as it is.",
			Fixes: []Fix{command.Advise("To change it, remove the relation and apply again. " +
				"Its charm may delete that relation's data:").
				Run(diagnose.RemovalOf(r.Link())).Risking(command.LosesData)},
			Affected: finding.Affecting(r),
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
			Subject: finding.SAASSubject(saas.Model, saas.Name),
			Detail: fmt.Sprintf("SAAS %s was consumed as %s, and the manifest says %s",
				saas.Name, prose.List(users), saas.ConsumeAs),
			Why:      "A SAAS keeps the user it was made with, so its relations still depend on that user's access.",
			Fixes:    []Fix{diagnose.ReplaceSAASFix(saas.Model, saas.Name)},
			Affected: finding.Affecting(saas.Relations...),
		})
	}
	return findings
}

// StepWarning gives the warning for a step that may not have turned out as it was asked for.
func StepWarning(s step.Step, note step.Note) Finding {
	f := diagnose.Explained(note.Detail, note.Explanation)
	f.Status, f.Subject = Warn, s.Where().Model.Ref.String()
	return f.From(ManifestDrift)
}
