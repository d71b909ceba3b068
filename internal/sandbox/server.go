package sandbox

import (
	"context"
	"crypto/tls"
	"io"
	"log"
	"net"
	"net/http"
	"sync"
	"time"

	"juju-xrel/internal/sandbox/api"
	"juju-xrel/internal/sandbox/netaddr"
	"juju-xrel/internal/sandbox/network"
	"juju-xrel/internal/sandbox/pki"
	"juju-xrel/internal/sandbox/world"
)

// listener is a server's listener.
type listener struct {
	sb      *Sandbox
	server  *world.Server
	handler *api.Handler
	tls     *tls.Config
	addr    string
	// routes are the laptop's addresses that lead here.
	routes []string

	mu    sync.Mutex
	down  bool
	conns map[net.Conn]bool
}

func (sb *Sandbox) serve(site *world.Server) error {
	config, err := tlsConfig(site)
	if err != nil {
		return err
	}
	s := &listener{sb: sb, server: site, tls: config, conns: map[net.Conn]bool{}}
	s.handler = &api.Handler{Server: site, Journal: &sb.journal, SchemaDir: sb.options.SchemaDir, Exec: sb.options.Exec}
	s.addr, err = s.listen(sb.options.RoundTrip)
	if err != nil {
		return err
	}
	sb.listeners[site.Name], s.routes = s, []string{s.addr}
	for _, a := range site.Addresses {
		s.routes = append(s.routes, sb.addToLaptop(a)...)
	}
	s.setDown(site.Down)
	return nil
}

// listen serves the API on a new port, and returns its address.
func (s *listener) listen(roundTrip time.Duration) (string, error) {
	l, err := s.sb.listen()
	if err != nil {
		return "", err
	}
	// Clients that distrust the certificate are part of the tests.
	web := &http.Server{Handler: s.handler, ErrorLog: log.New(io.Discard, "", 0)}
	secure := tls.NewListener(network.Delay(trackingListener{l, s}, roundTrip), s.tls)
	go func() { _ = web.Serve(secure) }() // Returns when the listener is closed.
	return l.Addr().String(), nil
}

// tlsConfig serves Juju's own certificate, and a public one under a public name.
func tlsConfig(s *world.Server) (*tls.Config, error) {
	names, expires := []string{s.Addresses[0].Host, "127.0.0.1"}, pki.Forever
	if s.Controller != nil {
		names, expires = []string{"juju-apiserver", "localhost"}, s.Controller.CertificateExpires
	}
	own, err := s.Authority().IssueUntil(expires, names...)
	if err != nil {
		return nil, err
	}
	config := &tls.Config{Certificates: []tls.Certificate{own}}
	if c := s.Controller; c != nil && c.PublicName != nil && !netaddr.IsIP(c.PublicName.Host) {
		public, err := s.Roots.Issue(c.PublicName.Host)
		if err != nil {
			return nil, err
		}
		config.Certificates = append(config.Certificates, public)
	}
	return config, nil
}

// resolve gives a name an address on the laptop, and returns both spellings of host:port.
func (sb *Sandbox) resolve(hostPort string) []string {
	host, port, _ := net.SplitHostPort(hostPort)
	if netaddr.IsIP(host) {
		return []string{hostPort}
	}
	ips, err := sb.laptop.LookupHost(context.Background(), host)
	if err != nil {
		ips = []string{netaddr.CountUp("203.0.113.128", sb.nextIP)}
		sb.nextIP++
		sb.laptop.Name(host, ips...)
	}
	return []string{hostPort, net.JoinHostPort(ips[0], port)}
}

// addToLaptop puts an address on the laptop's network, and returns the spellings of it that answer.
func (sb *Sandbox) addToLaptop(a *world.Address) []string {
	reach := a.FromLaptop()
	if reach == Unresolved {
		return nil
	}
	spellings := sb.resolve(a.String())
	if reach == Answers {
		return spellings
	}
	if reach == Silent {
		for _, spelling := range spellings {
			sb.laptop.Silence(spelling)
		}
	}
	return nil
}

// setDown makes the server refuse everyone, or answer again.
func (s *listener) setDown(down bool) {
	s.mu.Lock()
	s.down = down
	s.mu.Unlock()
	target := s.addr
	if down {
		target = ""
		s.drop()
	}
	for _, route := range s.routes {
		s.sb.laptop.Route(route, target)
	}
}

func (s *listener) drop() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for conn := range s.conns {
		conn.Close()
	}
}

// trackingListener keeps track of a server's connections, and turns them away while it is down.
type trackingListener struct {
	net.Listener
	*listener
}

func (g trackingListener) Accept() (net.Conn, error) {
	for {
		conn, err := g.Listener.Accept()
		if err != nil {
			return nil, err
		}
		g.mu.Lock()
		admitted := !g.down
		if admitted {
			g.conns[conn] = true
		}
		g.mu.Unlock()
		if admitted {
			return trackedConn{conn, g.listener}, nil
		}
		conn.Close()
	}
}

type trackedConn struct {
	net.Conn
	server *listener
}

func (c trackedConn) Close() error {
	c.server.mu.Lock()
	delete(c.server.conns, c.Conn)
	c.server.mu.Unlock()
	return c.Conn.Close()
}
