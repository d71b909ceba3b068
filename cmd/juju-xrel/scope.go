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
		if args = clientStore.Names(); len(args) == 0 {
			return nil, badInput(errors.New("your Juju client has no controller: see 'juju register' or 'juju bootstrap'"))
		}
	}
	var scopes []observe.Scope
	for _, arg := range args {
		ref := juju.ModelRef{Controller: strings.TrimSuffix(arg, ":")}
		if strings.Contains(ref.Controller, ":") {
			if ref, err = juju.ParseModelRef(arg); err != nil {
				return nil, badInput(fmt.Errorf("cannot read %q as CONTROLLER[:MODEL]: %w", arg, err))
			}
		} else if models := modelsCalled(clientStore, arg); len(models) > 0 && clientStore.Has(arg) != nil {
			return nil, badInput(fmt.Errorf("%q is a model, not a controller: write %s", arg, strings.Join(models, " or ")))
		}
		scopes = append(scopes, observe.Scope{Model: ref})
	}
	return scopes, nil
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
