// Package sandbox simulates Juju controllers on loopback. It lets through the
// same mistakes as Juju, with the same results, and shares no type or rule with the
// client that it judges. docs/reference/sandbox.md describes its scenarios.
//
// This package starts the listeners and is all that a test imports. The work is
// done by scenario, world, api and store.
package sandbox

import (
	"context"
	"crypto/x509"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"juju-xrel/internal/sandbox/api"
	"juju-xrel/internal/sandbox/generic"
	"juju-xrel/internal/sandbox/network"
	"juju-xrel/internal/sandbox/scenario"
	"juju-xrel/internal/sandbox/store"
	"juju-xrel/internal/sandbox/world"
)

// Options are what a sandbox needs besides its scenario. All may be left out.
type Options struct {
	// StoreDir receives the client store. Default: a directory that Close removes.
	StoreDir string
	// Now is the clock for background work. Default: time.Now.
	Now func() time.Time
	// RoundTrip is real latency, added to every exchange.
	RoundTrip time.Duration
	// SchemaDir holds Juju's facade schemas, against which calls are then checked.
	SchemaDir string
	// Exec runs the scripts of Action.Run in place of the simulated machine.
	Exec func(controller, script string) (stdout, stderr string, code int)
}

// Sandbox is a running scenario. Its methods are safe for concurrent use, and
// panic on a name that the scenario lacks, which is a mistake in a test.
type Sandbox struct {
	options   Options
	world     *world.World
	listeners map[string]*listener
	journal   api.Journal
	laptop    *network.Laptop
	proxyURL  string
	// nextIP is the next address that a name resolves to on the laptop.
	nextIP int
	// kubeHosts are the Kubernetes API addresses in use.
	kubeHosts map[string]bool
	closers   []io.Closer
	ownsStore bool
	closing   sync.Once
}

// ParseScenario reads a scenario from YAML. It refuses unknown keys and
// values, and names that refer to nothing.
func ParseScenario(data []byte) (*Scenario, error) {
	sc, err := scenario.Parse(data)
	if err == nil {
		// Building it is the sure way to find a name that refers to nothing.
		_, err = buildWorld(sc, time.Now)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read scenario: %w", err)
	}
	return sc, nil
}

// buildWorld also checks the names of calls, which only the API knows.
func buildWorld(sc *Scenario, clock func() time.Time) (*world.World, error) {
	for _, c := range generic.SortedValues(sc.Controllers) {
		for _, m := range generic.SortedValues(generic.OrZero(c).Models) {
			for _, call := range generic.OrZero(m).Hangs {
				if !api.Serves(call) {
					return nil, fmt.Errorf("there is no call %q to hang", call)
				}
			}
		}
	}
	return world.Build(sc, clock)
}

// Start runs a scenario until Close.
func Start(sc *Scenario, options Options) (*Sandbox, error) {
	if options.Now == nil {
		options.Now = time.Now
	}
	w, err := buildWorld(sc, options.Now)
	if err != nil {
		return nil, fmt.Errorf("cannot start the sandbox: %w", err)
	}
	sb := &Sandbox{
		options:   options,
		world:     w,
		listeners: map[string]*listener{},
		laptop:    network.NewLaptop(),
		kubeHosts: map[string]bool{},
	}
	if err := sb.start(sc.Current); err != nil {
		sb.Close()
		return nil, fmt.Errorf("cannot start the sandbox: %w", err)
	}
	return sb, nil
}

func (sb *Sandbox) start(current string) (err error) {
	if sb.options.StoreDir == "" {
		sb.options.StoreDir, err = os.MkdirTemp("", "xrel-sandbox-")
		if err != nil {
			return err
		}
		sb.ownsStore = true
	}
	sb.proxyURL, err = sb.laptop.ServeProxy()
	if err != nil {
		return err
	}
	for _, s := range generic.SortedValues(sb.world.Servers) {
		if err := sb.serve(s); err != nil {
			return err
		}
	}
	sb.world.WithLock(func() { err = sb.writeStore(current) })
	return err
}

// writeStore starts the tunnels that the client store describes, and writes it.
func (sb *Sandbox) writeStore(current string) error {
	listeners := map[string]store.Listener{}
	for _, s := range generic.SortedValues(sb.world.Servers) {
		l := store.Listener{Addr: sb.listeners[s.Name].addr}
		if s.Controller != nil && !s.Client.Absent {
			tunnel, err := sb.serveTunnel(s.Controller)
			if err != nil {
				return err
			}
			l.Tunnel = tunnel
		}
		listeners[s.Name] = l
	}
	return store.Write(sb.StoreDir(), sb.world, listeners, current)
}

// Close stops every listener and cuts every connection.
func (sb *Sandbox) Close() {
	sb.closing.Do(func() {
		sb.laptop.Close()
		for _, c := range sb.closers {
			c.Close()
		}
		for _, s := range sb.listeners {
			s.setDown(true)
		}
		if sb.ownsStore {
			os.RemoveAll(sb.options.StoreDir)
		}
	})
}

func (sb *Sandbox) listen() (net.Listener, error) {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err == nil {
		sb.closers = append(sb.closers, l)
	}
	return l, err
}

// StoreDir is the client store's directory.
func (sb *Sandbox) StoreDir() string { return sb.options.StoreDir }

// Env returns the KEY=VALUE settings that put a child process in the sandbox.
func (sb *Sandbox) Env() []string {
	env := []string{
		"XREL_SANDBOX=1", "JUJU_DATA=" + sb.StoreDir(),
		"SSL_CERT_FILE=" + filepath.Join(sb.StoreDir(), store.RootsFile),
		"https_proxy=" + sb.proxyURL, "HTTPS_PROXY=" + sb.proxyURL, "no_proxy=", "NO_PROXY=",
	}
	for _, s := range generic.SortedValues(sb.world.Servers) {
		if s.Client.Login == LoginClientCredentials {
			return append(
				env,
				"JUJU_CLIENT_ID="+world.ServiceAccount,
				"JUJU_CLIENT_SECRET="+store.StoredCredential(s.Client, s.JAAS.ClientSecret),
			)
		}
	}
	return env
}

// Dial is a net.Dialer's DialContext on the laptop's network.
func (sb *Sandbox) Dial(ctx context.Context, network, address string) (net.Conn, error) {
	return sb.laptop.Dial(ctx, network, address)
}

// LookupHost is a net.Resolver's LookupHost on the laptop's network.
func (sb *Sandbox) LookupHost(ctx context.Context, host string) ([]string, error) {
	return sb.laptop.LookupHost(ctx, host)
}

// Dialled lists the addresses that the laptop has dialled, in order.
func (sb *Sandbox) Dialled() []string { return sb.laptop.Dialled() }

// SystemRoots stands for the laptop's public CAs.
func (sb *Sandbox) SystemRoots() *x509.CertPool { return sb.world.Roots.Pool() }

// Contact is what a client that ignores the store needs to log in.
type Contact struct {
	// Addr is the listener's own host:port, on loopback.
	Addr, UUID, CACert string
	// User is the store's, with the right Password even if the store has none.
	User, Password string
}

// Contact says how to reach a controller. For a JAAS, CACert is the system root.
func (sb *Sandbox) Contact(controller string) (c Contact) {
	s := sb.listenerOf(controller)
	sb.world.WithLock(func() {
		name := s.server.Client.User
		c = Contact{
			Addr: s.addr, UUID: s.server.UUID, CACert: s.server.Authority().PEM,
			User: name, Password: generic.OrZero(s.server.Users[name]).Password,
		}
	})
	return c
}

// ModelUUID returns the UUID of "controller:[owner/]model".
func (sb *Sandbox) ModelUUID(name string) (uuid string) {
	sb.world.WithLock(func() { uuid = generic.Must(sb.world.FindModel(name)).UUID })
	return uuid
}

// Secrets lists every password, token and macaroon signature made so far.
func (sb *Sandbox) Secrets() (secrets []string) {
	sb.world.WithLock(func() { secrets = slices.Clone(sb.world.Secrets) })
	return secrets
}

func (sb *Sandbox) listenerOf(name string) *listener {
	s := sb.listeners[name]
	return generic.Must(s, generic.Require(s != nil, "there is no controller %q", name))
}
