package apply

import (
	"context"
	"slices"
	"time"

	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/report"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// remove takes relations, then SAASes, then offers, each only once a reading
// shows that what came before it has gone on both sides.
func (r *run) remove(ctx context.Context) {
	r.sending(ctx, r.removeRelations)
	began := r.Clock.Now()
	for pause, sent := firstPause, r.plan.Pending() > 0; ctx.Err() == nil; pause = min(2*pause, longPause) {
		if r.removeSAASes(ctx)+r.removeOffers(ctx) > 0 {
			pause, sent = firstPause, true
		}
		w, done, total := r.unfinished(r.Clock.Now().Sub(began) < outagePatience)
		if done == total || !r.outcome.Waited {
			break
		}
		r.progress("Waiting for both sides to let go", done, total)
		// What has just been sent gets one look even if the time is up.
		if !r.pause(ctx, pause) && !sent {
			break
		}
		r.refresh(ctx, w)
		sent = false
	}
	r.account(ctx)
}

func (r *run) removeRelations(ctx context.Context) {
	pending := lists.Filter(r.plan.Relations(), func(relation *plan.Relation) bool { return relation.Step.Pending() })
	byModel(r, "Removing relations", pending, relationModel, func(model *topology.Model, relations []*plan.Relation) {
		for _, relation := range relations {
			if relation.Existing.Status == state.Broken {
				r.skip(relation.Step, "it is being removed already")
				continue
			}
			// The number, unlike the endpoints, cannot come to mean a relation made since.
			id := relation.Existing.ID
			r.deliver(ctx, single(relation.Step,
				func(ctx context.Context) error {
					// No status shows that a relation is dying, so this refusal is the only word of it.
					if err := r.Model(model).RemoveRelation(ctx, id); state.KindOf(err) != state.Dying {
						return err
					}
					return nil
				},
				func(ctx context.Context) (effect, error) {
					status, err := r.Model(model).Status(ctx)
					return effect{taken: !slices.ContainsFunc(status.Relations, func(s state.Relation) bool { return s.ID == id && s.Status != state.Broken })}, err
				}))
		}
	})
}

// removeSAASes takes those whose relations have gone, and counts those that it has settled.
func (r *run) removeSAASes(ctx context.Context) int {
	waiting := func(saas *plan.SAAS) bool { return r.waiting(saas.Step) }
	ready := lists.Filter(r.plan.SAAS(), func(saas *plan.SAAS) bool { return waiting(saas) && r.allGone(saas.Relations) })
	byModel(r, "Removing SAAS", ready, saasModel, func(model *topology.Model, list []*plan.SAAS) {
		var w watch
		var read time.Time
		w.add(model, false)
		for _, saas := range list {
			// Only a recent reading can show that nobody has related to it meanwhile.
			if r.Clock.Now().Sub(read) >= longPause {
				r.refresh(ctx, w)
				read = r.Clock.Now()
			}
			status := r.latest(model).Status
			switch seen := removalEffect(saas, status.Value); {
			case !status.Known():
				return
			case seen.taken:
				r.skip(saas.Step, "it has gone, or is being removed already")
			case seen.obstacle != nil:
				r.skip(saas.Step, "kept: "+seen.obstacle.Error())
			default:
				r.deliver(ctx, r.saasRemoval(saas))
			}
		}
	})
	return len(ready) - len(lists.Filter(ready, waiting))
}

// removeOffers takes those that nothing uses any more, and counts those that it has settled.
func (r *run) removeOffers(ctx context.Context) int {
	unused := func(offer *plan.Offer) bool {
		model := r.latest(offer.Model)
		seen := model.Offer(offer.URL.Name)
		return r.waiting(offer.Step) && model.Offers.Known() && !model.Omits(offer.URL.Name) &&
			(seen == nil || seen.UUID != offer.Existing.UUID || len(seen.Connections.Value) == 0) &&
			r.allGone(offer.Relations) && !slices.ContainsFunc(offer.SAAS, r.saasRemains)
	}
	// An offer is removed by its name, which may have changed hands since the last look.
	ready := lists.Filter(r.plan.Offers, unused)
	var w watch
	for _, offer := range ready {
		w.addOffering(offer)
	}
	r.refresh(ctx, w)
	ready = lists.Filter(ready, unused)
	r.eachOffer("Removing offers", ready, func(offer *plan.Offer) {
		switch seen := r.latest(offer.Model).Offer(offer.URL.Name); {
		case seen == nil:
			r.skip(offer.Step, "it has gone already")
		case seen.UUID != offer.Existing.UUID:
			r.skip(offer.Step, "kept: the name now stands for a new offer")
		default:
			r.deliver(ctx, single(offer.Step,
				func(ctx context.Context) error {
					return r.Controller(offer.Model.Controller).RemoveOffer(ctx, offer.URL)
				},
				func(ctx context.Context) (effect, error) {
					found, err := r.lookAtOffer(ctx, offer)
					return effect{taken: found == nil || found.UUID != offer.Existing.UUID}, err
				}))
		}
	})
	return len(ready)
}

// unfinished gives the models that still have something to wait for, and counts
// the things that have not. A relation that is cut off is waited for only early
// on: it goes then if the offering side never heard of it.
func (r *run) unfinished(early bool) (w watch, done, total int) {
	count := func(open bool, offer *plan.Offer, consuming *topology.Model) {
		if total++; !open {
			done++
			return
		}
		if w.addOffering(offer); consuming != nil {
			w.add(consuming, false)
		}
	}
	for _, offer := range r.plan.Offers {
		stuck := false
		for _, saas := range offer.SAAS {
			failed := false
			for _, relation := range saas.Relations {
				seen := r.presence(relation)
				hopeless := r.ended(relation.Step).Result == report.Failed || seen == cutOff && !early
				failed = failed || hopeless
				count(!hopeless && seen != gone, offer, saas.Model)
			}
			if saas.Step.Pending() {
				failed = failed || r.ended(saas.Step).Result == report.Failed || r.saasKept(saas)
				count(!failed && r.saasRemains(saas), offer, saas.Model)
			}
			stuck = stuck || failed
		}
		if offer.Step.Pending() {
			count(!stuck && r.waiting(offer.Step), offer, nil)
		}
	}
	return w, done, total
}
