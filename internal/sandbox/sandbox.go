// Package sandbox simulates Juju controllers on loopback. It lets through the
// same mistakes as Juju, with the same results, and shares no type or rule with the
// client that it judges. docs/sandbox.md describes its scenarios.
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

	"juju-xrel/internal/sandbox/network"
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
	options  Options
	world    *world
	servers  map[string]*server
	journal  journal
	laptop   *network.Laptop
	proxyURL string
	// nextIP is the next address that a name resolves to on the laptop.
	nextIP int
	// kubeHosts are the Kubernetes API addresses in use.
	kubeHosts map[string]bool
	closers   []io.Closer
	ownsStore bool
	closing   sync.Once
}

const rootsFile = "sandbox-roots.pem"

// Start runs a scenario until Close.
func Start(sc *Scenario, options Options) (*Sandbox, error) {
	if options.Now == nil {
		options.Now = time.Now
	}
	w, err := build(sc, options.Now)
	if err != nil {
		return nil, fmt.Errorf("cannot start the sandbox: %w", err)
	}
	sb := &Sandbox{options: options, world: w, servers: map[string]*server{}, laptop: network.NewLaptop(), kubeHosts: map[string]bool{}}
	if err := sb.start(sc.Current); err != nil {
		sb.Close()
		return nil, fmt.Errorf("cannot start the sandbox: %w", err)
	}
	return sb, nil
}

func (sb *Sandbox) start(current string) (err error) {
	if sb.options.StoreDir == "" {
		if sb.options.StoreDir, err = os.MkdirTemp("", "xrel-sandbox-"); err != nil {
			return err
		}
		sb.ownsStore = true
	}
	if sb.proxyURL, err = sb.laptop.ServeProxy(); err != nil {
		return err
	}
	for _, s := range sortedValues(sb.world.sites) {
		if err := sb.serve(s); err != nil {
			return err
		}
	}
	sb.world.look(func() { err = sb.writeStore(current) })
	return err
}

// Close stops every listener and cuts every connection.
func (sb *Sandbox) Close() {
	sb.closing.Do(func() {
		sb.laptop.Close()
		for _, c := range sb.closers {
			c.Close()
		}
		for _, s := range sb.servers {
			s.shut(true)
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
		"XREL_SANDBOX=1", "JUJU_DATA=" + sb.StoreDir(), "SSL_CERT_FILE=" + filepath.Join(sb.StoreDir(), rootsFile),
		"https_proxy=" + sb.proxyURL, "HTTPS_PROXY=" + sb.proxyURL, "no_proxy=", "NO_PROXY=",
	}
	for _, s := range sortedValues(sb.world.sites) {
		if s.client.Login == LoginClientCredentials {
			return append(env, "JUJU_CLIENT_ID="+serviceAccount, "JUJU_CLIENT_SECRET="+s.client.spoil(s.jaas.clientSecret))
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
func (sb *Sandbox) SystemRoots() *x509.CertPool { return sb.world.roots.Pool() }

// Contact is what a client that ignores the store needs to log in.
type Contact struct {
	// Addr is the listener's own host:port, on loopback.
	Addr, UUID, CACert string
	// User is the store's, with the right Password even if the store has none.
	User, Password string
}

// Contact says how to reach a controller. For a JAAS, CACert is the system root.
func (sb *Sandbox) Contact(controller string) (c Contact) {
	s := sb.server(controller)
	sb.world.look(func() {
		name := s.site.client.User
		c = Contact{
			Addr: s.addr, UUID: s.site.uuid, CACert: s.site.authority().PEM,
			User: name, Password: orZero(s.site.users[name]).password,
		}
	})
	return c
}

// ModelUUID returns the UUID of "controller:[owner/]model".
func (sb *Sandbox) ModelUUID(name string) (uuid string) {
	sb.world.look(func() { uuid = must(sb.world.findModel(name)).uuid })
	return uuid
}

// Secrets lists every password, token and macaroon signature made so far.
func (sb *Sandbox) Secrets() (secrets []string) {
	sb.world.look(func() { secrets = slices.Clone(sb.world.secrets) })
	return secrets
}

func (sb *Sandbox) server(name string) *server {
	s := sb.servers[name]
	return must(s, require(s != nil, "there is no controller %q", name))
}

func must[T any](value T, err error) T {
	if err != nil {
		panic("sandbox: " + err.Error())
	}
	return value
}
