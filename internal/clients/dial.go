package clients

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"

	"juju-xrel/internal/clients/tunnel"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/probe"
	"juju-xrel/internal/state"
)

const (
	// serverName is in every controller's certificate, whatever its addresses.
	serverName = "juju-apiserver"
	// maxScouts bounds the connections that race all addresses at once. The
	// rest wait to learn the winner, so that a fleet does not multiply the race.
	maxScouts = 4
	// headStart is how long the last winner has to itself.
	headStart = time.Second
)

// destination is a set of addresses that lead to one controller.
type destination struct {
	pool           *Pool
	endpoints      []endpoint
	dnsCache       map[string][]string
	roots          *x509.CertPool // nil: the certificate is publicly trusted
	publicHostname string
	tunnel         *tunnel.Tunnel // replaces the endpoints
	header         http.Header

	scouts chan struct{}
	winner atomic.Pointer[way]
}

type endpoint struct{ address, path string }

// way is one route to one endpoint.
type way struct {
	endpoint
	route probe.Route
}

// parseEndpoints takes host:port, with the scheme or path that newer clients allow.
func parseEndpoints(texts []string) []endpoint {
	var endpoints []endpoint
	for _, text := range lists.Set(texts) {
		if !strings.Contains(text, "://") {
			text = "wss://" + text
		}
		// An address with a zone fails to parse; Juju drops those too.
		if u, err := url.Parse(text); err == nil && u.Hostname() != "" {
			endpoints = append(endpoints, endpoint{net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), "443")), strings.TrimSuffix(u.Path, "/")})
		}
	}
	return endpoints
}

// parseCA gives nil for no certificate at all.
func parseCA(text string) (*x509.CertPool, error) {
	if strings.TrimSpace(text) == "" {
		return nil, nil
	}
	roots := x509.NewCertPool()
	if !roots.AppendCertsFromPEM([]byte(text)) {
		return nil, errors.New("its CA certificate is damaged")
	}
	return roots, nil
}

// open gives a WebSocket to the API at path, from whichever address is first to give one.
func (d *destination) open(ctx context.Context, path string) (*websocket.Conn, error) {
	if d.tunnel != nil {
		return d.openTunnel(ctx, path)
	}
	if len(d.endpoints) == 0 {
		return nil, &unreachableError{reason: "no address is known for it"}
	}
	if d.winner.Load() == nil && len(d.endpoints) > 1 {
		select {
		case d.scouts <- struct{}{}:
		case <-ctx.Done():
			return nil, d.failure(nil)
		}
		if d.winner.Load() == nil {
			defer func() { <-d.scouts }()
		} else {
			<-d.scouts
		}
	}
	return d.race(ctx, path)
}

func (d *destination) openTunnel(ctx context.Context, path string) (*websocket.Conn, error) {
	var cause error
	through := way{endpoint{address: serverName + ":443"}, func(ctx context.Context) (conn net.Conn, err error) {
		conn, cause = d.tunnel.Dial(ctx)
		return conn, cause
	}}
	socket, failed := d.attempt(ctx, through, path)
	switch {
	case socket != nil:
		return socket, nil
	case cause != nil:
		return nil, &unreachableError{reason: cause.Error()}
	}
	return nil, &unreachableError{reason: "through the Kubernetes port-forward: " + failed.Detail, status: failed.status}
}

// miss is why one attempt gave no WebSocket.
type miss struct {
	state.Dial
	status int // of the HTTP answer, if it got that far
}

func (d *destination) race(ctx context.Context, path string) (*websocket.Conn, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var (
		attempts sync.WaitGroup
		mu       sync.Mutex
		won      *websocket.Conn
		misses   = map[string]miss{}
	)
	missed := func(e endpoint, m miss) {
		mu.Lock()
		defer mu.Unlock()
		if probe.Compare(m.Dial, misses[e.address].Dial) > 0 {
			misses[e.address] = m
		}
	}
	try := func(w way) {
		socket, m := d.attempt(ctx, w, path)
		if socket == nil {
			missed(w.endpoint, m)
			return
		}
		mu.Lock()
		defer mu.Unlock()
		if won != nil {
			_ = socket.CloseNow()
			return
		}
		won = socket
		d.winner.Store(&w)
		cancel()
	}
	var slow endpoint
	if last := d.winner.Load(); last != nil {
		ended := make(chan struct{})
		attempts.Go(func() { defer close(ended); try(*last) })
		select {
		case <-ended:
		case <-time.After(min(headStart, d.pool.config.Timeout/2)):
			slow = last.endpoint
		}
	}
	for _, e := range d.endpoints {
		if ctx.Err() != nil {
			break
		}
		host, port, _ := net.SplitHostPort(e.address)
		_, err := netip.ParseAddr(host)
		resolved := err != nil && d.pool.network.proxy(e.address) == nil
		// A second try by the very same way would only add to a busy controller's load.
		if e == slow && !resolved {
			continue
		}
		if resolved {
			for _, ip := range d.dnsCache[host] {
				attempts.Go(func() { try(way{e, d.pool.network.route(e.address, net.JoinHostPort(ip, port))}) })
			}
		}
		attempts.Go(func() {
			routes, err := d.pool.network.routes(ctx, e.address)
			if err != nil {
				missed(e, miss{Dial: probe.Unresolved(err)})
			}
			for _, route := range routes {
				attempts.Go(func() { try(way{e, route}) })
			}
		})
	}
	attempts.Wait()
	if won == nil {
		return nil, d.failure(misses)
	}
	return won, nil
}

func (d *destination) failure(misses map[string]miss) error {
	failed := &unreachableError{}
	var reasons []string
	for _, e := range d.endpoints {
		m := misses[e.address]
		reasons = append(reasons, e.address+": "+cmp.Or(m.Detail, "no answer"))
		failed.status = max(failed.status, m.status)
	}
	failed.reason = strings.Join(slices.Compact(reasons), "; ")
	return failed
}

// attempt climbs one way: TCP, TLS, then the WebSocket handshake.
func (d *destination) attempt(ctx context.Context, w way, path string) (*websocket.Conn, miss) {
	public := &tls.Config{RootCAs: d.pool.config.Roots, ServerName: state.HostOf(cmp.Or(d.publicHostname, w.address))}
	config := public
	if d.roots != nil {
		config = &tls.Config{RootCAs: d.roots, ServerName: serverName}
	}
	conn, failed := secure(ctx, w.route, config)
	if failed.Stage == state.DialWrongPeer && d.roots != nil && d.publicHostname != "" {
		conn, failed = secure(ctx, w.route, public)
	}
	if conn == nil {
		return nil, miss{Dial: failed}
	}
	client := &http.Client{
		Transport:     &http.Transport{DialTLSContext: func(context.Context, string, string) (net.Conn, error) { return conn, nil }},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	to := url.URL{Scheme: "wss", Host: w.address, Path: w.path + path}
	socket, response, err := websocket.Dial(ctx, to.String(), &websocket.DialOptions{HTTPClient: client, HTTPHeader: d.header}) //nolint:bodyclose // the library does
	if err == nil {
		return socket, miss{}
	}
	_ = conn.Close()
	if response != nil {
		return nil, miss{state.Dial{Stage: state.DialOK, Detail: "answered " + statusText(response.StatusCode)}, response.StatusCode}
	}
	return nil, miss{Dial: state.Dial{Stage: state.DialSilent, Detail: "connects, but does not open the API"}}
}

func secure(ctx context.Context, route probe.Route, config *tls.Config) (net.Conn, state.Dial) {
	socket, err := route(ctx)
	if err != nil {
		return nil, probe.Unconnected(err)
	}
	conn := tls.Client(socket, config)
	if err := conn.HandshakeContext(ctx); err != nil {
		_ = socket.Close()
		if forward, ok := errors.AsType[*tunnel.ForwardError](err); ok {
			return nil, state.Dial{Stage: state.DialRefused, Detail: forward.Reason}
		}
		return nil, probe.Unverified(err)
	}
	return abrupt{conn, socket}, state.Dial{}
}

// abrupt closes without TLS's farewell, which blocks for seconds on a dead link.
type abrupt struct {
	net.Conn
	socket net.Conn
}

func (a abrupt) Close() error { return a.socket.Close() }
