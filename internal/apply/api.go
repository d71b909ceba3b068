package apply

import (
	"context"
	"sync"

	"juju-xrel/internal/check"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/step"
	"juju-xrel/internal/topology"
)

// api implements step.API.
type api struct {
	config Config
	graph  *topology.Graph
	plan   *plan.Plan
	// saas holds the plan's entry for each consume that has one.
	saas map[step.Step]*plan.SAAS

	// One set of details serves every model that consumes the offer as that user.
	fetched onceEach[detailsKey]
	checked onceEach[*step.Consume]
}

type detailsKey struct {
	url  juju.OfferURL
	user string
}

func newAPI(config Config, graph *topology.Graph, p *plan.Plan) *api {
	a := &api{config: config, graph: graph, plan: p, saas: map[step.Step]*plan.SAAS{}}
	for _, saas := range p.SAAS() {
		a.saas[saas.Step] = saas
	}
	return a
}

func (a *api) Controller(c *topology.Controller) step.Controller { return a.config.Controller(c) }

func (a *api) Model(m *topology.Model) step.Model { return a.config.Model(m) }

func (a *api) ConsumeDetails(ctx context.Context, s *step.Consume) (step.ConsumeDetails, error) {
	// Only a superuser may name a user, even their own.
	key := detailsKey{url: s.URL}
	if s.ForOtherUser() {
		key.user = s.User
	}
	fetch := func() (step.ConsumeDetails, error) {
		return a.config.Controller(s.Offering.Controller).ConsumeDetails(ctx, key.url, key.user)
	}
	return a.checked.get(s, func() (step.ConsumeDetails, error) {
		details, err := a.fetched.get(key, fetch)
		if err != nil {
			return details, err
		}
		return a.check(s, details)
	})
}

// check judges the real consume details, of which the plan may have had only
// an estimate, and gives them as they are to be passed on.
func (a *api) check(s *step.Consume, details step.ConsumeDetails) (step.ConsumeDetails, error) {
	advertised := s.Offering.Controller.Advertise(details.Controller)
	if saas := a.saas[s]; saas != nil {
		for _, f := range check.Rejudge(a.graph, a.plan, saas, advertised) {
			if f.Blocks() {
				return details, refusedError{f}
			}
		}
	}
	details.Controller.Addresses = advertised.Addresses
	return details, nil
}

// refusedError is a check that fails on what was learnt during the run.
type refusedError struct{ finding.Finding }

func (e refusedError) Error() string { return "check " + string(e.ID) + " fails: " + e.Detail }

// onceEach works out the details for each key once, however many ask.
type onceEach[K comparable] struct{ results sync.Map }

func (o *onceEach[K]) get(key K, work func() (step.ConsumeDetails, error)) (step.ConsumeDetails, error) {
	result, _ := o.results.LoadOrStore(key, sync.OnceValues(work))
	return result.(func() (step.ConsumeDetails, error))()
}
