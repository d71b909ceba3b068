// Package rpc carries Juju's JSON calls over one WebSocket, many at a time.
package rpc

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"
	"github.com/go-json-experiment/json/jsontext"
)

// Method names one call of one version of a facade.
type Method struct {
	Facade  string
	Version int
	Name    string
}

func (m Method) String() string { return fmt.Sprintf("%s(%d).%s", m.Facade, m.Version, m.Name) }

// Error is a refusal by the controller, of a whole call or of one item in it.
type Error struct {
	Message string         `json:"message"`
	Code    string         `json:"code"`
	Info    jsontext.Value `json:"info"`
}

func (e *Error) Error() string { return cmp.Or(e.Message, e.Code) }

// NoReplyError is a call whose outcome the controller did not tell.
type NoReplyError struct {
	// Sent says that the request may have reached the controller.
	Sent  bool
	Cause error
}

func (e *NoReplyError) Error() string { return e.Cause.Error() }
func (e *NoReplyError) Unwrap() error { return e.Cause }

// ErrLost is the cause of a NoReplyError that a new connection may mend.
var ErrLost = errors.New("the connection was lost")

// Conn is one connection. Its methods are safe for concurrent use.
type Conn struct {
	socket *websocket.Conn
	limits *Limits
	// open is cancelled when the connection ends.
	open   context.Context
	cancel context.CancelFunc
	// reads grows as bytes arrive, so that a long reply counts as a sign of life.
	reads atomic.Uint64
	// paused is set while we, not the controller, keep a reply waiting.
	paused atomic.Bool

	mu      sync.Mutex
	lastID  uint64
	pending map[uint64]*call
	cause   error // why the connection ended
}

type call struct {
	result any
	done   chan error
}

type request struct {
	ID      uint64 `json:"request-id"`
	Facade  string `json:"type"`
	Version int    `json:"version"`
	Name    string `json:"request"`
	Params  any    `json:"params,omitempty"`
}

// NewConn takes over an open WebSocket.
func NewConn(socket *websocket.Conn, limits *Limits) *Conn {
	socket.SetReadLimit(-1) // receive applies ours
	c := &Conn{socket: socket, limits: limits, pending: map[uint64]*call{}}
	c.open, c.cancel = context.WithCancel(context.Background())
	go func() {
		for {
			if err := c.receive(); err != nil {
				c.end(err)
				return
			}
		}
	}()
	return c
}

// Call sends one request and decodes the response into result, unless that is
// nil. Its error is an *Error or a *NoReplyError.
func (c *Conn) Call(ctx context.Context, method Method, params, result any) error {
	if ctx.Err() != nil {
		return &NoReplyError{Cause: context.Cause(ctx)}
	}
	waiting := &call{result: result, done: make(chan error, 1)}
	id, err := c.register(waiting)
	if err != nil {
		return &NoReplyError{Cause: err}
	}
	sent := request{ID: id, Facade: method.Facade, Version: method.Version, Name: method.Name, Params: params}
	frame, err := json.Marshal(sent)
	if err != nil {
		c.claim(id)
		return &NoReplyError{Cause: fmt.Errorf("cannot encode the arguments of %s", method)}
	}
	// The library closes the socket if a write's context ends, which would take other calls down too.
	go func() {
		if c.socket.Write(context.WithoutCancel(ctx), websocket.MessageText, frame) != nil {
			c.end(ErrLost)
		}
	}()
	select {
	case err := <-waiting.done:
		return err
	case <-ctx.Done():
		unanswered := c.claim(id)
		if unanswered == nil {
			return <-waiting.done // its reply is being written into result
		}
		return &NoReplyError{Sent: true, Cause: context.Cause(ctx)}
	}
}

func (c *Conn) register(waiting *call) (uint64, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.cause != nil {
		return 0, ErrLost
	}
	c.lastID++
	c.pending[c.lastID] = waiting
	return c.lastID, nil
}

// claim gives a waiting call to exactly one of those who might end it.
func (c *Conn) claim(id uint64) *call {
	c.mu.Lock()
	defer c.mu.Unlock()
	waiting := c.pending[id]
	delete(c.pending, id)
	return waiting
}

// KeepAlive pings the controller at each interval until the connection ends,
// and ends it if nothing at all arrives within timeout of a ping.
func (c *Conn) KeepAlive(interval, timeout time.Duration) {
	for {
		select {
		case <-c.open.Done():
			return
		case <-time.After(interval):
		}
		before := c.reads.Load()
		ctx, cancel := context.WithTimeout(context.Background(), timeout)
		err := c.Call(ctx, Method{Facade: "Pinger", Version: 1, Name: "Ping"}, nil, nil)
		cancel()
		if err != nil && c.reads.Load() == before && !c.paused.Load() {
			c.end(ErrLost)
		}
	}
}

// Ended reports whether the connection can take no more calls.
func (c *Conn) Ended() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.cause != nil
}

// Close ends the connection at once. The closing handshake would cost a round
// trip, and Juju does not need it.
func (c *Conn) Close() { c.end(ErrLost) }

func (c *Conn) end(cause error) {
	c.mu.Lock()
	if c.cause != nil {
		c.mu.Unlock()
		return
	}
	pending := c.pending
	c.cause, c.pending = cause, nil
	c.mu.Unlock()
	c.cancel()
	for _, waiting := range pending {
		waiting.done <- &NoReplyError{Sent: true, Cause: cause}
	}
	_ = c.socket.CloseNow() // nothing is left to do about a socket that will not close
}
