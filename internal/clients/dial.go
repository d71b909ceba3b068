package clients

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"
	"golang.org/x/sync/semaphore"

	"juju-xrel/internal/clients/tunnel"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/probe"
	"juju-xrel/internal/state"
)

const (
	// serverName is in every controller's certificate, whatever its addresses.
	serverName = "juju-apiserver"
	// maxFirstRaces bounds the connections that race all addresses at once. The
	// rest wait to learn the winner, so that a fleet does not multiply the race.
	maxFirstRaces = 4
)

// destination is a set of addresses that lead to one controller.
type destination struct {
	pool           *Pool
	endpoints      []endpoint
	dnsCache       map[string][]string
	roots          *x509.CertPool // nil: the certificate is publicly trusted
	missingCA      string         // the variable that would have given roots, for a controller of the environment
	publicHostname string
	tunnel         *tunnel.Tunnel // replaces the endpoints
	header         http.Header

	firstRaces *semaphore.Weighted
	lastWinner atomic.Pointer[winner]
}

func newDestination(pool *Pool, addresses []string) *destination {
	return &destination{
		pool:       pool,
		endpoints:  parseEndpoints(addresses),
		firstRaces: semaphore.NewWeighted(maxFirstRaces),
	}
}

type endpoint struct{ address, path string }

// routedEndpoint is an endpoint with one of the routes to it.
type routedEndpoint struct {
	endpoint
	route probe.Route
}

// winner is the route by which a connection was made, with how it answered and how long that took.
type winner struct {
	routedEndpoint
	dial state.Dial
	took time.Duration
}

// apiSocket is an open WebSocket to a controller.
type apiSocket struct {
	*websocket.Conn
	dial state.Dial
}

// dialFailure is why one attempt gave no WebSocket.
type dialFailure struct {
	state.Dial
	status int // of the HTTP answer, if it got that far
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
			address := net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), "443"))
			endpoints = append(endpoints, endpoint{address, strings.TrimSuffix(u.Path, "/")})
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
func (d *destination) open(ctx context.Context, path string) (*apiSocket, error) {
	if d.tunnel != nil {
		return d.openTunnel(ctx, path)
	}
	if len(d.endpoints) == 0 {
		return nil, &unreachableError{reason: "no address is known for it"}
	}
	if d.lastWinner.Load() == nil && len(d.endpoints) > 1 {
		if err := d.firstRaces.Acquire(ctx, 1); err != nil {
			return nil, d.failure(nil)
		}
		if d.lastWinner.Load() == nil {
			defer d.firstRaces.Release(1)
		} else {
			d.firstRaces.Release(1)
		}
	}
	return d.race(ctx, path)
}

func (d *destination) openTunnel(ctx context.Context, path string) (*apiSocket, error) {
	var cause error
	route := func(ctx context.Context) (conn net.Conn, err error) {
		conn, cause = d.tunnel.Dial(ctx)
		return conn, cause
	}
	target := routedEndpoint{endpoint{address: serverName + ":443"}, route}
	socket, failed := d.attempt(ctx, target, path)
	// A forward may have died unnoticed, or have gone to the wrong pod.
	if cause == nil && failed.Stage == state.DialRefused && ctx.Err() == nil {
		socket, failed = d.attempt(ctx, target, path)
	}
	switch {
	case socket != nil:
		return socket, nil
	case cause != nil:
		return nil, &unreachableError{reason: cause.Error()}
	}
	reason := "through the Kubernetes port-forward: " + failed.Detail
	return nil, &unreachableError{reason: reason, status: failed.status, expired: failed.CertificateExpiry}
}

// attempt makes the TCP, TLS and WebSocket handshakes by one route.
func (d *destination) attempt(ctx context.Context, target routedEndpoint, path string) (*apiSocket, dialFailure) {
	conn, dial := d.dialTLS(ctx, target)
	if conn == nil {
		return nil, dialFailure{Dial: dial}
	}
	useConn := func(context.Context, string, string) (net.Conn, error) { return conn, nil }
	options := &websocket.DialOptions{
		HTTPClient: &http.Client{
			Transport:     &http.Transport{DialTLSContext: useConn},
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
		HTTPHeader: d.header,
	}
	to := url.URL{Scheme: "wss", Host: target.address, Path: target.path + path}
	socket, response, err := websocket.Dial(ctx, to.String(), options) //nolint:bodyclose // the library does
	if err == nil {
		return &apiSocket{socket, dial}, dialFailure{}
	}
	_ = conn.Close()
	if response != nil {
		answered := state.Dial{Stage: state.DialOK, Detail: "answered " + statusText(response.StatusCode)}
		return nil, dialFailure{answered, response.StatusCode}
	}
	return nil, dialFailure{Dial: state.Dial{Stage: state.DialSilent, Detail: "connects, but does not open the API"}}
}

// dialTLS verifies the controller as Juju's client does: by its CA, or failing that by its public name.
func (d *destination) dialTLS(ctx context.Context, target routedEndpoint) (net.Conn, state.Dial) {
	publicName := state.HostOf(cmp.Or(d.publicHostname, target.address))
	public := &tls.Config{RootCAs: d.pool.config.Roots, ServerName: publicName}
	if d.roots == nil {
		return handshake(ctx, target.route, public)
	}
	conn, dial := handshake(ctx, target.route, &tls.Config{RootCAs: d.roots, ServerName: serverName})
	if dial.Stage != state.DialWrongPeer || d.publicHostname == "" {
		return conn, dial
	}
	conn, publicDial := handshake(ctx, target.route, public)
	// That the controller's own certificate has expired says more than that it is not a public one.
	if conn == nil && dial.Cause == state.DialExpired {
		return nil, dial
	}
	return conn, publicDial
}

func handshake(ctx context.Context, route probe.Route, config *tls.Config) (net.Conn, state.Dial) {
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
		return nil, probe.Unverified(err, config)
	}
	return quickCloseConn{conn, socket}, probe.Verified(conn.ConnectionState())
}

// quickCloseConn closes without TLS's closing alert, which blocks for seconds on a dead link.
type quickCloseConn struct {
	net.Conn
	socket net.Conn
}

func (c quickCloseConn) Close() error { return c.socket.Close() }
