package sandbox

import (
	"context"
	"crypto/tls"
	"io"
	"log"
	"net"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/gorilla/websocket"

	"juju-xrel/internal/sandbox/network"
	"juju-xrel/internal/sandbox/pki"
)

// server is a site's listener.
type server struct {
	sb   *Sandbox
	site *site
	tls  *tls.Config
	addr string
	// routes are the laptop's addresses that lead here.
	routes []string

	mu    sync.Mutex
	down  bool
	conns map[net.Conn]bool
}

// authority is the CA that a client must trust.
func (s *site) authority() *pki.Authority {
	if s.controller != nil {
		return s.controller.ca
	}
	return s.roots
}

func (sb *Sandbox) serve(site *site) error {
	config, err := site.tlsConfig()
	if err != nil {
		return err
	}
	s := &server{sb: sb, site: site, tls: config, conns: map[net.Conn]bool{}}
	if s.addr, err = s.listen(sb.options.RoundTrip); err != nil {
		return err
	}
	sb.servers[site.name], s.routes = s, []string{s.addr}
	for _, a := range site.addresses {
		s.routes = append(s.routes, sb.place(a)...)
	}
	s.shut(site.down)
	return nil
}

// listen serves the API on a new port, and returns its address.
func (s *server) listen(roundTrip time.Duration) (string, error) {
	l, err := s.sb.listen()
	if err != nil {
		return "", err
	}
	// Clients that distrust the certificate are part of the tests.
	web := &http.Server{Handler: s, ErrorLog: log.New(io.Discard, "", 0)}
	secure := tls.NewListener(network.Delay(gate{l, s}, roundTrip), s.tls)
	go func() { _ = web.Serve(secure) }() // Returns when the listener is closed.
	return l.Addr().String(), nil
}

// tlsConfig serves Juju's own certificate, and a public one under a public name.
func (s *site) tlsConfig() (*tls.Config, error) {
	names, expires := []string{s.addresses[0].host, "127.0.0.1"}, pki.Forever
	if s.controller != nil {
		names, expires = []string{"juju-apiserver", "localhost"}, s.controller.certificateExpires
	}
	own, err := s.authority().IssueUntil(expires, names...)
	if err != nil {
		return nil, err
	}
	config := &tls.Config{Certificates: []tls.Certificate{own}}
	if c := s.controller; c != nil && c.publicName != nil && !isIP(c.publicName.host) {
		public, err := s.roots.Issue(c.publicName.host)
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
	if isIP(host) {
		return []string{hostPort}
	}
	ips, err := sb.laptop.LookupHost(context.Background(), host)
	if err != nil {
		ips = []string{countUp("203.0.113.128", sb.nextIP)}
		sb.nextIP++
		sb.laptop.Name(host, ips...)
	}
	return []string{hostPort, net.JoinHostPort(ips[0], port)}
}

// place puts an address on the laptop's network, and returns the spellings of it that answer.
func (sb *Sandbox) place(a *address) []string {
	reach := a.fromLaptop()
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

// shut makes the server refuse everyone, or answer again.
func (s *server) shut(down bool) {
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

func (s *server) drop() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for conn := range s.conns {
		conn.Close()
	}
}

// gate keeps track of a server's connections, and turns them away while it is down.
type gate struct {
	net.Listener
	*server
}

func (g gate) Accept() (net.Conn, error) {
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
			return trackedConn{conn, g.server}, nil
		}
		conn.Close()
	}
}

type trackedConn struct {
	net.Conn
	server *server
}

func (c trackedConn) Close() error {
	c.server.mu.Lock()
	delete(c.server.conns, c.Conn)
	c.server.mu.Unlock()
	return c.Conn.Close()
}

// Juju never checks the origin.
var upgrader = websocket.Upgrader{CheckOrigin: func(*http.Request) bool { return true }}

// ServeHTTP takes /api and /model/UUID/api, after any prefix.
func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	path, ok := strings.CutSuffix(r.URL.Path, "/api")
	_, modelUUID, forModel := strings.Cut(path, "/model/")
	if !ok || forModel && !validUUID.MatchString(modelUUID) {
		http.NotFound(w, r)
		return
	}
	socket, err := upgrader.Upgrade(w, r, nil)
	if err != nil {
		return
	}
	defer socket.Close()
	c := &connection{server: s, socket: socket, modelUUID: modelUUID, headerVersion: r.Header.Get("X-Juju-ClientVersion"), closed: make(chan struct{})}
	defer close(c.closed)
	s.sb.journal.count(s.site.name, func(t *tally) { t.Connections++; t.open++ })
	defer s.sb.journal.count(s.site.name, func(t *tally) { t.open-- })
	c.read()
}
