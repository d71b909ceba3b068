package clients

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"

	"juju-xrel/internal/clients/rpc"
	"juju-xrel/internal/juju"
)

// change is a call that must not be repeated when its outcome is not known.
type change struct {
	// model is the connection that carries the call; empty for the controller's.
	model juju.UUID
	// about is the name of the model that is changed through the controller's connection.
	about          string
	facade, method string
	params         func(*session) any
}

// fixed gives parameters that are the same on every release.
func fixed(params any) func(*session) any { return func(*session) any { return params } }

// hungChange is a change that the controller may still be working on. No other
// follows it into the same model, where the two could race.
type hungChange struct {
	hang    *hangError
	request [sha256.Size]byte
}

// errInterrupted is for a change that was still waiting for its connection or its turn.
var errInterrupted = fmt.Errorf("it was not sent (%w)", context.Canceled)

// send makes a change, and decodes the reply into result unless that is nil.
func (c *controllerConns) send(ctx context.Context, what change, result any) error {
	defer c.pool.changes.Add(1)
	// An interrupt ends the wait for a connection, but not the wait for a reply, which would then be lost.
	beforeSending, cancel := c.pool.untilInterrupted(ctx)
	defer cancel()
	err := c.run(beforeSending, what.model, func(s *session) error {
		release, err := s.acquireCall(beforeSending)
		if err != nil {
			return err
		}
		defer release()
		if c.pool.interrupted() {
			return errInterrupted
		}
		return s.sendChange(ctx, what, result)
	})
	if errors.Is(err, context.Canceled) && c.pool.interrupted() {
		return errInterrupted
	}
	return err
}

func (s *session) sendChange(ctx context.Context, what change, result any) error {
	c, params := s.conns, what.params(s)
	encoded, _ := json.Marshal(params) // the call reports a failure
	request := sha256.Sum256(append(encoded, what.method...))
	changed := cmp.Or(what.about, string(what.model))
	c.mu.Lock()
	earlier, blocked := c.hungChanges[changed]
	c.mu.Unlock()
	switch {
	case blocked && earlier.request == request:
		return &lostError{earlier.hang}
	case blocked:
		return fmt.Errorf("it was not sent, since an earlier change may still take effect: %w", earlier.hang)
	}

	err := s.callInTime(ctx, what.facade, what.method, what.about, params, result)
	if hang, hung := errors.AsType[*hangError](err); hung {
		c.mu.Lock()
		c.hungChanges[changed] = hungChange{hang, request}
		c.mu.Unlock()
	}
	if silence, ok := errors.AsType[*rpc.NoReplyError](err); ok && silence.Sent {
		return &lostError{silence.Cause}
	}
	return err
}

// sendBulk makes one call that changes n things, and gives the outcome of each.
func (c *controllerConns) sendBulk(ctx context.Context, what change, n int) []error {
	if n == 0 {
		return nil
	}
	var reply results[failure]
	err := c.send(ctx, what, &reply)
	if err == nil && len(reply.Results) != n {
		err = &lostError{wrongCount(len(reply.Results), n)}
	}
	_, errs := each(reply, err, n)
	return errs
}

func (p *Pool) interrupted() bool {
	select {
	case <-p.config.Interrupted:
		return true
	default:
		return false
	}
}

// untilInterrupted gives a context that an interrupt ends too.
func (p *Pool) untilInterrupted(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	go func() {
		select {
		case <-p.config.Interrupted:
			cancel()
		case <-ctx.Done():
		}
	}()
	return ctx, cancel
}
