package check

import (
	"cmp"
	"fmt"
	"slices"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// holder is an existing relation on an endpoint.
type holder struct {
	name string
	// Juju does not count a suspended relation.
	suspended bool
	// remove frees the slot.
	remove string
	// requested says that the request asks for this very relation.
	requested bool
}

// occupancy is who has, and who wants, one endpoint.
type occupancy struct {
	side
	holders  []holder
	wanted   []*plan.Relation
	offering bool
}

func endpointLimit(j *judge) {
	names := nameModels(j.snapshot)
	type end struct {
		model *topology.Model
		local string
	}
	// An application may consume on the endpoint that it offers; its one limit covers both.
	ends := map[end]*occupancy{}
	var order []*occupancy
	for _, r := range j.relations {
		for i, s := range []side{consumingSide(r), offeringSide(r)} {
			key := end{s.model, s.local()}
			if ends[key] == nil {
				ends[key] = &occupancy{side: s}
				order = append(order, ends[key])
			}
			ends[key].wanted = append(ends[key].wanted, r)
			ends[key].offering = ends[key].offering || i == 1
		}
	}
	for _, o := range order {
		if o.endpoint.Limit > 0 {
			o.holders = j.holders(o, names)
		}
		j.judgeLimit(o)
	}
	j.otherwisePass(len(j.relations) > 0, "no relation is added past an endpoint's limit")
}

// holders lists the endpoint's relations within its model, its connections
// through every offer, and requested relations that have yet to be registered.
func (j *judge) holders(o *occupancy, names modelNames) []holder {
	var holders []holder
	existing := lists.Filter(o.wanted, exists)
	requested, seen := map[int]bool{}, map[int]bool{}
	unregistered := map[juju.UUID][]*plan.Relation{}
	for _, r := range existing {
		if r.Model == o.model {
			requested[r.Existing.ID] = true
		} else {
			unregistered[r.Model.UUID] = append(unregistered[r.Model.UUID], r)
		}
	}
	for _, offer := range o.model.Offers.Value {
		for _, c := range offer.Connections.Value {
			if offer.Application != o.name || c.Endpoint != o.endpoint.Name {
				continue
			}
			seen[c.RelationID] = true
			ours := len(unregistered[c.Model]) > 0 && unregistered[c.Model][0].Offer.URL.Name == offer.URL.Name
			if ours {
				unregistered[c.Model] = unregistered[c.Model][1:]
			}
			holders = append(holders, holder{names.describe(c) + " to offer " + offer.URL.Name, c.Status.IsSuspended(), removeRelation(o.model.Ref, c.RelationID), ours})
		}
	}
	for _, relation := range j.index.relationsOf(o.model, o.name, o.endpoint.Name) {
		if _, far, _ := relation.From(o.name); !seen[relation.ID] {
			holders = append(holders, holder{relationName(relation.ID) + " with " + far.String(), relation.Status.IsSuspended(), removeRelation(o.model.Ref, relation.ID), requested[relation.ID]})
		}
	}
	for model := range lists.GroupBy(existing, func(r *plan.Relation) juju.UUID { return r.Model.UUID }) {
		for _, r := range unregistered[model] {
			holders = append(holders, holder{"the relation from " + r.Consumer.String(), r.Existing.Status.IsSuspended(), removeRelation(r.Model.Ref, r.Existing.ID), true})
		}
	}
	return holders
}

func (j *judge) judgeLimit(o *occupancy) {
	limit, planned := o.endpoint.Limit, lists.Filter(o.wanted, isNew)
	active := lists.Filter(o.holders, func(h holder) bool { return !h.suspended })
	f := Finding{Subject: o.String(), Why: "Juju refuses a relation past the limit, after the offer and the SAAS have been made."}
	if o.offering {
		f.Why = "Juju accepts a relation past an offered endpoint's limit, then fails to register it for ever, and says so only in the log."
	}
	switch {
	case limit > 0 && len(active)+len(planned) > limit:
		f.Status, f.Detail, f.Fix = Fail, o.overfull(active, planned), o.makeRoom(active)
	case len(planned) == 0:
		return
	case o.offering && !o.limitKnown():
		f = unreadModel(o.model, "the relation limits of the offered endpoints", cmp.Or(o.model.Charms[o.name].Err(), o.model.Status.Err()), juju.ModelAdmin, f.Why)
	case o.offering && limit > 0 && !o.holdersKnown():
		f = unreadModel(o.model, fmt.Sprintf("who else uses %s, which takes %s", o.local(), prose.Count(limit, "relation")), o.model.Status.Err(), juju.ModelAdmin, f.Why)
	case limit > 0 && o.model.Offers.Err() != nil:
		f = unreadModel(o.model, "who else uses "+o.local()+" through an offer", o.model.Offers.Err(), juju.ModelAdmin, f.Why)
	case limit > 0 && o.unlisted() > 0 && len(active)+o.unlisted()+len(planned) > limit:
		f.Detail = fmt.Sprintf("%s takes %s, and the offers of %s have %s that Juju counts and does not list",
			o.local(), prose.Count(limit, "relation"), o.name, prose.Count(o.unlisted(), "connection"))
		f.Fix = []string{advice("To list all its relations, run juju show-unit on a unit of %s in %s.", o.name, o.model.Ref)}
	case limit > 0 && len(o.holders)+len(planned) > limit:
		suspended := lists.Filter(o.holders, func(h holder) bool { return h.suspended })
		f.Status = Warn
		f.Detail = fmt.Sprintf("%s takes %s, and has room only while %s stays suspended", o.local(), prose.Count(limit, "relation"), listOf(suspended, holderName))
		f.Why = "Juju does not count a suspended relation. Resuming it later would give the charm more relations than it allows."
		f.Fix = append([]string{advice("If it is not coming back:")}, withheld(capped(lists.Map(suspended, holderRemoval))...)...)
	default:
		return
	}
	j.report(f, onRelate(o.wanted...)...)
}

func holderName(h holder) string { return h.name }

func holderRemoval(h holder) string { return h.remove }

// limitKnown: before 4.0 an offer gives every limit as 0, and only the charm tells.
func (o *occupancy) limitKnown() bool {
	return o.model.Charms[o.name].Known() || o.endpoint.Limit > 0 || o.model.Controller.Version.AtLeast(4, 0)
}

func (o *occupancy) holdersKnown() bool {
	return o.model.Status.Known() && o.model.Administers(o.model.Controller.User) &&
		!slices.ContainsFunc(o.model.Offers.Value, func(offer state.Offer) bool { return offer.Application == o.name && !offer.Connections.Known() })
}

// unlisted counts the connections to the application's offers whose endpoint cannot be seen.
func (o *occupancy) unlisted() (n int) {
	for _, offer := range o.model.Offers.Value {
		if offer.Application == o.name {
			n += o.model.Status.Value.Unlisted(&offer)
		}
	}
	return n
}

func (o *occupancy) overfull(active []holder, planned []*plan.Relation) string {
	detail := fmt.Sprintf("%s takes %s", o.local(), prose.Count(o.endpoint.Limit, "relation"))
	if len(active) > 0 {
		detail += fmt.Sprintf(" and has %d: %s", len(active), prose.List(lists.Map(active, holderName)))
	}
	if len(planned) > 0 {
		detail += fmt.Sprintf("; the plan adds %d, with %s", len(planned), prose.List(lists.Map(planned, func(r *plan.Relation) string {
			if r.Model == o.model && r.Consumer.Name == o.name {
				return r.Offer.URL.String()
			}
			return r.Consumer.String()
		})))
	}
	return detail
}

func (o *occupancy) makeRoom(active []holder) []string {
	// Removing a requested relation would only have the next run ask for it again.
	others := lists.Filter(active, func(h holder) bool { return !h.requested })
	var fix []string
	if len(o.wanted) > o.endpoint.Limit {
		fix = []string{advice("Ask for at most %s on %s, or deploy another %s for the rest.", prose.Count(o.endpoint.Limit, "relation"), o.local(), o.name)}
	}
	if len(others) > 0 {
		fix = append(fix, advice("To make room, remove a relation that is no longer needed. Its charm may delete that relation's data:"))
	}
	removals := capped(lists.Map(others, holderRemoval))
	if len(others) > 1 || len(o.wanted) > o.endpoint.Limit {
		removals = withheld(removals...)
	}
	return append(fix, removals...)
}
