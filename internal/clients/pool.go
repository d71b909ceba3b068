// Package clients speaks Juju's API. Wire types, differences between releases
// and the matching of Juju's wording stop here. Text from a controller leaves it
// printable, and cut to a readable length.
//
// Every method is safe for concurrent use and connects on demand.
package clients

import (
	"cmp"
	"context"
	"crypto/x509"
	"fmt"
	"io"
	"net"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"juju-xrel/internal/clients/rpc"
	"juju-xrel/internal/clients/store"
	"juju-xrel/internal/clock"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
)

const (
	// MaxConnections bounds the connections to one controller, its own and its
	// models' together. Past it, the one that has been idle longest is closed.
	MaxConnections = 64
	// maxCalls bounds the calls in flight to one controller.
	maxCalls = 4 * MaxConnections
	// maxModelCalls bounds those to one model, so that one that hangs leaves room for the rest.
	maxModelCalls = maxCalls / 4
	// maxReplyMiB bounds one reply.
	maxReplyMiB = 256

	defaultTimeout = 10 * time.Second
	// slowCall is how long a call is waited for before the operator is told.
	slowCall = 5 * time.Second
)

// Config is what a Pool needs from its surroundings. Only Store must be set.
type Config struct {
	Store *store.Store
	// Getenv gives proxy settings and JAAS client credentials.
	Getenv func(string) string
	// Dial, LookupHost and Roots default to the system's.
	Dial       func(ctx context.Context, network, address string) (net.Conn, error)
	LookupHost func(ctx context.Context, host string) ([]string, error)
	Roots      *x509.CertPool
	// FileLimit is the number of files that the process may have open. It defaults to the system's.
	FileLimit int
	// Timeout bounds connecting and logging in.
	Timeout time.Duration
	// CallTimeout bounds the wait for one reply. If it is zero, it follows from Timeout.
	CallTimeout time.Duration
	// SlowCall is told of a call that has gone unanswered for a few seconds, and of the CallTimeout.
	SlowCall func(call string, limit time.Duration)
	// Debug gets a line for each connection and call, without arguments or results.
	Debug io.Writer
	// Clock paces retries and polls, and decides whether a cookie has expired.
	Clock clock.Clock
	// Interrupted, once closed, ends retries and keeps changes from being sent. A change
	// needs it, since its own context outlives an interrupt so that the reply is not lost.
	Interrupted <-chan struct{}
}

// callTimeoutFor leaves the status of a very large model five minutes by default.
// An operator who shortens the timeout wants a quick end, and gets a smaller multiple.
func callTimeoutFor(timeout time.Duration) time.Duration {
	if timeout < defaultTimeout {
		return 5 * timeout
	}
	return max(timeout, 30*min(timeout, 24*time.Hour))
}

// Pool holds the connections of one run.
type Pool struct {
	config  Config
	network *network
	// newLimits bounds the replies of a set of connections. All but those in a tunnel share limits.
	newLimits func() *rpc.Limits
	limits    *rpc.Limits
	// ctx bounds work that several callers share, and so outlives any one of them.
	ctx    context.Context
	cancel context.CancelFunc
	// changes counts changing calls that have ended. A read is never shared across one.
	changes      atomic.Uint64
	knownSecrets atomic.Pointer[redactor]
	// maxOpenConns bounds the connections to all controllers together.
	maxOpenConns int

	connMu      sync.Mutex
	controllers map[string]*Controller
	byAccount   map[account]*controllerConns
	allConns    []*controllerConns
	openConns   int
	releases    uint64        // orders connections by their last use
	freed       chan struct{} // closed and replaced when a connection may be had

	// outputMu keeps a late line of debugging or progress from being written after Close returns.
	outputMu sync.Mutex
}

type account struct {
	controller juju.UUID
	user       string
	variables  store.Variables
}

// New returns a pool with no connection yet.
func New(config Config) *Pool {
	if config.Getenv == nil {
		config.Getenv = func(string) string { return "" }
	}
	if config.Clock == nil {
		config.Clock = clock.Wall{}
	}
	config.Timeout = cmp.Or(config.Timeout, defaultTimeout)
	config.CallTimeout = cmp.Or(config.CallTimeout, callTimeoutFor(config.Timeout))
	config.FileLimit = cmp.Or(config.FileLimit, systemFileLimit())
	p := &Pool{
		config:    config,
		network:   newNetwork(config),
		newLimits: func() *rpc.Limits { return rpc.NewLimits(maxReplyMiB) },
		// The other half is for racing addresses, DNS, probes and the program's own files.
		maxOpenConns: max(1, config.FileLimit/2),
		controllers:  map[string]*Controller{},
		byAccount:    map[account]*controllerConns{},
		freed:        make(chan struct{}),
	}
	p.limits = p.newLimits()
	p.ctx, p.cancel = context.WithCancel(context.Background())
	return p
}

// Close ends every connection. Calls in flight fail.
func (p *Pool) Close() {
	p.outputMu.Lock()
	p.cancel()
	p.outputMu.Unlock()
	p.connMu.Lock()
	defer p.connMu.Unlock()
	for _, conns := range p.allConns {
		conns.close()
	}
	p.wakeWaiters()
}

// wakeWaiters needs connMu.
func (p *Pool) wakeWaiters() {
	close(p.freed)
	p.freed = make(chan struct{})
}

// Forget drops the model settings and charms that are otherwise read only once.
func (p *Pool) Forget() {
	p.connMu.Lock()
	defer p.connMu.Unlock()
	for _, conns := range p.allConns {
		conns.kept.forget()
	}
}

// Controller gives the client for a name in the store. If the store lacks the
// name, each of its calls says so.
func (p *Pool) Controller(name string) *Controller {
	p.connMu.Lock()
	defer p.connMu.Unlock()
	if c := p.controllers[name]; c != nil {
		return c
	}
	entry, err := p.config.Store.Controller(name)
	key := account{entry.UUID, strings.ToLower(entry.User), entry.Variables}
	conns := p.byAccount[key]
	if err != nil {
		conns = newControllerConns(p, entry)
		conns.neverReached = &unreachableError{reason: "it is not in the Juju client store"}
	} else if conns == nil {
		conns = newControllerConns(p, entry)
		p.byAccount[key] = conns
		p.allConns = append(p.allConns, conns)
	}
	c := &Controller{name: name, entry: entry, conns: conns}
	p.controllers[name] = c
	return c
}

func (p *Pool) reportSlow(call string) {
	p.outputMu.Lock()
	defer p.outputMu.Unlock()
	if p.config.SlowCall != nil && p.ctx.Err() == nil {
		p.config.SlowCall(readable(call), p.config.CallTimeout)
	}
}

// trace writes one debug line. Only the code of a refusal is shown, since its text may echo an argument.
func (p *Pool) trace(controller string, model juju.UUID, what string, start time.Time, err error) {
	if p.config.Debug == nil {
		return
	}
	if model != "" {
		controller += " model " + string(model)
	}
	took := time.Since(start).Round(time.Millisecond)
	line := fmt.Sprintf("debug: %s: %s: %s in %s", controller, what, outcome(err), took)
	p.outputMu.Lock()
	defer p.outputMu.Unlock()
	if p.ctx.Err() == nil {
		_, _ = fmt.Fprintln(p.config.Debug, readable(line))
	}
}

// Identify logs in to those of the named controllers that come from the environment, and to any other that has
// been loaded from there and has no UUID yet, since only they can tell which controller they are. It must come
// before any other use of them. The error says that one is not the store's controller of that name. One that
// does not answer gives its error to each later call.
func (p *Pool) Identify(ctx context.Context, names []string) error {
	var logins errgroup.Group
	known := p.config.Store.UUIDs()
	unidentified := lists.Filter(known.Sorted(), func(name string) bool { return !known.Identified(name) })
	for _, name := range lists.Distinct(append(unidentified, names...)) {
		if entry, err := p.config.Store.Controller(name); err == nil && entry.Variables != "" {
			c := p.Controller(name)
			logins.Go(func() error {
				c.identifyOnce.Do(func() { c.otherController = c.identify(ctx) })
				return c.otherController
			})
		}
	}
	return logins.Wait()
}

func (c *Controller) identify(ctx context.Context) error {
	login, err := c.conns.login(ctx)
	if err != nil {
		// If it answered later, nobody would have checked which controller it is.
		c.conns.unidentified.Store(&err)
		return nil //nolint:nilerr // Each later call gives the error, as for any controller that is down.
	}
	if err := c.conns.pool.config.Store.Identify(c.name, login.UUID); err != nil {
		return err
	}
	c.entry.UUID = login.UUID
	return nil
}
