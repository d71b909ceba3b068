package main

import (
	"fmt"
	"strings"

	"juju-xrel/internal/clients/store"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
)

// scopeHelp ends the help of each command that calls parseScope.
const scopeHelp = "SCOPE is " + juju.ScopeSyntax + `, such as maas or maas:web.
Where no offer has that name, OFFER may be an application.
With no SCOPE, -m or -c, every controller that your Juju client knows is read.`

// parseScope reads SCOPE arguments. With none, -m or -c narrows the scope, and the current model does not.
func (g *globals) parseScope(args []string) ([]juju.Scope, error) {
	switch {
	case len(args) > 0:
		g.noteUnusedScope("the arguments say what to read")
	case g.model != "":
		ref, err := g.current()
		return []juju.Scope{{Model: ref}}, badInput(err)
	case g.controller != "":
		args = []string{g.controller}
	case g.snapshots.From != nil:
		return g.snapshots.From.Scopes, nil
	default:
		var err error
		if args, err = g.store.All(); err != nil {
			return nil, badInput(err)
		}
	}
	var scopes []juju.Scope
	for _, arg := range args {
		scope, err := parseOneScope(g.store, arg)
		if err != nil {
			return nil, badInput(err)
		}
		scopes = append(scopes, scope)
	}
	return scopes, nil
}

// parseOneScope also knows a model or an offer whose controller was left out.
func parseOneScope(clientStore *store.Store, arg string) (juju.Scope, error) {
	if controller := strings.TrimSuffix(arg, ":"); clientStore.Has(controller) == nil {
		return juju.Scope{Model: juju.ModelRef{Controller: controller}}, nil
	}
	if models := modelsCalled(clientStore, arg); len(models) > 0 {
		return juju.Scope{}, fmt.Errorf("%q is a model, not a controller: write %s", arg, strings.Join(models, " or "))
	}
	if url, _, err := juju.ParseOfferURL(arg); err == nil && url.Model.Controller == "" {
		if models := modelsCalled(clientStore, url.Model.Local()); len(models) > 0 {
			offers := lists.Map(models, func(model string) string { return model + "." + url.Name })
			return juju.Scope{}, fmt.Errorf("%q lacks its controller: write %s", arg, strings.Join(offers, " or "))
		}
	}
	return juju.ParseScope(arg)
}

func (g *globals) isController(name string) bool { return g.store.Has(name) == nil }

// current gives the model that a name without one means.
func (g *globals) current() (juju.ModelRef, error) { return g.store.Current(g.controller, g.model) }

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
