package clients

import (
	"context"
	"errors"
	"fmt"
	"time"

	"juju-xrel/internal/clients/rpc"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/state"
)

const (
	// The pause after "try again" doubles each time: about 13 s in all.
	firstPause  = 100 * time.Millisecond
	busyRetries = 7
	// An upgrade or a migration takes minutes, so only its last moment is worth waiting for.
	maintenanceRetries = 3
)

// run does work on a session with a model, or with the controller if model is
// empty. It starts again if the controller says that it did nothing, and once
// after a lost connection unless work gives a lostError.
func (c *controllerConns) run(ctx context.Context, model juju.UUID, work func(*session) error) error {
	redialled, pauses := false, 0
	for {
		err := c.runOnce(ctx, model, work)
		switch {
		case errors.Is(err, rpc.ErrLost) && !redialled:
			redialled = true
		case pauses < retriesFor(err):
			slept := c.pool.config.Clock.Sleep(ctx, firstPause<<pauses)
			if slept != nil || c.pool.interrupted() {
				return err
			}
			pauses++
		default:
			return err
		}
	}
}

func retriesFor(err error) int {
	switch {
	case inMaintenance(err):
		return maintenanceRetries
	case kindOf(err) == state.Busy:
		return busyRetries
	}
	return 0
}

func (c *controllerConns) runOnce(ctx context.Context, model juju.UUID, work func(*session) error) error {
	conn, err := c.acquire(ctx, model)
	if refusal, ok := errors.AsType[*loginError](err); ok && refusal.vague && model != "" {
		return c.explain(ctx, refusal)
	}
	if err != nil {
		return err
	}
	err = work(conn.session)
	// Juju restricts a connection made during maintenance for as long as it lasts.
	// One with a hung call may be stuck in a large reply, for which other connections wait.
	conn.release(inMaintenance(err) || IsHang(err))
	return err
}

// explain settles a model's vague refusal by whether the controller itself takes the same credentials.
func (c *controllerConns) explain(ctx context.Context, refusal *loginError) error {
	conn, err := c.acquire(ctx, "")
	if err != nil {
		return err
	}
	conn.release(false)
	// Juju 4 refuses a model that is gone as it does a wrong password.
	if refusal.kind == state.LoginRefused {
		return errNoModel
	}
	return refusal
}

// read makes one call that changes nothing, sharing it with anyone who is making the same.
func read[T any](
	ctx context.Context, c *controllerConns, model juju.UUID, facade, method string, params any,
) (T, error) {
	call := func(ctx context.Context, s *session) (result T, err error) {
		err = s.call(ctx, facade, method, params, &result)
		return result, err
	}
	return readWith(ctx, c, model, fmt.Sprint(facade, method, params), call)
}

// readWith is read for work that depends on the session. Equal names must mean equal work.
func readWith[T any](
	ctx context.Context, c *controllerConns, model juju.UUID, name string,
	work func(context.Context, *session) (T, error),
) (T, error) {
	key := readKey{model: model, what: name, changes: c.pool.changes.Load()}
	return share(ctx, c.inFlight, key, func(ctx context.Context) (result T, err error) {
		err = c.run(ctx, model, func(s *session) error {
			result, err = work(ctx, s)
			return err
		})
		return result, err
	})
}
