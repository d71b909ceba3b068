package apply

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"juju-xrel/internal/check"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
	"juju-xrel/internal/step"
	"juju-xrel/internal/topology"
)

// saasPatience bounds the wait for a SAAS's first status. A controller that
// cannot connect says so well within it.
const saasPatience = 30 * time.Second

func (r *run) consume(ctx context.Context) {
	type ticket struct {
		offer *plan.Offer
		user  string
	}
	// One set of details serves every model that consumes the offer as that user.
	details := map[ticket]func() (step.ConsumeDetails, error){}
	var ready []*plan.SAAS
	for _, saas := range r.plan.SAAS() {
		if !saas.Step.Pending() || ctx.Err() != nil {
			continue
		}
		if why := r.unready(saas); why != "" {
			r.skip(saas.Step, why)
			continue
		}
		ready = append(ready, saas)
		if key := (ticket{saas.Offer, saas.ConsumeAs}); details[key] == nil {
			details[key] = r.beginDetails(ctx, saas)
		}
	}

	byModel(r, "Consuming", ready, saasModel, func(model *topology.Model, list []*plan.SAAS) {
		var steps []*plan.Step
		specs := map[*plan.Step]step.ConsumeSpec{}
		for _, saas := range list {
			given, err := details[ticket{saas.Offer, saas.ConsumeAs}]()
			if err == nil {
				given, err = r.judge(saas, given)
			}
			if err == nil {
				steps, specs[saas.Step] = append(steps, saas.Step), step.ConsumeSpec{URL: saas.Offer.URL, SAAS: saas.Name, Details: given}
			} else if ctx.Err() == nil {
				r.fail(saas.Step, err)
			}
		}
		r.deliver(ctx, change{
			steps: steps,
			send: func(ctx context.Context, steps []*plan.Step) []error {
				var batch []step.ConsumeSpec
				for _, step := range steps {
					batch = append(batch, specs[step])
				}
				return r.Model(model).Consume(ctx, batch)
			},
			look: func(ctx context.Context) (func(*plan.Step) effect, error) {
				status, err := r.Model(model).Status(ctx)
				return func(step *plan.Step) effect { return consumeEffect(step, status) }, err
			},
		})
	})
}

// beginDetails asks for a SAAS's consume details, and gives a function that waits for them.
func (r *run) beginDetails(ctx context.Context, saas *plan.SAAS) func() (step.ConsumeDetails, error) {
	offering, user := saas.Offer.Model.Controller, saas.ConsumeAs
	// Only a superuser may name a user, even their own.
	if juju.SameUser(user, offering.User) {
		user = ""
	}
	wait := sync.OnceValues(func() (step.ConsumeDetails, error) {
		return r.Controller(offering).ConsumeDetails(ctx, saas.Offer.URL, user)
	})
	go func() { _, _ = wait() }()
	return wait
}

// unready says which earlier step a consume lacks, if any.
func (r *run) unready(saas *plan.SAAS) string {
	offer := saas.Offer
	switch {
	case offer.Existing == nil && !r.holds(offer.Step):
		return "the offer was not made"
	case !r.holds(offer.Step) && (saas.Existing != nil || !slices.ContainsFunc(saas.Relations, r.offered)):
		return "the offer was not updated"
	}
	for _, grant := range offer.Grants {
		if juju.SameUser(grant.User, saas.ConsumeAs) && grant.Had < juju.OfferConsume && !r.holds(grant) {
			return grant.User + " was not granted access"
		}
	}
	return ""
}

// offered reports whether the offer has the endpoint that a relation needs.
func (r *run) offered(relation *plan.Relation) bool {
	step := relation.Offer.Step
	return r.holds(step) || step.Change == plan.ChangeUpdate && !slices.Contains(step.Added, relation.Offered.Name)
}

// judge checks the real consume details, of which the plan may have had only
// an estimate, and gives them as they are to be passed on.
func (r *run) judge(saas *plan.SAAS, details step.ConsumeDetails) (step.ConsumeDetails, error) {
	if planned := saas.Step.OfferUUID; planned != "" && planned != details.Offer {
		return details, fmt.Errorf("offer %s was made anew after it was checked", saas.Offer.URL)
	}
	offering := saas.Offer.Model.Controller
	advertised := offering.Advertise(details.Controller)
	for _, finding := range check.Rejudge(r.snapshot, saas, advertised) {
		if finding.Blocks() {
			return details, refusedError{finding}
		}
	}
	details.Controller.Addresses = advertised.Addresses
	return details, nil
}

// consumed says why a status does not show a consume step's SAAS. Juju reports
// success for several calls that leave none, or leave it pointing elsewhere.
func consumed(step *plan.Step, status state.Status) error {
	switch saas, found := status.SAAS[step.SAAS]; {
	case !found:
		return fmt.Errorf("the controller accepted the call, but %s has no SAAS %s", step.Model, step.SAAS)
	case !standsFor(saas, step):
		return fmt.Errorf("SAAS %s in %s stands for %s, not %s", step.SAAS, step.Model, saas.URL, step.Offer)
	case saas.Dying:
		return fmt.Errorf("SAAS %s in %s is being removed", step.SAAS, step.Model)
	case len(state.MissingEndpoints(saas.Endpoints, step.Added)) > 0:
		return fmt.Errorf("the controller accepted the call, but SAAS %s in %s still lacks %s", step.SAAS, step.Model, prose.List(step.Added))
	}
	return nil
}

// consumeEffect rules out a second call on a name that has changed hands, since
// Juju would add the endpoints to the other SAAS.
func consumeEffect(step *plan.Step, status state.Status) effect {
	err := consumed(step, status)
	if saas, found := status.SAAS[step.SAAS]; found && (saas.Dying || !standsFor(saas, step)) {
		return effect{obstacle: err}
	}
	return effect{taken: err == nil}
}

// standsFor reports whether a SAAS has the URL that the plan found on it, or
// that this run gave it. A controller may drop its own name from the latter.
func standsFor(saas state.SAAS, step *plan.Step) bool {
	if step.Change != plan.ChangeCreate {
		return saas.URL == step.SAASURL
	}
	nickname := saas.URL.Model.Controller
	return saas.URL.SamePath(step.Offer) && (nickname == "" || nickname == step.Offer.Model.Controller)
}

// awaitSAAS waits until each SAAS that is about to be related has heard from
// its offer. A dead path shows here, before any charm hook has fired.
func (r *run) awaitSAAS(ctx context.Context) {
	silent := lists.Filter(r.plan.SAAS(), func(saas *plan.SAAS) bool {
		if saas.Step.Pending() {
			return r.holds(saas.Step)
		}
		// One left by an interrupted run gets the same wait.
		return saas.Existing.Fault != state.SAASSound && slices.ContainsFunc(saas.Relations, (*plan.Relation).Pending)
	})
	total := len(silent)
	deadline := r.Clock.Now().Add(saasPatience)
	if r.deadline.Before(deadline) {
		deadline = r.deadline
	}
	for pause := firstPause; len(silent) > 0 && ctx.Err() == nil; pause = min(2*pause, longPause) {
		r.progress("Waiting for each SAAS to hear from its offer", total-len(silent), total)
		var w watch
		for _, saas := range silent {
			w.add(saas.Model, false)
		}
		if r.refresh(ctx, w); ctx.Err() != nil {
			return
		}
		last := !r.Clock.Now().Before(deadline)
		silent = slices.DeleteFunc(silent, func(saas *plan.SAAS) bool { return r.answered(saas, last) })
		if len(silent) > 0 && (last || r.Clock.Sleep(ctx, min(pause, deadline.Sub(r.Clock.Now()))) != nil) {
			return
		}
	}
}

// answered reports whether a SAAS's status has said anything, and fails what that rules out.
func (r *run) answered(saas *plan.SAAS, lastLook bool) bool {
	status := r.latest(saas.Model).Status
	if !status.Known() {
		return false
	}
	seen := status.Value.SAAS[saas.Name]
	err := consumed(saas.Step, status.Value)
	switch {
	case err != nil:
	case seen.Fault == state.SAASSilent:
		return false
	case seen.Fault == state.SAASSound:
		return true
	case seen.Fault == state.SAASRefused && saas.Existing != nil && !lastLook && slices.ContainsFunc(saas.Offer.Grants, (*plan.Step).Pending):
		// The refusal may date from before this run's grant: Juju tries again only after a while.
		return false
	default:
		err = check.SAASError{SAAS: seen}
	}
	if saas.Step.Pending() {
		r.fail(saas.Step, err)
		return true
	}
	for _, relation := range lists.Filter(saas.Relations, (*plan.Relation).Pending) {
		r.fail(relation.Step, err)
	}
	return true
}
