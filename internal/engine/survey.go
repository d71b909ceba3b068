package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/observe"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
	"juju-xrel/internal/survey"
	"juju-xrel/internal/topology"
)

// Survey reads what exists in the scopes, with its far ends. It reads too little to diagnose anything.
func (s *Session) Survey(ctx context.Context, scopes []juju.Scope) (*survey.Survey, error) {
	r := s.begin(ctx)
	defer r.close()
	if err := r.readScopes(scopesQuery(scopes)); err != nil {
		return nil, err
	}
	return survey.Take(r.graph), nil
}

// Status is Survey with the cause of each unhealthy relation.
func (s *Session) Status(ctx context.Context, scopes []juju.Scope) (*survey.Survey, error) {
	r := s.begin(ctx)
	defer r.close()
	if err := r.readScopes(withAddresses(scopesQuery(scopes))); err != nil {
		return nil, err
	}
	if err := r.readUnhealthy(); err != nil {
		return nil, err
	}
	found := survey.Take(r.graph)
	addLostScopes(found, r.graph, scopes)
	return found, nil
}

// addLostScopes makes a gap of each scope that has gone since a watch began.
func addLostScopes(found *survey.Survey, graph *topology.Graph, scopes []juju.Scope) {
	for i, scope := range scopes {
		if err := checkScopes(graph, scopes[i:i+1]); err != nil {
			found.SetGap(scope, err)
		}
	}
}

// RequestStatus is Status for just a request's relations, those that do not exist included.
func (s *Session) RequestStatus(ctx context.Context, request manifest.Request) (*survey.Survey, error) {
	r := s.begin(ctx)
	defer r.close()
	expansion, err := r.expandForStatus(request)
	if err != nil {
		return nil, err
	}
	if err := r.readStatusOf(expansion.Request); err != nil {
		return nil, err
	}
	return surveyOf(r.graph, expansion), nil
}

// readStatusOf reads all that status says of a request's relations.
func (r *Reading) readStatusOf(request manifest.Request) error {
	if err := r.read(withAddresses(r.session.queryOfModels(request))); err != nil {
		return err
	}
	return r.readUnhealthy()
}

// expandForStatus reads only what it takes to expand a request's patterns and --only.
func (r *Reading) expandForStatus(request manifest.Request) (plan.Expansion, error) {
	if !needsExpanding(request) {
		return plan.Expansion{Request: request}, nil
	}
	query := observe.Query{Request: request, Kinds: state.KindModelConfig}
	if request.HasPatterns() && request.Relations() > 0 {
		// The charms tell whether a written consumer and a match are one relation.
		query.Kinds |= state.KindCharms
	}
	return r.expand(query)
}

func surveyOf(graph *topology.Graph, expansion plan.Expansion) *survey.Survey {
	found := survey.OfRequest(graph, expansion.Request)
	for _, unsearched := range expansion.Unsearched {
		// The cause is not wrapped: even a model that the user may not read is fatal here.
		found.SetGap(unsearched.Scope, errors.New(unsearched.String()))
	}
	return found
}

func modelsOf(request manifest.Request) []juju.Scope {
	var scopes []juju.Scope
	for _, offer := range request.Offers {
		scopes = append(scopes, juju.Scope{Model: offer.URL.Model})
		for _, consumer := range offer.Consumers {
			scopes = append(scopes, juju.Scope{Model: consumer.Application.Model})
		}
	}
	return scopes
}

func scopesQuery(scopes []juju.Scope) observe.Query {
	// A model's egress-subnets tell a relation's via from what it would announce anyway.
	return observe.Query{Scopes: scopes, Reach: observe.FarEnds, Kinds: state.KindModelConfig}
}

// withAddresses adds to a query the addresses that the relations' ends have published.
func withAddresses(query observe.Query) observe.Query {
	query.Kinds |= state.KindRelationData
	return query
}

// readScopes answers a query, and checks its scopes unless an earlier read has found them.
func (r *Reading) readScopes(query observe.Query) error {
	if err := r.read(query); err != nil || r.session.rereading {
		return err
	}
	return checkScopes(r.graph, query.Scopes)
}

// checkScopes refuses a scope that means nothing, or several models. What
// cannot be read is no error here: the survey has it as a gap.
func checkScopes(graph *topology.Graph, scopes []juju.Scope) error {
	for _, scope := range scopes {
		if err := cmp.Or(checkModelFound(graph, scope.Model), checkOfferFound(graph, scope)); err != nil {
			return err
		}
	}
	return nil
}

func checkOfferFound(graph *topology.Graph, scope juju.Scope) error {
	model := graph.Targets[scope.Model].Model
	if scope.Offer == "" || model == nil || !model.Offers.Known() {
		return nil
	}
	url := model.Ref.Offer(scope.Offer)
	if model.Offer(url.Name) != nil || model.OfferExistsUnlisted(url.Name) || model.ApplicationInScope(url.Name) {
		return nil
	}
	others := lists.Map(model.Offers.Value, func(offer state.Offer) string { return offer.URL.Name })
	others = lists.Set(slices.AppendSeq(others, maps.Keys(model.Status.Value.Applications)))
	if len(others) == 0 {
		return InputError{fmt.Errorf("you can see no offer %s, and no other in that model", url)}
	}
	return InputError{fmt.Errorf("you can see no offer or application %s: that model has %s", url, prose.List(others))}
}

func checkModelFound(graph *topology.Graph, ref juju.ModelRef) error {
	controller, target := graph.Controllers[ref.Controller], graph.Targets[ref]
	unread := cmp.Or(controller.Fault, controller.Models.Fault) != state.Fault{} && !controller.Models.Known()
	switch {
	case ref.Name == "" || target.Model != nil || unread:
		return nil
	case target.Presence == state.Moved:
		return InputError{fmt.Errorf("you can see no model %s: %w", ref, target.Err())}
	case target.Err() != nil:
		return target.Err()
	case len(target.Candidates) > 1:
		return InputError{fmt.Errorf("%s may mean %s", ref, prose.List(lists.Strings(target.Candidates)))}
	}
	return InputError{fmt.Errorf("you can see no model %s: 'juju models -c %s' lists them", ref, ref.Controller)}
}

// readUnhealthy reads, of each unhealthy relation, all that a plan of it would, so that
// both give the same cause and fix. So it does for one with a doubtful address,
// which may prove to be of the other end's own cluster. A healthy estate costs no further call.
func (r *Reading) readUnhealthy() error {
	unhealthy := lists.Filter(r.graph.Inventory().Links, func(link *topology.Link) bool {
		verdict := link.Assess()
		return verdict.Health != topology.HealthOK && verdict.Cause != topology.CauseUnread || len(verdict.Addresses) > 0
	})
	if len(unhealthy) == 0 {
		return nil
	}
	return r.read(observe.Query{Request: requestFor(unhealthy), Kinds: state.AllKinds})
}

// requestFor names existing relations as a request would.
func requestFor(links []*topology.Link) manifest.Request {
	offerOf := func(link *topology.Link) juju.OfferURL {
		if !link.Offering.Present() {
			// Its model was not found, so there is no more to read of that side.
			return juju.OfferURL{}
		}
		return link.URL
	}
	var request manifest.Request
	for url, group := range lists.GroupBy(links, offerOf) {
		consumers := lists.Map(group, func(link *topology.Link) manifest.ConsumerRequest {
			return manifest.ConsumerRequest{Application: link.Consumer, OfferEndpoint: link.SAAS.Endpoint}
		})
		request.Offers = append(request.Offers, manifest.OfferRequest{URL: url, Consumers: consumers})
	}
	return request
}

// Unread joins the errors of a survey's fatal gaps.
func Unread(found *survey.Survey) error {
	return errors.Join(found.FatalErrors()...)
}
