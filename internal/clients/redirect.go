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

// anonymousUser is the name under which one controller logs in to another's model. It has no credentials.
const anonymousUser = "jujuanonymous"

// Redirect gives the controller to which the model has migrated. NotFound means that there is no redirect.
// It asks as a consuming controller would. Juju 3 redirects a named user, even a superuser, only if they had a grant.
func (m *Model) Redirect(ctx context.Context) (state.Destination, error) {
	err := m.conns.logInAnonymously(ctx, m.uuid)
	if refusal, ok := errors.AsType[*loginError](err); ok && refusal.kind == state.Migrated {
		return refusal.movedTo, nil
	}
	return state.Destination{}, m.controller.fail(err, "follow model %s", m.uuid)
}

var errNoRedirect = &loginError{kind: state.NotFound, reason: "it does not redirect that model"}

// logInAnonymously gives errNoRedirect whether or not the model is there. It makes no call beyond the login.
func (c *controllerConns) logInAnonymously(ctx context.Context, model juju.UUID) error {
	switch login, err := c.login(ctx); {
	case err != nil:
		return err
	case login.JAAS:
		return errNoRedirect
	}
	if err := c.anonymous.Acquire(ctx, 1); err != nil {
		return err
	}
	defer c.anonymous.Release(1)
	// Juju answers for a model that it never had as it does for a wrong password.
	cred := loginRequest{AuthTag: userTag(anonymousUser), BakeryVersion: bakeryVersion}.credential(errNoRedirect)
	session, _, err := c.tryLogin(c.stored, model, cred, c.versionToClaim())
	if err != nil {
		return c.loginFailure(err, model, cred, false)
	}
	session.conn.Close()
	return errNoRedirect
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
