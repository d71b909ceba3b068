package clients

import (
	"bufio"
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"sync"
	"syscall"

	"golang.org/x/net/http/httpproxy"
	"golang.org/x/net/proxy"
	"golang.org/x/sync/semaphore"

	"juju-xrel/internal/probe"
)

// network is how this machine reaches others: its resolver, its dialler and its proxy settings.
type network struct {
	*sockets
	proxyFor func(*url.URL) (*url.URL, error)
	roots    *x509.CertPool
}

func newNetwork(config Config) *network {
	n := &network{sockets: newSockets(config), roots: config.Roots}
	// Unlike Go, Juju prefers lower case, and falls back on http_proxy for TLS.
	env := config.Getenv
	settings := httpproxy.Config{
		HTTPSProxy: cmp.Or(env("https_proxy"), env("HTTPS_PROXY"), env("http_proxy"), env("HTTP_PROXY")),
		NoProxy:    cmp.Or(env("no_proxy"), env("NO_PROXY")),
	}
	n.proxyFor = settings.ProxyFunc()
	return n
}

// forKubernetes is the same network under Go's own proxy rules, which Juju leaves to the Kubernetes API.
func (n network) forKubernetes(env func(string) string) *network {
	settings := httpproxy.Config{
		HTTPSProxy: cmp.Or(env("HTTPS_PROXY"), env("https_proxy")),
		NoProxy:    cmp.Or(env("NO_PROXY"), env("no_proxy")),
	}
	n.proxyFor = settings.ProxyFunc()
	return &n
}

// proxy gives the proxy for host:port, or nil.
func (n *network) proxy(address string) *url.URL {
	// The only error is for CGI programs, which we never claim to be.
	via, _ := n.proxyFor(&url.URL{Scheme: "https", Host: address})
	return via
}

// routes resolves host:port, unless a proxy will.
func (n *network) routes(ctx context.Context, address string) ([]probe.Route, error) {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return nil, err
	}
	ips := []string{host}
	if _, err := netip.ParseAddr(host); err != nil && n.proxy(address) == nil {
		ips, err = n.lookup(ctx, host)
		if err != nil {
			return nil, err
		}
	}
	var routes []probe.Route
	for _, ip := range ips {
		routes = append(routes, n.route(address, net.JoinHostPort(ip, port)))
	}
	return routes, nil
}

// route leads to address: through its proxy if it has one, and otherwise straight to direct.
func (n *network) route(address, direct string) probe.Route {
	return func(ctx context.Context) (net.Conn, error) {
		if via := n.proxy(address); via != nil {
			return n.through(ctx, via, address)
		}
		return n.dial(ctx, direct)
	}
}

// connect is a dialler that honours the proxy settings.
func (n *network) connect(ctx context.Context, _, address string) (net.Conn, error) {
	return n.route(address, address)(ctx)
}

var proxyPorts = map[string]string{"http": "80", "https": "443", "socks5": "1080", "socks5h": "1080"}

func (n *network) through(ctx context.Context, via *url.URL, address string) (net.Conn, error) {
	port, known := proxyPorts[via.Scheme]
	if !known {
		return nil, &probe.ProxyError{Reason: "setting is not an http, https or socks5 URL"}
	}
	at := net.JoinHostPort(via.Hostname(), cmp.Or(via.Port(), port))
	socket, err := n.dial(ctx, at)
	if _, ours := errors.AsType[*probe.FileLimitError](err); ours {
		return nil, err
	}
	if err != nil {
		reason := fmt.Sprintf("at %s cannot be reached: %s", at, probe.Unconnected(err).Detail)
		return nil, &probe.ProxyError{Reason: reason}
	}
	stop := context.AfterFunc(ctx, func() { _ = socket.Close() })
	conn, err := n.askProxy(ctx, socket, via, at, address)
	if !stop() {
		err = ctx.Err()
	}
	if err != nil {
		_ = socket.Close()
		return nil, err
	}
	return conn, nil
}

// askProxy has the proxy at the other end of socket connect it to address.
func (n *network) askProxy(ctx context.Context, socket net.Conn, via *url.URL, at, address string) (net.Conn, error) {
	switch via.Scheme {
	case "http":
		return socket, askHTTPProxy(socket, via.User, address)
	case "https":
		config := &tls.Config{ServerName: via.Hostname(), RootCAs: n.roots}
		secured := tls.Client(socket, config)
		if err := secured.HandshakeContext(ctx); err != nil {
			reason := fmt.Sprintf("at %s cannot be used: %s", at, probe.Unverified(err, config).Detail)
			return nil, &probe.ProxyError{Reason: reason}
		}
		return secured, askHTTPProxy(secured, via.User, address)
	}
	return socket, askSOCKSProxy(socket, via, address)
}

func askHTTPProxy(conn net.Conn, user *url.Userinfo, address string) error {
	request := &http.Request{
		Method: http.MethodConnect,
		URL:    &url.URL{Opaque: address},
		Host:   address,
		Header: http.Header{},
	}
	if user != nil {
		password, _ := user.Password()
		credentials := base64.StdEncoding.EncodeToString([]byte(user.Username() + ":" + password))
		request.Header.Set("Proxy-Authorization", "Basic "+credentials)
	}
	if err := request.Write(conn); err != nil {
		return &probe.ProxyError{Reason: "did not take the request"}
	}
	// In TLS the client speaks first, so this reader cannot swallow anything.
	response, err := http.ReadResponse(bufio.NewReader(conn), request) //nolint:bodyclose // the body is the connection
	switch {
	case err != nil:
		return &probe.ProxyError{Reason: "closed the connection"}
	case response.StatusCode/100 != 2:
		silent := response.StatusCode == http.StatusGatewayTimeout
		return &probe.ProxyError{Reason: "answered " + statusText(response.StatusCode), Silent: silent}
	}
	return nil
}

func askSOCKSProxy(conn net.Conn, via *url.URL, address string) error {
	dialer, err := proxy.FromURL(via, dialled{conn})
	if err == nil {
		_, err = dialer.Dial("tcp", address)
	}
	if err != nil {
		return &probe.ProxyError{Reason: "did not connect us"}
	}
	return nil
}

// dialled hands the SOCKS client a connection that is already open.
type dialled struct{ conn net.Conn }

func (d dialled) Dial(_, _ string) (net.Conn, error) { return d.conn, nil }

func statusText(code int) string { return fmt.Sprintf("%d %s", code, http.StatusText(code)) }

const (
	// noFileLimit stands for a limit that no run comes near.
	noFileLimit = 1 << 20
	// A look-up asks for IPv4 and IPv6 addresses at once, each on a socket of its own.
	socketsPerLookup = 2
)

// sockets keeps dials and look-ups within the process's limit on open files: one that does not fit waits.
type sockets struct {
	fileLimit  int
	free       *semaphore.Weighted
	dialHost   func(ctx context.Context, network, address string) (net.Conn, error)
	lookupHost func(ctx context.Context, host string) ([]string, error)
}

func newSockets(config Config) *sockets {
	// An eighth is left for the program's own files.
	available := max(socketsPerLookup, config.FileLimit-config.FileLimit/8)
	s := &sockets{
		fileLimit:  config.FileLimit,
		free:       semaphore.NewWeighted(int64(available)),
		dialHost:   config.Dial,
		lookupHost: config.LookupHost,
	}
	if s.dialHost == nil {
		s.dialHost = new(net.Dialer).DialContext
	}
	if s.lookupHost == nil {
		s.lookupHost = net.DefaultResolver.LookupHost
	}
	return s
}

func (s *sockets) dial(ctx context.Context, address string) (net.Conn, error) {
	if err := s.acquire(ctx, 1); err != nil {
		return nil, err
	}
	conn, err := s.dialHost(ctx, "tcp", address)
	if err != nil {
		s.free.Release(1)
		return nil, s.nameLimit(err)
	}
	return countedConn{conn, sync.OnceFunc(func() { s.free.Release(1) })}, nil
}

func (s *sockets) lookup(ctx context.Context, host string) ([]string, error) {
	if err := s.acquire(ctx, socketsPerLookup); err != nil {
		return nil, err
	}
	defer s.free.Release(socketsPerLookup)
	ips, err := s.lookupHost(ctx, host)
	return ips, s.nameLimit(err)
}

// acquire blames the limit if the time for a dial runs out before it could begin.
func (s *sockets) acquire(ctx context.Context, n int64) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	err := s.free.Acquire(ctx, n)
	if errors.Is(err, context.DeadlineExceeded) {
		return &probe.FileLimitError{Limit: s.fileLimit}
	}
	return err
}

// nameLimit goes by the text, since the resolver keeps nothing else of its cause.
func (s *sockets) nameLimit(err error) error {
	if err != nil && strings.Contains(err.Error(), syscall.EMFILE.Error()) {
		return &probe.FileLimitError{Limit: s.fileLimit}
	}
	return err
}

// countedConn frees its place when it is closed.
type countedConn struct {
	net.Conn
	release func()
}

func (c countedConn) Close() error {
	defer c.release()
	return c.Conn.Close()
}
