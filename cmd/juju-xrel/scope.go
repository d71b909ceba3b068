package main

import (
	"errors"
	"fmt"
	"strings"

	"juju-xrel/internal/clients/store"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/observe"
)

// parseScope reads CONTROLLER[:MODEL] arguments. With
// none, -m or -c narrows the scope, and the current model does not.
func (g *globals) parseScope(args []string) ([]observe.Scope, error) {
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
		return []observe.Scope{{Model: ref}}, nil
	case g.controller != "":
		args = []string{g.controller}
	default:
		args = clientStore.Names()
	}
	if len(args) == 0 {
		return nil, badInput(errors.New("your Juju client has no controller: see 'juju register' or 'juju bootstrap'"))
	}
	var scopes []observe.Scope
	for _, arg := range args {
		scope, err := parseOneScope(clientStore, arg)
		if err != nil {
			return nil, badInput(err)
		}
		scopes = append(scopes, scope)
	}
	return scopes, nil
}

func parseOneScope(clientStore *store.Store, arg string) (observe.Scope, error) {
	controller := strings.TrimSuffix(arg, ":")
	if strings.Contains(controller, ":") {
		ref, err := juju.ParseModelRef(arg)
		if err != nil {
			return observe.Scope{}, fmt.Errorf("cannot read %q as CONTROLLER[:MODEL]: %w", arg, err)
		}
		return observe.Scope{Model: ref}, nil
	}
	if models := modelsCalled(clientStore, arg); len(models) > 0 && clientStore.Has(arg) != nil {
		const format = "%q is a model, not a controller: write %s"
		return observe.Scope{}, fmt.Errorf(format, arg, strings.Join(models, " or "))
	}
	return observe.Scope{Model: juju.ModelRef{Controller: controller}}, nil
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
