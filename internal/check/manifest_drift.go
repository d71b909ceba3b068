package check

import (
	"fmt"
	"slices"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
)

func manifestDrift(j *judge) {
	if !j.plan.Request.FromManifest {
		return
	}
	names := nameModels(j.snapshot)
	offers := lists.Filter(j.plan.Offers, func(o *plan.Offer) bool { return o.Existing != nil })
	// A consumer that could not be resolved may account for any connection.
	unresolved := map[juju.OfferURL]bool{}
	for _, o := range j.plan.Obstacles {
		unresolved[o.Offer] = true
	}
	for _, offer := range offers {
		switch connections := offer.Existing.Connections; {
		case !connections.Known():
			j.report(unreadModel(offer.Model, "who is connected to its offers", connections.Err(), juju.ModelAdmin,
				"There may be consumers that the manifest does not list."), onStep(offer, nil))
		case !unresolved[offer.URL]:
			j.unlisted(offer, names)
			j.otherVia(offer)
			j.otherUser(offer)
		}
	}
	j.otherwisePass(len(offers) > 0, "the offers have no connection that the manifest lacks")
}

func (j *judge) unlisted(offer *plan.Offer, names modelNames) {
	listed := map[origin]int{}
	for _, r := range lists.Filter(offer.Relations, exists) {
		listed[originOf(r)]++
	}
	var extra []string
	for from, connections := range lists.GroupBy(offer.Existing.Connections.Value, func(c state.Connection) origin { return origin{c.Model, c.Endpoint} }) {
		if listed[from] == 0 {
			extra = append(extra, lists.Map(connections, names.describe)...)
		} else if n := len(connections) - listed[from]; n > 0 {
			// Juju does not say which of them are the listed ones.
			extra = append(extra, fmt.Sprintf("%d of the %d from %s", n, len(connections), names[from.model]))
		}
	}
	if len(extra) > 0 {
		j.report(Finding{
			Status:  Warn,
			Subject: offer.URL.String(),
			Detail:  fmt.Sprintf("offer %s has connections that the manifest does not list: %s", offer.URL.Name, prose.List(extra)),
			Why:     "They stay as they are, since deleting a line removes nothing, but the manifest would not rebuild them.",
			Fix:     []string{advice("Add them to the manifest, or take them down with juju-xrel remove. This writes out what exists:"), xrel("export")},
		}, onStep(offer, nil))
	}
}

// otherVia finds a via that differs from what the relation announces. Juju
// often shows no subnets, and then nothing can be said.
func (j *judge) otherVia(offer *plan.Offer) {
	connections := connectionsByOrigin(offer.Existing)
	for _, r := range offer.Relations {
		ours := connections[originOf(r)]
		if isNew(r) || len(r.Via) == 0 || len(ours) == 0 ||
			slices.ContainsFunc(ours, func(c state.Connection) bool {
				return len(c.Ingress) == 0 || slices.Equal(lists.CIDRSet(c.Ingress), r.Via)
			}) {
			continue
		}
		j.report(Finding{
			Status:  Warn,
			Subject: r.Consumer.String(),
			Detail: fmt.Sprintf("the relation with %s announces %s, and the request says via %s", offer.URL,
				listOf(ours, func(c state.Connection) string { return commas(lists.Strings(lists.CIDRSet(c.Ingress))) }), commas(lists.Strings(r.Via))),
			Why: "Juju takes via only when a relation is made, so apply leaves it as it is.",
			Fix: withheld("To change it, remove the relation and apply again. Its charm may delete that relation's data:", removeRelation(r.Model.Ref, r.Existing.ID)),
		}, on(r)...)
	}
}

func (j *judge) otherUser(offer *plan.Offer) {
	users := map[juju.UUID][]string{}
	for _, c := range offer.Existing.Connections.Value {
		users[c.Model] = append(users[c.Model], c.User)
	}
	for _, saas := range offer.SAAS {
		have := lists.Set(users[saas.Model.UUID])
		if saas.Existing == nil || saas.ConsumeAs == "" || len(have) == 0 || slices.ContainsFunc(have, func(user string) bool { return juju.SameUser(user, saas.ConsumeAs) }) {
			continue
		}
		j.report(Finding{
			Status:  Warn,
			Subject: saas.Model.Ref.String() + "." + saas.Name,
			Detail:  fmt.Sprintf("SAAS %s was consumed as %s, and the manifest says %s", saas.Name, prose.List(have), saas.ConsumeAs),
			Why:     "A SAAS keeps the user it was made with, so its relations still depend on that user's access.",
			Fix:     withheld(replaceSAAS(saas.Model.Ref, saas.Name, j.index.relationsOf(saas.Model, saas.Name, ""))...),
		}, on(saas.Relations...)...)
	}
}
