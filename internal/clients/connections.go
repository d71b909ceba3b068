package clients

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"juju-xrel/internal/clients/store"
	"juju-xrel/internal/clients/tunnel"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/state"
)

// controllerConns is one user's connections to one controller.
type controllerConns struct {
	// unidentified is why a controller of the environment did not tell its UUID.
	unidentified atomic.Pointer[error]

	pool   *Pool
	began  time.Time
	entry  store.Controller
	stored *destination        // where the store says that the controller is
	calls  *semaphore.Weighted // of the calls in flight
	// anonymous bounds the logins that ask for a redirect, whose connections are not kept.
	anonymous *semaphore.Weighted

	inFlight *sharedReads // shared until they end
	kept     *sharedReads // read once a run

	// These are guarded by the pool's connMu, since one controller may close another's connection to make room.
	open            map[juju.UUID]*pooledConn // by model; the controller's own is under ""
	reached, closed bool
	// neverReached is why a controller that has not answered once is not tried again.
	neverReached error
	// outage is the latest failure to reach a controller that did answer before.
	outage *unreachableError
	// refused holds the refusals of a login that another try would not change.
	refused map[juju.UUID]error

	mu sync.Mutex
	// version is the controller's, as best we know.
	version string
	// mayListOffers says by model whether this user may list its offers as an admin.
	mayListOffers map[juju.ModelRef]bool
	// modelNames has the models that the controller has listed, for messages.
	modelNames map[juju.UUID]string
	// hungChanges holds, by the model that it was to change, a change that was never answered.
	hungChanges map[string]hungChange
}

// pooledConn is the place of one connection, from before it is made.
type pooledConn struct {
	owner *controllerConns
	model juju.UUID
	ready chan struct{}
	// session and err are set, under the pool's connMu, before ready is closed.
	session *session
	err     error

	users         int
	lastUsed      uint64
	closeWhenIdle bool
}

func newControllerConns(pool *Pool, entry store.Controller) *controllerConns {
	c := &controllerConns{
		pool:          pool,
		began:         pool.config.Clock.Now(),
		entry:         entry,
		stored:        newDestination(pool, entry.Endpoints),
		calls:         semaphore.NewWeighted(maxCalls),
		anonymous:     semaphore.NewWeighted(MaxConnections / 2),
		inFlight:      newSharedReads(false),
		kept:          newSharedReads(true),
		open:          map[juju.UUID]*pooledConn{},
		refused:       map[juju.UUID]error{},
		version:       entry.AgentVersion,
		mayListOffers: map[juju.ModelRef]bool{},
		modelNames:    map[juju.UUID]string{},
		hungChanges:   map[string]hungChange{},
	}
	c.stored.dnsCache = entry.DNSCache
	c.stored.publicHostname = entry.PublicHostname
	if entry.Variables != "" && entry.CACert == "" {
		c.stored.missingCA = entry.Variables.CACert()
	}
	if c.takesTokens() {
		// JAAS keeps clients that do not claim 4.x out of models on 4.x controllers.
		c.stored.header = http.Header{"X-Juju-Clientversion": {newestRelease}}
	}
	var err error
	c.stored.roots, err = parseCA(entry.CACert)
	if err == nil && entry.Proxy != nil {
		c.stored.tunnel, err = tunnel.New(*entry.Proxy, pool.network.forKubernetes(pool.config.Getenv).connect)
	}
	if err != nil {
		c.neverReached = &unreachableError{reason: err.Error()}
	}
	return c
}

// acquire gives a logged-in connection to a model, or to the controller if
// model is empty. The caller must release it.
func (c *controllerConns) acquire(ctx context.Context, model juju.UUID) (*pooledConn, error) {
	conn, err := c.reserve(ctx, model)
	if err != nil {
		return nil, err
	}
	select {
	case <-conn.ready:
		err = conn.err
	case <-ctx.Done():
		err = ctx.Err()
	}
	if err != nil {
		conn.release(false)
		return nil, err
	}
	return conn, nil
}

// reserve counts the caller as a user of the model's connection, which it starts if there is none.
func (c *controllerConns) reserve(ctx context.Context, model juju.UUID) (*pooledConn, error) {
	pool := c.pool
	pool.connMu.Lock()
	defer pool.connMu.Unlock()
	earlierOutage := c.outage
	for {
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case pool.ctx.Err() != nil:
			return nil, pool.ctx.Err()
		case c.neverReached != nil:
			return nil, c.neverReached
		case c.refused[model] != nil:
			return nil, c.refused[model]
		case c.outage != nil && c.outage != earlierOutage:
			// Those who queued through an outage share it, and do not each wait out their own.
			return nil, c.outage
		}
		if conn := c.openOrStart(model); conn != nil {
			conn.users++
			return conn, nil
		}
		freed := pool.freed
		pool.connMu.Unlock()
		select {
		case <-freed:
		case <-ctx.Done():
		}
		pool.connMu.Lock()
	}
}

// openOrStart gives nil if the model has no connection and there is no room for one.
func (c *controllerConns) openOrStart(model juju.UUID) *pooledConn {
	if conn := c.open[model]; conn != nil {
		if conn.session == nil || !conn.session.conn.Ended() {
			return conn
		}
		conn.close()
	}
	if !c.hasRoom() {
		idle := c.evictable()
		if idle == nil {
			return nil
		}
		idle.close()
	}
	conn := &pooledConn{owner: c, model: model, ready: make(chan struct{})}
	c.open[model] = conn
	c.pool.openConns++
	go conn.establish()
	return conn
}

func (c *controllerConns) hasRoom() bool {
	return len(c.open) < MaxConnections && c.pool.openConns < c.pool.maxOpenConns
}

// evictable gives the idle connection whose closing would make room at least cost, or nil.
func (c *controllerConns) evictable() *pooledConn {
	full := len(c.open) >= MaxConnections
	owners := c.pool.allConns
	if full {
		owners = []*controllerConns{c}
	}
	var best *pooledConn
	for _, owner := range owners {
		for _, conn := range owner.open {
			idle := conn.users == 0 && conn.session != nil
			if !idle || full && conn.model == "" {
				continue
			}
			if best == nil || conn.closesBefore(best) {
				best = conn
			}
		}
	}
	return best
}

// closesBefore puts a controller's own connection last, since most work needs it.
func (p *pooledConn) closesBefore(other *pooledConn) bool {
	if (p.model == "") != (other.model == "") {
		return other.model == ""
	}
	return p.lastUsed < other.lastUsed
}

// close needs the pool's connMu.
func (p *pooledConn) close() {
	if p.owner.open[p.model] == p {
		delete(p.owner.open, p.model)
		p.owner.pool.openConns--
	}
	if p.session != nil {
		p.session.conn.Close()
	}
}

func (p *pooledConn) release(closeWhenIdle bool) {
	pool := p.owner.pool
	pool.connMu.Lock()
	defer pool.connMu.Unlock()
	pool.releases++
	p.lastUsed = pool.releases
	p.closeWhenIdle = p.closeWhenIdle || closeWhenIdle
	p.users--
	if p.users > 0 {
		return
	}
	if p.closeWhenIdle {
		p.close()
	}
	pool.wakeWaiters()
}

func (p *pooledConn) establish() {
	session, err := p.owner.connect(p.model)
	pool := p.owner.pool
	pool.connMu.Lock()
	defer pool.connMu.Unlock()
	p.session, p.err = session, err
	if err != nil || p.owner.closed {
		p.close()
	}
	p.owner.recordAttempt(p.model, err)
	close(p.ready)
	pool.wakeWaiters()
}

// lastingRefusals are those of a login that would come again.
var lastingRefusals = []state.FaultKind{state.LoginRefused, state.PermissionDenied, state.NotFound, state.Migrated}

// recordAttempt keeps what one attempt to connect means for later ones.
func (c *controllerConns) recordAttempt(model juju.UUID, err error) {
	unreachable, failed := errors.AsType[*unreachableError](err)
	switch {
	case !failed:
		c.reached, c.neverReached, c.outage = true, nil, nil
		if slices.Contains(lastingRefusals, kindOf(err)) {
			c.refused[model] = err
		}
	case unreachable.thisAttemptOnly:
	case c.reached:
		c.outage = unreachable
	default:
		c.neverReached = err
	}
}
