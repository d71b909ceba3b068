package engine

import (
	"context"
	"slices"

	"juju-xrel/internal/doctor"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/observe"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// Doctor asks for every check on everything that exists in some scopes.
type Doctor struct {
	Scopes []juju.Scope
	// Named says that the operator gave the scopes. A controller that is named
	// alone then has its routes to and from every other judged, used or not.
	Named bool
	// AllPairs judges the routes between all the controllers of the store.
	AllPairs bool
	// Probe also tries the addresses from each consuming controller.
	Probe  bool
	Ignore []finding.ID
}

// ExamineScopes judges what exists in some scopes. A controller that does not answer
// is a gap in the survey, and no error. So is a scope that has gone since a watch began.
func (s *Session) ExamineScopes(ctx context.Context, d Doctor) (*doctor.Examination, error) {
	r := s.begin(ctx)
	defer r.close()
	return d.examine(r, !s.rereading)
}

func (d Doctor) examine(r *Reading, scopesMustExist bool) (*doctor.Examination, error) {
	query := doctorQuery(d.Scopes, d.Probe)
	if d.Named || d.AllPairs {
		// A query that names nothing contacts no controller.
		if err := r.read(observe.Query{}); err != nil {
			return nil, err
		}
		query.Routes = d.routes(r.graph.Store)
	}
	err := r.read(query)
	if err == nil && scopesMustExist {
		err = checkScopes(r.graph, d.Scopes)
	}
	if err != nil {
		return nil, err
	}
	// Whether an old controller can go is a question about all the others, which one model's scope does not ask.
	if slices.ContainsFunc(d.Scopes, func(scope juju.Scope) bool { return scope.Model.Name == "" }) {
		query.OldControllers = doctor.Redirecting(r.graph)
	}
	if len(query.OldControllers) > 0 {
		// A migration may have lost the connections that lead to the consumers.
		query.Reach = observe.WholeStore
		if err := r.read(query); err != nil {
			return nil, err
		}
	}
	graph := r.graph
	pairs := lists.Map(query.Routes, func(route observe.Route) topology.ControllerPair {
		return topology.ControllerPair{Consumer: graph.Controllers[route.Consumer], Offerer: graph.Controllers[route.Offerer]}
	})
	bothRead := func(pair topology.ControllerPair) bool { return pair.Consumer != nil && pair.Offerer != nil }
	examination := doctor.Examine(graph, lists.Filter(pairs, bothRead), d.Ignore...)
	examination.JudgeOldControllers(query.OldControllers, d.Ignore)
	addLostScopes(examination.Survey, graph, d.Scopes)
	return examination, nil
}

// ExamineRequest is ExamineScopes for a manifest.
func (s *Session) ExamineRequest(ctx context.Context, request manifest.Request, probe bool) (*doctor.Examination, error) {
	r := s.begin(ctx)
	defer r.close()
	expansion, err := r.expandForStatus(request)
	if err != nil {
		return nil, err
	}
	query := s.queryOfModels(expansion.Request)
	query.Request, query.Kinds = expansion.Request, state.AllKinds|probing(probe)
	if err := r.read(query); err != nil {
		return nil, err
	}
	if err := r.readUnlisted(expansion.Request); err != nil {
		return nil, err
	}
	planned, err := makePlan(expansion.Request, r.graph, plan.Create)
	if err != nil {
		return nil, err
	}
	return doctor.ExamineRequest(r.graph, planned, surveyOf(r.graph, expansion)), nil
}

// doctorQuery asks for all that the checks read.
func doctorQuery(scopes []juju.Scope, probe bool) observe.Query {
	return observe.Query{Scopes: scopes, Reach: observe.FarEnds, Kinds: state.AllKinds | probing(probe)}
}

// routes lists those that are to be judged whether or not a relation takes them.
func (d Doctor) routes(store juju.ControllerNames) []observe.Route {
	alone := map[juju.UUID]bool{}
	for _, scope := range d.Scopes {
		if d.Named && scope.Model.Name == "" {
			alone[store[scope.Model.Controller]] = true
		}
	}
	// The reader knows a controller by the first name that it is given, so the scopes' names go first.
	names := lists.Map(d.Scopes, func(scope juju.Scope) string { return scope.Model.Controller })
	names = append(names, store.Sorted()...)
	var distinct []string
	for uuid, aliases := range lists.GroupBy(names, func(name string) juju.UUID { return store[name] }) {
		if uuid != "" {
			distinct = append(distinct, aliases[0])
		}
	}
	var routes []observe.Route
	for _, consumer := range distinct {
		for _, offerer := range distinct {
			if consumer != offerer && (d.AllPairs || alone[store[consumer]] || alone[store[offerer]]) {
				routes = append(routes, observe.Route{Consumer: consumer, Offerer: offerer})
			}
		}
	}
	return routes
}
