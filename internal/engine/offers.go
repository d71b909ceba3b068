package engine

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/observe"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
	"juju-xrel/internal/survey"
	"juju-xrel/internal/topology"
)

// Offers lists the offers in the scopes that pass a filter. However many fit
// the filter's application, what their checks need is read once, for all together.
func (s *Session) Offers(
	ctx context.Context, scopes []juju.Scope, filter survey.OfferFilter,
) (*survey.OfferList, error) {
	r := s.begin(ctx)
	defer r.close()
	if err := r.readScopes(offersQuery(scopes, filter)); err != nil {
		return nil, err
	}
	list := survey.ListOffers(r.graph, scopes, filter)
	if filter.For.Name == "" {
		return list, nil
	}

	consuming, err := findApplication(r.graph, filter.For)
	if err != nil {
		return nil, err
	}
	request := list.KeepFitting(consuming)
	if len(request.Offers) == 0 {
		return list, nil
	}
	if err := r.read(observe.Query{Request: request, Kinds: state.AllKinds}); err != nil {
		return nil, err
	}
	return list, list.Judge(r.graph)
}

func offersQuery(scopes []juju.Scope, filter survey.OfferFilter) observe.Query {
	// Before 4.0 only a charm has its endpoints' limits.
	query := scopesQuery(scopes)
	query.Kinds |= state.KindCharms
	if filter.User != "" {
		query.Users, query.Kinds = []string{filter.User}, query.Kinds|state.KindUsers
	}
	if filter.For.Name != "" {
		query.Request.Offers = []manifest.OfferRequest{consumedBy(juju.OfferURL{}, filter.For)}
	}
	return query
}

// findApplication gives the model of an application whose endpoints have been read.
func findApplication(graph *topology.Graph, ref juju.ApplicationRef) (*topology.Model, error) {
	controller := graph.Controllers[ref.Model.Controller]
	if err := cmp.Or(controller.Err(), controller.Models.Err(), checkModelFound(graph, ref.Model)); err != nil {
		return nil, err
	}
	model := graph.Targets[ref.Model].Model
	if !model.Status.Known() {
		return nil, fmt.Errorf("cannot read %s: %s", model.Ref, model.Status.Why())
	}
	applications := model.Status.Value.Applications
	if _, deployed := applications[ref.Name]; !deployed {
		have := cmp.Or(prose.List(slices.Sorted(maps.Keys(applications))), "none")
		return nil, InputError{fmt.Errorf("model %s has no application %s: it has %s", model.Ref, ref.Name, have)}
	}
	charm := model.Charms[ref.Name]
	if !charm.Known() {
		return nil, fmt.Errorf("cannot read the endpoints of %s: %s", ref, charm.Why())
	}
	if _, found := state.FindEndpoint(charm.Value.Endpoints, ref.Endpoint); !found && ref.Endpoint != "" {
		have := prose.List(state.EndpointNames(charm.Value.Endpoints))
		return nil, InputError{fmt.Errorf("%s has no endpoint %s: it has %s", ref.Name, ref.Endpoint, have)}
	}
	return model, nil
}
