package apply

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/state"
	"juju-xrel/internal/step"
	"juju-xrel/internal/topology"
)

func (r *run) offer(ctx context.Context) {
	pending := lists.Filter(r.plan.Offers, func(o *plan.Offer) bool { return o.Step.Pending() })
	r.eachOffer("Offering", pending, func(offer *plan.Offer) {
		spec := step.OfferSpec{Model: offer.Step.ModelUUID, Name: offer.URL.Name, Application: offer.Step.Application, Endpoints: state.EndpointNames(offer.Step.Endpoints)}
		if offer.Existing != nil {
			spec.Description = offer.Existing.Description
		}
		r.deliver(ctx, single(offer.Step,
			func(ctx context.Context) error { return r.Controller(offer.Model.Controller).Offer(ctx, spec) },
			func(ctx context.Context) (effect, error) {
				found, err := r.lookAtOffer(ctx, offer)
				return offerEffect(spec, offer.Existing, found), err
			}))
	})
}

// offerEffect allows a second call only on the offer that was planned for:
// Juju would repoint any other, and drop the endpoints that the call leaves out.
func offerEffect(spec step.OfferSpec, planned, found *state.Offer) effect {
	switch {
	case found == nil && planned == nil:
		return effect{}
	case found == nil || planned != nil && planned.UUID != found.UUID || found.Application != spec.Application:
	case len(state.MissingEndpoints(found.Endpoints, spec.Endpoints)) == 0:
		return effect{taken: true}
	case planned != nil && slices.Equal(state.EndpointNames(planned.Endpoints), state.EndpointNames(found.Endpoints)):
		return effect{}
	}
	return effect{obstacle: fmt.Errorf("someone else has changed offer %s since it was checked", spec.Name)}
}

func (r *run) grant(ctx context.Context) {
	pending := lists.Filter(r.plan.Offers, func(o *plan.Offer) bool { return slices.ContainsFunc(o.Grants, (*plan.Step).Pending) })
	total := 0
	for _, offer := range pending {
		total += len(lists.Filter(offer.Grants, (*plan.Step).Pending))
	}
	defer r.begin("Granting", total)()
	r.eachOffer("", pending, func(offer *plan.Offer) {
		steps := lists.Filter(offer.Grants, (*plan.Step).Pending)
		if offer.Existing == nil && !r.holds(offer.Step) {
			r.skipAfter(ctx, "the offer was not made", steps...)
			return
		}
		r.deliver(ctx, change{
			steps: steps,
			send: func(ctx context.Context, steps []*plan.Step) []error {
				var grants []juju.Grant
				for _, step := range steps {
					grants = append(grants, juju.Grant{User: step.User, Access: step.Access})
				}
				return r.Controller(offer.Model.Controller).Grant(ctx, offer.URL, grants)
			},
			look: func(ctx context.Context) (func(*plan.Step) effect, error) {
				found, err := r.lookAtOffer(ctx, offer)
				return func(step *plan.Step) effect {
					if found == nil || step.OfferUUID != "" && step.OfferUUID != found.UUID {
						return effect{obstacle: fmt.Errorf("someone else has removed offer %s since it was checked", offer.URL.Name)}
					}
					return effect{taken: found.GrantOf(step.User) >= step.Access}
				}, err
			},
		})
	})
}

// offersAtOnce bounds the calls for one model's offers that are in flight together.
const offersAtOnce = 8

func (r *run) eachOffer(activity string, offers []*plan.Offer, do func(*plan.Offer)) {
	byModel(r, activity, offers, offerModel, func(_ *topology.Model, offers []*plan.Offer) {
		for batch := range slices.Chunk(offers, offersAtOnce) {
			var group sync.WaitGroup
			for _, offer := range batch {
				group.Go(func() { do(offer) })
			}
			group.Wait()
		}
	})
}

// skipAfter passes over steps because one that they need was not done, unless
// an interruption is the cause of that.
func (r *run) skipAfter(ctx context.Context, why string, steps ...*plan.Step) {
	for _, step := range steps {
		if ctx.Err() == nil {
			r.skip(step, why)
		}
	}
}
