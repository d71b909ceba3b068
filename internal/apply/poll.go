package apply

import (
	"cmp"
	"context"
	"sync"
	"time"

	"juju-xrel/internal/plan"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// A wait looks again soon, since most changes are quick, and then at a pace
// that a busy controller will not notice.
const (
	firstPause = 250 * time.Millisecond
	longPause  = 2 * time.Second
)

// outagePatience is how long a removal waits for an offering controller that
// has stopped answering, before it does what it can without.
const outagePatience = 30 * time.Second

// lastLook is how far past the end of the wait a read may run. The status of a
// large model takes a while, but a controller that hangs must not hold the run.
const lastLook = 30 * time.Second

var errTimeUp = &state.Fault{Kind: state.Unreachable, Message: "no reply before the wait ended"}

// watch is a set of models to read again. Each is read once for all its relations.
type watch struct {
	models []*topology.Model
	// offering says, of each model, whether its offers are wanted too.
	offering map[*topology.Model]bool
}

func (w *watch) add(model *topology.Model, offering bool) {
	if w.offering == nil {
		w.offering = map[*topology.Model]bool{}
	}
	if _, have := w.offering[model]; !have {
		w.models = append(w.models, model)
	}
	w.offering[model] = w.offering[model] || offering
}

// addOffering leaves out a model that was not there to be read when the run began.
func (w *watch) addOffering(offer *plan.Offer) {
	if offer.Model.UUID != "" {
		w.add(offer.Model, true)
	}
}

// refresh reads the watched models again. An interrupted read leaves the last one standing.
func (r *run) refresh(ctx context.Context, w watch) {
	byModel(r, "", w.models, func(m *topology.Model) *topology.Model { return m }, func(model *topology.Model, _ []*topology.Model) {
		fresh := *r.latest(model)
		bounded, cancel := context.WithTimeoutCause(ctx, max(0, r.deadline.Sub(r.Clock.Now()))+lastLook, errTimeUp)
		defer cancel()
		var group sync.WaitGroup
		if w.offering[model] {
			group.Go(func() { fresh.Offers = state.Read(r.Controller(model.Controller).Offers(bounded, model.Ref)) })
		}
		if !model.Status.Denied() {
			fresh.Status = state.Read(r.Model(model).Status(bounded))
		}
		group.Wait()
		var named []string
		for application := range model.Charms {
			named = append(named, application)
		}
		if fresh.Status.Value = fresh.Status.Value.Trim(named); ctx.Err() == nil {
			r.remember(model, &fresh)
		}
	})
}

func (r *run) remember(model, fresh *topology.Model) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.current = r.graph().With(fresh.Model)
	if _, noted := r.unheard[model]; fresh.Offers.Known() {
		delete(r.unheard, model)
	} else if !noted && model.Offers.Known() {
		r.unheard[model] = r.Clock.Now()
	}
}

// mayComeBack reports whether a model's offers stopped answering only a short while ago.
func (r *run) mayComeBack(model *topology.Model) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	since, noted := r.unheard[model]
	return noted && r.Clock.Now().Sub(since) < outagePatience
}

// latest gives the model as it was last read.
func (r *run) latest(model *topology.Model) *topology.Model {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.graph().Current(model)
}

// graph gives the latest reading. It needs the lock.
func (r *run) graph() *topology.Graph { return cmp.Or(r.current, r.snapshot) }

// link gives a relation with both ends as they were last read.
func (r *run) link(relation *plan.Relation) *topology.Link {
	r.mu.Lock()
	defer r.mu.Unlock()
	return relation.LinkIn(r.graph())
}

// lookAtOffer reads one offer afresh; it is nil if there is none.
func (r *run) lookAtOffer(ctx context.Context, offer *plan.Offer) (*state.Offer, error) {
	offers, err := r.Controller(offer.Model.Controller).Offers(ctx, offer.Model.Ref)
	return state.FindOffer(offers, offer.URL.Name), err
}
