package clients

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"juju-xrel/internal/clients/rpc"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/state"
)

// knownFacades gives the newest version of each facade that this code was written for.
var knownFacades = map[string]int{
	"Action":            7,
	"Application":       22,
	"ApplicationOffers": 6,
	"Block":             2,
	"Charms":            7,
	"Client":            8,
	"Cloud":             8,
	"Controller":        14,
	"FirewallRules":     1,
	"JIMM":              4,
	"ModelConfig":       4,
	"ModelManager":      11,
	"SecretBackends":    1,
	"UserManager":       3,
}

// bestVersion picks the newest served version that we know, or else the nearest to it.
func bestVersion(served []int, known int) int {
	best := slices.Min(served)
	for _, version := range served {
		if version <= known {
			best = max(best, version)
		}
	}
	return best
}

// session is a connection that has logged in.
type session struct {
	conns   *controllerConns
	model   juju.UUID
	conn    *rpc.Conn
	login   state.Login
	facades map[string]int // the version to use

	calls    *semaphore.Weighted // of the calls in flight
	lastHang atomic.Pointer[hangError]
}

func newSession(conns *controllerConns, model juju.UUID, conn *rpc.Conn) *session {
	limit := int64(maxCalls)
	if model != "" {
		limit = maxModelCalls
	}
	return &session{conns: conns, model: model, conn: conn, calls: semaphore.NewWeighted(limit)}
}

// call makes a call that changes nothing.
func (s *session) call(ctx context.Context, facade, method string, params, result any) error {
	release, err := s.acquireCall(ctx)
	if err != nil {
		return err
	}
	defer release()
	return s.callInTime(ctx, facade, method, "", params, result)
}

// acquireCall waits until both the connection and the controller may have another call.
func (s *session) acquireCall(ctx context.Context) (release func(), err error) {
	earlierHang := s.lastHang.Load()
	if err := s.calls.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	// Those who queued behind a hung call share its fate, and do not each wait out their own.
	if hang := s.lastHang.Load(); hang != earlierHang {
		s.calls.Release(1)
		return nil, hang
	}
	if err := s.conns.calls.Acquire(ctx, 1); err != nil {
		s.calls.Release(1)
		return nil, err
	}
	return func() {
		s.conns.calls.Release(1)
		s.calls.Release(1)
	}, nil
}

// callInTime makes a call within the call timeout, and tells of it if it is slow.
// about names the model that a call on the controller's connection concerns, if there is one.
func (s *session) callInTime(ctx context.Context, facade, method, about string, params, result any) error {
	version, served := s.facades[facade]
	if !served {
		message := fmt.Sprintf("Juju %s does not serve %s here", s.login.Version, facade)
		return &rpc.Error{Code: "not supported", Message: message}
	}
	pool := s.conns.pool
	limit := pool.config.CallTimeout
	ctx, cancel := context.WithTimeoutCause(ctx, limit, errCallTimeout)
	defer cancel()
	slow := time.AfterFunc(min(slowCall, limit/2), func() { pool.reportSlow(s.describe(method, about)) })
	defer slow.Stop()

	err := s.send(ctx, rpc.Method{Facade: facade, Version: version, Name: method}, params, result)
	if !errors.Is(err, errCallTimeout) {
		return err
	}
	hang := &hangError{call: s.describe(method, about), limit: limit}
	s.lastHang.Store(hang)
	return &rpc.NoReplyError{Sent: true, Cause: hang}
}

var errCallTimeout = errors.New("the call timeout has passed")

func (s *session) send(ctx context.Context, method rpc.Method, params, result any) error {
	start := time.Now()
	err := s.conn.Call(ctx, method, params, result)
	s.conns.pool.trace(s.conns.entry.Name, s.model, method.String(), start, err)
	return err
}

// describe names a call and where it went, such as "FullStatus on model east:admin/shop".
func (s *session) describe(method, about string) string {
	if s.model != "" {
		about = s.conns.modelName(s.model)
	}
	if about == "" {
		return fmt.Sprintf("%s on controller %s", method, s.conns.entry.Name)
	}
	return fmt.Sprintf("%s on model %s:%s", method, s.conns.entry.Name, about)
}

// modelName gives owner/name, or the UUID if neither the controller nor the store has listed the model.
func (c *controllerConns) modelName(uuid juju.UUID) string {
	c.mu.Lock()
	name, listed := c.modelNames[uuid]
	c.mu.Unlock()
	if listed {
		return name
	}
	for _, model := range c.pool.config.Store.Models(c.entry.Name) {
		if model.UUID == uuid {
			return model.Ref.Local()
		}
	}
	return string(uuid)
}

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
	conn.release(inMaintenance(err) || hangOf(err) != nil)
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
