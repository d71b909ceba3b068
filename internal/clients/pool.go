// Package clients speaks Juju's API. Wire types, differences between releases
// and the matching of Juju's wording stop here: its surface uses only the types
// of package juju, and text from a controller leaves it printable.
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

	"juju-xrel/internal/clients/rpc"
	"juju-xrel/internal/clients/store"
	"juju-xrel/internal/clock"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/prose"
)

const (
	// MaxConnections bounds the connections to one controller, its own and its
	// models' together. Past it, the one that has been idle longest is closed.
	MaxConnections = 64
	// maxCalls bounds the calls in flight to one controller.
	maxCalls = 4 * MaxConnections
	// maxReplyMiB bounds one reply.
	maxReplyMiB = 256

	defaultTimeout = 10 * time.Second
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
	// Timeout bounds connecting and logging in.
	Timeout time.Duration
	// Debug gets a line for each connection and call, without arguments or results.
	Debug io.Writer
	// Clock paces retries and polls, and decides whether a cookie has expired.
	Clock clock.Clock
	// Interrupted, once closed, ends retries. A change needs it, since its own
	// context outlives an interrupt so that the reply is not lost.
	Interrupted <-chan struct{}
}

// Pool holds the connections of one run.
type Pool struct {
	config  Config
	network *network
	limits  *rpc.Limits
	// ctx bounds work that several callers share, and so outlives any one of them.
	ctx    context.Context
	cancel context.CancelFunc
	// changes counts changing calls that have ended. A read is never shared across one.
	changes atomic.Uint64

	mu          sync.Mutex
	controllers map[string]*Controller
	sites       map[siteKey]*site

	debugMu sync.Mutex
}

type siteKey struct {
	uuid juju.UUID
	user string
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
	p := &Pool{
		config:      config,
		network:     newNetwork(config),
		limits:      rpc.NewLimits(maxReplyMiB),
		controllers: map[string]*Controller{},
		sites:       map[siteKey]*site{},
	}
	p.ctx, p.cancel = context.WithCancel(context.Background())
	return p
}

// Close ends every connection. Calls in flight fail.
func (p *Pool) Close() {
	// Taking the lock keeps a late debug line from being written after Close returns.
	p.debugMu.Lock()
	p.cancel()
	p.debugMu.Unlock()
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, s := range p.sites {
		s.close()
	}
}

// Forget drops the model settings and charms that are otherwise read only once.
func (p *Pool) Forget() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, s := range p.sites {
		s.kept.forget()
	}
}

// Controller gives the client for a name in the store. If the store lacks the
// name, each of its calls says so.
func (p *Pool) Controller(name string) *Controller {
	p.mu.Lock()
	defer p.mu.Unlock()
	if c := p.controllers[name]; c != nil {
		return c
	}
	entry, err := p.config.Store.Controller(name)
	key := siteKey{entry.UUID, strings.ToLower(entry.User)}
	s := p.sites[key]
	if err != nil {
		s = newSite(p, entry)
		s.dead = &unreachableError{reason: "it is not in the Juju client store"}
	} else if s == nil {
		s = newSite(p, entry)
		p.sites[key] = s
	}
	c := &Controller{name: name, entry: entry, site: s}
	p.controllers[name] = c
	return c
}

// trace writes one debug line. Only the code of a refusal is shown, since its text may echo an argument.
func (p *Pool) trace(controller string, model juju.UUID, what string, start time.Time, err error) {
	if p.config.Debug == nil {
		return
	}
	if model != "" {
		controller += " model " + string(model)
	}
	line := fmt.Sprintf("debug: %s: %s: %s in %s", controller, what, outcome(err), time.Since(start).Round(time.Millisecond))
	p.debugMu.Lock()
	defer p.debugMu.Unlock()
	if p.ctx.Err() == nil {
		_, _ = fmt.Fprintln(p.config.Debug, prose.Printable(line))
	}
}
