package clients

import (
	"context"
	"errors"
	"net/http"
	"sync"

	"juju-xrel/internal/clients/store"
	"juju-xrel/internal/clients/tunnel"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/state"
)

// site is one user's connections to one controller.
type site struct {
	pool  *Pool
	entry store.Controller
	home  *destination
	calls chan struct{} // one token for each call in flight

	reads flights // shared while in flight
	kept  flights // read once a run

	mu      sync.Mutex
	links   map[juju.UUID]*link // by model; the controller's own has none
	freed   chan struct{}       // closed and replaced when a link may be had
	uses    uint64
	reached bool
	// dead is why a controller that never answered is not tried again.
	dead error
	// outage is the latest failure to reach a controller that did answer before.
	outage *unreachableError
	// refused holds the refusals of a login that another try would not change.
	refused map[juju.UUID]error
	// release is the controller's version, as best we know.
	release string
	// lists says by model whether this user may list its offers as an admin.
	lists map[juju.ModelRef]bool
}

// link is the place of one connection, from before it is made.
type link struct {
	model juju.UUID
	ready chan struct{}
	// session and err are set, under the site's lock, before ready is closed.
	session *session
	err     error

	users    int
	lastUsed uint64
	// spent marks a connection to be closed once idle.
	spent bool
}

func newSite(pool *Pool, entry store.Controller) *site {
	s := &site{
		pool:    pool,
		entry:   entry,
		calls:   make(chan struct{}, maxCalls),
		kept:    flights{keep: true},
		links:   map[juju.UUID]*link{},
		freed:   make(chan struct{}),
		refused: map[juju.UUID]error{},
		release: entry.AgentVersion,
		lists:   map[juju.ModelRef]bool{},
	}
	s.home = &destination{
		pool:           pool,
		endpoints:      parseEndpoints(entry.Endpoints),
		dnsCache:       entry.DNSCache,
		publicHostname: entry.PublicHostname,
		scouts:         make(chan struct{}, maxScouts),
	}
	if s.takesTokens() {
		// JAAS keeps clients that do not claim 4.x out of models on 4.x controllers.
		s.home.header = http.Header{"X-Juju-Clientversion": {newestRelease}}
	}
	var err error
	if s.home.roots, err = parseCA(entry.CACert); err == nil && entry.Proxy != nil {
		s.home.tunnel, err = tunnel.New(*entry.Proxy, pool.network.forKubernetes(pool.config.Getenv).connect)
	}
	if err != nil {
		s.dead = &unreachableError{reason: err.Error()}
	}
	return s
}

// acquire gives a logged-in link to a model, or to the controller if model is
// empty. The caller must give it back.
func (s *site) acquire(ctx context.Context, model juju.UUID) (*link, error) {
	l, err := s.reserve(ctx, model)
	if err != nil {
		return nil, err
	}
	select {
	case <-l.ready:
		err = l.err
	case <-ctx.Done():
		err = ctx.Err()
	}
	if err != nil {
		s.giveBack(l, false)
		return nil, err
	}
	return l, nil
}

func (s *site) reserve(ctx context.Context, model juju.UUID) (*link, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for known := s.outage; ; {
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case s.pool.ctx.Err() != nil:
			return nil, s.pool.ctx.Err()
		case s.dead != nil:
			return nil, s.dead
		case s.refused[model] != nil:
			return nil, s.refused[model]
		case s.outage != nil && s.outage != known:
			// Those who queued through an outage share it, and do not each wait out their own.
			return nil, s.outage
		}
		l := s.links[model]
		if l != nil && l.session != nil && l.session.conn.Ended() {
			s.drop(l)
			l = nil
		}
		if l == nil && (len(s.links) < MaxConnections || s.evict()) {
			l = &link{model: model, ready: make(chan struct{})}
			s.links[model] = l
			go s.establish(l)
		}
		if l != nil {
			l.users++
			return l, nil
		}
		freed := s.freed
		s.mu.Unlock()
		select {
		case <-freed:
		case <-ctx.Done():
		}
		s.mu.Lock()
	}
}

// evict closes the model connection that has been idle longest, if any is idle.
func (s *site) evict() bool {
	var oldest *link
	for _, l := range s.links {
		if l.model != "" && l.users == 0 && l.session != nil && (oldest == nil || l.lastUsed < oldest.lastUsed) {
			oldest = l
		}
	}
	if oldest != nil {
		s.drop(oldest)
	}
	return oldest != nil
}

func (s *site) drop(l *link) {
	if s.links[l.model] == l {
		delete(s.links, l.model)
	}
	if l.session != nil {
		l.session.conn.Close()
	}
}

func (s *site) wake() {
	close(s.freed)
	s.freed = make(chan struct{})
}

func (s *site) giveBack(l *link, spent bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.uses++
	l.lastUsed, l.spent = s.uses, l.spent || spent
	if l.users--; l.users == 0 {
		if l.spent {
			s.drop(l)
		}
		s.wake()
	}
}

func (s *site) establish(l *link) {
	session, err := s.connect(l.model)
	s.mu.Lock()
	defer s.mu.Unlock()
	defer s.wake()
	defer close(l.ready)
	l.session, l.err = session, err
	if err != nil || s.pool.ctx.Err() != nil {
		s.drop(l)
	}
	unreachable, failed := errors.AsType[*unreachableError](err)
	switch {
	case !failed:
		s.reached, s.dead, s.outage = true, nil, nil
		if kind := kindOf(err); kind == state.LoginRefused || kind == state.PermissionDenied || kind == state.NotFound || kind == state.Migrated {
			s.refused[l.model] = err
		}
	case unreachable.partial:
	case s.reached:
		s.outage = unreachable
	default:
		s.dead = err
	}
}

func (s *site) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.home.tunnel != nil {
		s.home.tunnel.Close()
	}
	for _, l := range s.links {
		s.drop(l)
	}
	s.wake()
}
