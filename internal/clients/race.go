package clients

import (
	"cmp"
	"context"
	"net"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"time"

	"juju-xrel/internal/probe"
	"juju-xrel/internal/state"
)

// headStart is how long the last winner is tried alone.
const headStart = time.Second

// addressRace tries a destination's addresses at once, and keeps the first WebSocket.
type addressRace struct {
	to       *destination
	path     string
	cancel   context.CancelFunc
	attempts sync.WaitGroup

	mu       sync.Mutex
	won      *apiSocket
	failures map[string]dialFailure // the one that got furthest, by address
}

func (d *destination) race(ctx context.Context, path string) (*apiSocket, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	r := &addressRace{to: d, path: path, cancel: cancel, failures: map[string]dialFailure{}}
	stillTrying := r.tryLastWinner(ctx)
	for _, e := range d.endpoints {
		// A second try by the very same route would only add to a busy controller's load.
		sameRoute := e == stillTrying && !d.needsLookup(e)
		if ctx.Err() == nil && !sameRoute {
			r.tryEndpoint(ctx, e)
		}
	}
	r.attempts.Wait()
	if r.won == nil {
		return nil, d.failure(r.failures)
	}
	return r.won, nil
}

// tryLastWinner gives the winner's endpoint if that has outlasted its head start.
func (r *addressRace) tryLastWinner(ctx context.Context) endpoint {
	last := r.to.lastWinner.Load()
	if last == nil {
		return endpoint{}
	}
	ended := make(chan struct{})
	r.attempts.Go(func() {
		defer close(ended)
		r.try(ctx, last.routedEndpoint)
	})
	select {
	case <-ended:
		return endpoint{}
	case <-time.After(min(headStart, r.to.pool.config.Timeout/2)):
		return last.endpoint
	}
}

// needsLookup reports whether we resolve the endpoint's host ourselves.
func (d *destination) needsLookup(e endpoint) bool {
	_, err := netip.ParseAddr(state.HostOf(e.address))
	return err != nil && d.pool.network.proxy(e.address) == nil
}

func (r *addressRace) tryEndpoint(ctx context.Context, e endpoint) {
	network := r.to.pool.network
	start := func(route probe.Route) {
		r.attempts.Go(func() { r.try(ctx, routedEndpoint{e, route}) })
	}
	if r.to.needsLookup(e) {
		host, port, _ := net.SplitHostPort(e.address)
		for _, ip := range r.to.dnsCache[host] {
			start(network.route(e.address, net.JoinHostPort(ip, port)))
		}
	}
	r.attempts.Go(func() {
		routes, err := network.routes(ctx, e.address)
		if err != nil {
			r.failed(e, dialFailure{Dial: probe.Unresolved(err)})
		}
		for _, route := range routes {
			start(route)
		}
	})
}

func (r *addressRace) try(ctx context.Context, target routedEndpoint) {
	began := time.Now()
	socket, failure := r.to.attempt(ctx, target, r.path)
	if socket == nil {
		r.failed(target.endpoint, failure)
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.won != nil {
		_ = socket.CloseNow()
		return
	}
	r.won = socket
	r.to.lastWinner.Store(&winner{target, socket.dial, time.Since(began)})
	r.cancel()
}

func (r *addressRace) failed(e endpoint, failure dialFailure) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if probe.Compare(failure.Dial, r.failures[e.address].Dial) > 0 {
		r.failures[e.address] = failure
	}
}

func (d *destination) failure(failures map[string]dialFailure) error {
	failed := &unreachableError{}
	var reasons []string
	distrusted := false
	for _, e := range d.endpoints {
		failure := failures[e.address]
		reasons = append(reasons, e.address+": "+cmp.Or(failure.Detail, "no answer"))
		distrusted = distrusted || failure.Cause == state.DialOtherCA || failure.Cause == state.DialOtherName
		failed.status = max(failed.status, failure.status)
		failed.expired = cmp.Or(failed.expired, failure.CertificateExpiry)
		// The fault is then ours, and may have passed by the next call.
		failed.thisAttemptOnly = failed.thisAttemptOnly || failure.Cause == state.DialFileLimit
	}
	failed.reason = strings.Join(slices.Compact(reasons), "; ")
	if distrusted && d.missingCA != "" {
		failed.reason += "; " + d.missingCA + " is empty or not set, and should hold the controller's CA certificate"
	}
	return failed
}
