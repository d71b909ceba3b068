package check

import (
	"fmt"
	"maps"
	"slices"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

func saasConflict(j *judge) {
	saasObstacles(j)
	reused := lists.Filter(j.relations, func(r *plan.Relation) bool { return r.SAAS.Existing != nil })
	for model, relations := range lists.GroupBy(reused, consumingModel) {
		j.doubled(model, relations)
	}
	for offer, relations := range lists.GroupBy(reused, offerOf) {
		j.perhapsStale(offer, relations)
	}
	j.otherwisePass(len(j.relations) > 0, "each SAAS name is free, or stands for its offer already")
}

func saasObstacles(j *judge) {
	type place struct {
		kind  plan.ObstacleKind
		model juju.ModelRef
		offer juju.OfferURL
		name  string
	}
	for _, obstacles := range lists.GroupBy(j.obstacles(), func(o plan.Obstacle) place { return place{o.Kind, o.Model, o.Offer, o.Name} }) {
		f := j.saasClash(obstacles[0])
		f.Status = Fail
		j.report(f)
	}
}

const saasKey = "--saas %[1]s (saas: %[1]s in a manifest)"

func (j *judge) saasClash(o plan.Obstacle) Finding {
	f := Finding{Subject: o.Model.String() + "." + o.Name}
	switch o.Kind {
	case plan.NameOfApplication:
		f.Detail = fmt.Sprintf("%s already has an application called %s", o.Model, o.Name)
		f.Why = "Applications and SAASes share one set of names, so Juju would refuse to consume the offer under this one."
		f.Fix = []string{j.otherName(o)}
	case plan.NameOfOtherOffer:
		f.Detail = fmt.Sprintf("in %s the name %s stands for %s, not %s", o.Model, o.Name, o.Others[0], o.Offer)
		f.Why = "Juju would refuse the name, or report success and leave it pointing at the other offer."
		f.Fix = append([]string{j.otherName(o)}, j.ifMoved(o)...)
	case plan.ConsumedAlready:
		f.Detail = fmt.Sprintf("%s consumes %s as %s, and the request calls it %s", o.Model, o.Offer, prose.List(o.Others), o.Name)
		f.Why = "A model should consume an offer once: Juju 3 makes a second SAAS that misbehaves, and Juju 4 reports success and makes none."
		if j.plan.Goal.Removes() {
			f.Why = "Nothing is removed under a name other than the one asked for."
		}
		f.Fix = []string{advice("Leave the SAAS name out, or use "+saasKey+".", o.Others[0])}
	case plan.Doubled:
		f.Subject = o.Model.String()
		f.Detail = fmt.Sprintf("%s consumes %s %d times, as %s", o.Model, o.Offer, len(o.Others), prose.List(o.Others))
		f.Why = "Picking one of them would be a guess."
		f.Fix = []string{advice("Choose one, as with "+saasKey+".", o.Others[0])}
	case plan.Undecided:
		return j.undecided(o)
	case plan.Stale:
		f.Detail = fmt.Sprintf("SAAS %s stands for an offer %s that has been removed", o.Name, o.Offer)
		f.Why, f.Fix = tiedForGood, offerGone(o.Model, j.status(o.Model), o.Name)
	case plan.SAASDying:
		f.Detail = fmt.Sprintf("SAAS %s is being removed", o.Name)
		f.Why = "Until it has gone, Juju can neither relate to it nor reuse its name."
		f.Fix = []string{advice("Wait until it has left the status, then run this again. If it stays, look for a failed hook or a lost offering controller."), inModel(o.Model, "status", "--relations")}
	default:
		f.Detail = fmt.Sprintf("SAAS %s lacks endpoint %s, which %s gained after it was consumed", o.Name, prose.List(o.Others), o.Offer)
		f.Why = "Juju 4 never updates a SAAS: consuming again reports success and changes nothing."
		f.Fix = append([]string{advice("Offer %s under a new name and consume that.", prose.List(o.Others)), advice("Or replace the SAAS.")}, withheld(j.replaceSAAS(o.Model, o.Name)...)...)
	}
	return f
}

func (j *judge) status(ref juju.ModelRef) state.Status {
	if model := j.index.models[ref]; model != nil {
		return model.Status.Value
	}
	return state.Status{}
}

func (j *judge) otherName(o plan.Obstacle) string {
	status := j.status(o.Model)
	suffix := o.Offer.Model.Name
	if juju.CheckSAASName(o.Name+"-"+suffix) != nil {
		suffix = "saas"
	}
	return advice("Consume it under a free name, as with "+saasKey+".", freeName(o.Name, suffix, func(name string) bool {
		_, application := status.Applications[name]
		_, saas := status.SAAS[name]
		return application || saas || name == o.Name
	}))
}

// ifMoved explains a SAAS that differs from the offer only in its controller, or whose controller is lost.
func (j *judge) ifMoved(o plan.Obstacle) []string {
	saas, found := j.status(o.Model).SAAS[o.Name]
	old := saas.URL.Model.Controller
	_, known := j.snapshot.Store[old]
	switch {
	case !found:
		return nil
	case saas.URL.SamePath(o.Offer):
		return append([]string{advice("If the model has moved from %s to %s, replace the old SAAS instead.", old, o.Offer.Model.Controller)}, withheld(j.replaceSAAS(o.Model, o.Name)...)...)
	case old != "" && !known:
		return []string{advice("This client knows no controller %s. If that is gone, Juju may be unable to remove the old SAAS.", old)}
	}
	return nil
}

func (j *judge) undecided(o plan.Obstacle) Finding {
	status := j.status(o.Model)
	return Finding{
		Subject: o.Model.String(),
		Detail: fmt.Sprintf("cannot tell whether SAAS %s stands for %s", listOf(o.Others, func(name string) string {
			return fmt.Sprintf("%s (%s)", name, status.SAAS[name].URL)
		}), o.Offer),
		Why: "The controller in a SAAS's URL is the nickname used by whoever consumed it. Neither this client's store nor the offer's connections say which controller it means.",
		Fix: []string{
			advice("If it is this offer, say so with "+saasKey+".", o.Others[0]),
			advice("If it is another, or its controller is gone, give a SAAS name that the model does not use."),
		},
	}
}

func (j *judge) replaceSAAS(ref juju.ModelRef, name string) []string {
	return replaceSAAS(ref, name, j.status(ref).RelationsOf(name, ""))
}

// replaceSAAS gives the fix for a SAAS that only consuming afresh can mend.
func replaceSAAS(model juju.ModelRef, name string, relations []state.Relation) []string {
	first := advice("Remove the SAAS, then apply again:")
	if len(relations) > 0 {
		first = advice("Remove the SAAS, then apply again. This ends its relations with %s, whose data the charms may delete:", listOf(relations, func(r state.Relation) string {
			_, far, _ := r.From(name)
			return far.String()
		}))
	}
	return []string{first, inModel(model, "remove-saas", name)}
}

const tiedForGood = "A SAAS is tied to one offer for good. A new offer of the same name does not revive it."

// offerGone gives the fix for a SAAS whose offer is missing. Unless Juju has
// terminated it, only a nickname says that we looked on the right controller.
func offerGone(model juju.ModelRef, status state.Status, name string) []string {
	saas, fix := status.SAAS[name], replaceSAAS(model, name, status.RelationsOf(name, ""))
	if saas.Fault == state.SAASTerminated {
		return fix
	}
	return append([]string{advice("Juju has not terminated the SAAS. First make sure that whoever consumed %s meant the same controller as you.", saas.URL)}, withheld(fix...)...)
}

// doubled warns of a second SAAS for an offer, where the request could still tell which it means.
func (j *judge) doubled(model *topology.Model, relations []*plan.Relation) {
	all := model.Status.Value.SAAS
	twins := map[juju.OfferURL][]string{}
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if saas := all[name]; saas.Fault != state.SAASTerminated && !saas.Dying {
			twins[saas.URL] = append(twins[saas.URL], name)
		}
	}
	for saas := range lists.GroupBy(relations, saasOf) {
		if names := twins[saas.Existing.URL]; len(names) > 1 {
			j.report(Finding{
				Status:  Warn,
				Subject: model.Ref.String(),
				Detail:  fmt.Sprintf("%s consumes %s %d times, as %s", model.Ref, saas.Offer.URL, len(names), prose.List(names)),
				Why:     "Juju 3 allows this but is known to mishandle it, and Juju 4 keeps one SAAS for an offer.",
				Fix:     []string{advice("Move the relations to one of them, and remove the rest with juju remove-saas."), inModel(model.Ref, "status", "--relations")},
			})
		}
	}
}

// perhapsStale finds a SAAS that looks alive while the offer knows none of its
// relations. Juju does not show which offer UUID a SAAS is tied to.
func (j *judge) perhapsStale(offer *plan.Offer, relations []*plan.Relation) {
	if offer.Existing == nil || !offer.Existing.Connections.Known() {
		return
	}
	connected := map[juju.UUID]bool{}
	for _, c := range offer.Existing.Connections.Value {
		connected[c.Model] = true
	}
	for saas, requested := range lists.GroupBy(relations, saasOf) {
		joined := lists.Filter(saas.Others, func(r state.Relation) bool { return r.Status == state.Joined })
		// A requested relation in this state is for relation-health to report.
		if connected[saas.Model.UUID] || len(joined) == 0 || saas.Existing.Fault != state.SAASSound || slices.ContainsFunc(requested, exists) {
			continue
		}
		j.report(Finding{
			Status:  Warn,
			Subject: saas.Model.Ref.String() + "." + saas.Name,
			Detail:  fmt.Sprintf("SAAS %s has %s, but %s lists no connection from %s", saas.Name, prose.Count(len(joined), "joined relation"), offer.URL, saas.Model.Ref),
			Why:     "It may be tied to an earlier offer of the same name. A new relation to it would then never reach the offering side.",
			Fix:     withheld(replaceSAAS(saas.Model.Ref, saas.Name, saas.Others)...),
		})
	}
}
