package clients

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"juju-xrel/internal/clients/rpc"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/state"
)

const (
	// callTimeout ends a call that a live controller never answers. The status of a large model can take minutes.
	callTimeout = 5 * time.Minute

	// The pause after "try again" doubles each time: about 13 s in all.
	firstPause  = 100 * time.Millisecond
	busyRetries = 7
	// An upgrade or a migration takes minutes, so only its last moment is worth waiting for.
	maintenanceRetries = 3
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
	site    *site
	model   juju.UUID
	conn    *rpc.Conn
	login   state.Login
	facades map[string]int // the version to use
}

func (s *session) call(ctx context.Context, facade, method string, params, result any) error {
	version, served := s.facades[facade]
	if !served {
		return &rpc.Error{Code: "not supported", Message: fmt.Sprintf("Juju %s does not serve %s here", s.login.Version, facade)}
	}
	select {
	case s.site.calls <- struct{}{}:
		defer func() { <-s.site.calls }()
	case <-ctx.Done():
		return ctx.Err()
	}
	ctx, cancel := context.WithTimeoutCause(ctx, callTimeout, errNoReply)
	defer cancel()
	return s.send(ctx, rpc.Method{Facade: facade, Version: version, Name: method}, params, result)
}

var errNoReply = fmt.Errorf("no reply within %s", callTimeout)

func (s *session) send(ctx context.Context, method rpc.Method, params, result any) error {
	start := time.Now()
	err := s.conn.Call(ctx, method, params, result)
	s.site.pool.trace(s.site.entry.Name, s.model, method.String(), start, err)
	return err
}

// effect says whether work may be repeated when its outcome is not known.
type effect bool

const (
	reading  effect = false
	changing effect = true
)

// run does work on a session with a model, or with the controller if model is
// empty. It starts again if the controller says that it did nothing, and once
// after a lost connection unless a change may have been sent.
func (s *site) run(ctx context.Context, model juju.UUID, e effect, work func(*session) error) error {
	if e == changing {
		defer s.pool.changes.Add(1)
	}
	for redialled, pauses := false, 0; ; {
		l, err := s.acquire(ctx, model)
		if err == nil {
			err = work(l.session)
			// Juju restricts a connection made during maintenance for as long as it lasts.
			s.giveBack(l, inMaintenance(err))
		} else if refusal, ok := errors.AsType[*loginError](err); ok && refusal.vague && model != "" {
			return s.explain(ctx, refusal)
		}
		silence, unanswered := errors.AsType[*rpc.NoReplyError](err)
		switch {
		case unanswered && silence.Sent && e == changing:
			return &lostError{silence.Cause}
		case errors.Is(err, rpc.ErrLost) && !redialled:
			redialled = true
		case kindOf(err) == state.Busy && pauses < busyRetries && (!inMaintenance(err) || pauses < maintenanceRetries):
			if s.pool.config.Clock.Sleep(ctx, firstPause<<pauses) != nil {
				return err
			}
			select {
			case <-s.pool.config.Interrupted:
				return err
			default:
				pauses++
			}
		default:
			return err
		}
	}
}

// explain settles a model's vague refusal by whether the controller itself takes the same credentials.
func (s *site) explain(ctx context.Context, refusal *loginError) error {
	l, err := s.acquire(ctx, "")
	if err != nil {
		return err
	}
	s.giveBack(l, false)
	// Juju 4 refuses a model that is gone as it does a wrong password.
	if refusal.kind == state.LoginRefused {
		return errNoModel
	}
	return refusal
}

// read makes one call that changes nothing, sharing it with anyone who is making the same.
func read[T any](ctx context.Context, s *site, model juju.UUID, facade, method string, params any) (T, error) {
	return readWith(ctx, s, model, fmt.Sprint(facade, method, params), func(ctx context.Context, session *session) (result T, err error) {
		err = session.call(ctx, facade, method, params, &result)
		return result, err
	})
}

// readWith is read for work that depends on the session. Equal names must mean equal work.
func readWith[T any](ctx context.Context, s *site, model juju.UUID, name string, work func(context.Context, *session) (T, error)) (T, error) {
	return share(ctx, &s.reads, flightKey{model, name, s.pool.changes.Load()}, func(ctx context.Context) (result T, err error) {
		err = s.run(ctx, model, reading, func(session *session) error {
			result, err = work(ctx, session)
			return err
		})
		return result, err
	})
}

// changeEach makes one bulk call that changes n things, and gives the outcome of each.
func (s *site) changeEach(ctx context.Context, model juju.UUID, facade, method string, n int, params func(*session) any) []error {
	errs := make([]error, n)
	if n == 0 {
		return errs
	}
	var reply results[failure]
	err := s.run(ctx, model, changing, func(session *session) error {
		return session.call(ctx, facade, method, params(session), &reply)
	})
	if err == nil && len(reply.Results) != n {
		err = &lostError{wrongCount(len(reply.Results), n)}
	}
	for i := range errs {
		if errs[i] = err; err == nil {
			errs[i] = reply.Results[i].err()
		}
	}
	return errs
}
