package clients

import (
	"context"
	"errors"
	"fmt"

	"juju-xrel/internal/clients/rpc"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
)

// Redirect logs in to a model that the controller does not list, and gives the controller to which it has
// migrated. Unlike asking for the model's addresses, that writes nothing. NotFound means no redirect.
func (m *Model) Redirect(ctx context.Context) (state.Destination, error) {
	_, err := m.conns.session(ctx, m.uuid)
	if refusal, ok := errors.AsType[*loginError](err); ok && refusal.kind == state.Migrated {
		return refusal.movedTo, nil
	}
	if err == nil {
		err = &loginError{kind: state.NotFound, reason: "the model is still there"}
	}
	return state.Destination{}, m.controller.fail(err, "follow model %s", m.uuid)
}

// Departures gives, in one call that writes nothing, those of the models that have migrated away from the controller.
// Juju tells only a user who had access to the model, and names the new controller without identifying it.
func (c *Controller) Departures(ctx context.Context, models []juju.UUID) (map[juju.UUID]state.Destination, error) {
	asked := entities{Entities: lists.Map(models, func(model juju.UUID) entity { return entity{modelTag(model)} })}
	reply, err := read[results[failure]](ctx, c.conns, "", "ModelManager", "ModelInfo", asked)
	if err == nil && len(reply.Results) != len(models) {
		err = wrongCount(len(reply.Results), len(models))
	}
	if err != nil {
		return nil, c.fail(err, "ask which models have migrated")
	}
	departures := map[juju.UUID]state.Destination{}
	for i, result := range reply.Results {
		if result.Error != nil && result.Error.Code == codeRedirect {
			var to redirection
			// The code alone shows that the model has left.
			_ = rpc.Decode(result.Error.Info, &to)
			departures[models[i]] = state.Destination{Name: string(to.Alias)}
		}
	}
	return departures, nil
}

// migrated prefers the operator's own name for a controller to the one that another gave it.
func (c *controllerConns) migrated(to redirection) *loginError {
	refusal := &loginError{kind: state.Migrated}
	refusal.movedTo = state.Destination{UUID: to.Tag.uuid("controller-"), Name: string(to.Alias)}
	uuids := c.pool.config.Store.UUIDs()
	for _, name := range c.pool.config.Store.Names() {
		if uuids[name] == refusal.movedTo.UUID {
			refusal.movedTo.Name, refusal.reason = name, fmt.Sprintf("the model has migrated to controller %q", name)
			return refusal
		}
	}
	name := "a controller"
	if to.Alias != "" {
		name = fmt.Sprintf("controller %q", to.Alias)
	}
	const format = "the model has migrated to %s at %s, which is not in the Juju client store"
	refusal.reason = fmt.Sprintf(format, name, prose.List(to.Servers.usable()))
	return refusal
}
