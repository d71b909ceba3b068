package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"juju-xrel/internal/clients/store"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/observe"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
	"juju-xrel/internal/survey"
	"juju-xrel/internal/topology"
)

// surveyScope reads the controllers and models that the arguments name, with their far ends.
func (g *globals) surveyScope(ctx context.Context, args []string) (*survey.Survey, error) {
	scope, err := g.parseScope(args)
	if err != nil {
		return nil, err
	}
	estate, err := g.readEstate(ctx, scope, observe.FarEnds)
	if err != nil {
		return nil, err
	}
	for _, ref := range scope {
		switch target := estate.Targets[ref]; {
		case ref.Name == "" || target.Model != nil || target.Err() != nil:
		case len(target.Candidates) > 1:
			return nil, badInput(fmt.Errorf("%s may mean %s", ref, prose.List(lists.Strings(target.Candidates))))
		default:
			return nil, badInput(fmt.Errorf("you can see no model %s: 'juju models -c %s' lists them", ref, ref.Controller))
		}
	}
	return survey.Take(estate), nil
}

// parseScope gives a ref without a name for a whole controller. With no
// argument, -m or -c narrows the scope, and the current model does not.
func (g *globals) parseScope(args []string) ([]juju.ModelRef, error) {
	clientStore, err := g.openStore()
	switch {
	case err != nil:
		return nil, err
	case len(args) > 0:
		g.noteUnusedScope("the arguments say what to read")
	case g.model != "":
		ref, err := clientStore.Current(g.controller, g.model)
		if err != nil {
			return nil, badInput(err)
		}
		return []juju.ModelRef{ref}, nil
	case g.controller != "":
		args = []string{g.controller}
	default:
		if args = clientStore.Names(); len(args) == 0 {
			return nil, badInput(errors.New("your Juju client has no controller: see 'juju register' or 'juju bootstrap'"))
		}
	}
	var scope []juju.ModelRef
	for _, arg := range args {
		ref := juju.ModelRef{Controller: strings.TrimSuffix(arg, ":")}
		if strings.Contains(ref.Controller, ":") {
			if ref, err = juju.ParseModelRef(arg); err != nil {
				return nil, badInput(fmt.Errorf("cannot read %q as CONTROLLER[:MODEL]: %w", arg, err))
			}
		} else if models := modelsCalled(clientStore, arg); len(models) > 0 && clientStore.Has(arg) != nil {
			return nil, badInput(fmt.Errorf("%q is a model, not a controller: write %s", arg, strings.Join(models, " or ")))
		}
		scope = append(scope, ref)
	}
	return scope, nil
}

// modelsCalled gives the full names of the store's models that [owner/]model may mean.
func modelsCalled(clientStore *store.Store, name string) []string {
	var names []string
	for _, controller := range clientStore.Names() {
		for _, model := range clientStore.Models(controller) {
			if model.Ref.Name == name || model.Ref.Local() == name {
				names = append(names, controller+":"+model.Ref.Local())
			}
		}
	}
	return names
}

func (g *globals) readEstate(ctx context.Context, scope []juju.ModelRef, reach observe.Reach) (*topology.Graph, error) {
	var controllers []string
	for _, ref := range scope {
		controllers = append(controllers, ref.Controller)
	}
	controllers = lists.Set(controllers)
	s, err := g.connect(ctx, controllers)
	if err != nil {
		return nil, err
	}
	defer s.close()
	s.progress.Connecting(controllers)
	estate := topology.New(s.Estate(ctx, scope, reach))
	if err := ctx.Err(); err != nil {
		return nil, failed(err)
	}
	return estate, nil
}

// fatal reports whether a gap was asked about and did not answer. A far end does
// not count, and nor does a model that the user may not read.
func fatal(gap survey.Gap) bool {
	kind := state.KindOf(gap.Err)
	return gap.InScope && kind != state.PermissionDenied && kind != state.NotFound
}

// unread fails for the fatal gaps.
func unread(s *survey.Survey) error {
	var errs []error
	for _, gap := range s.Gaps {
		if fatal(gap) {
			errs = append(errs, gap.Err)
		}
	}
	if len(errs) > 0 {
		return failed(errors.Join(errs...))
	}
	return nil
}
