package network

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/netip"
	"os"
	"slices"
	"strings"
	"sync"
	"syscall"
)

// Laptop is what an operator's machine can see of a made-up network: a table of
// names and addresses. It never asks DNS, and dials only the loopback listeners
// given to Route. It is safe for concurrent use.
type Laptop struct {
	// life ends at Close, and with it every proxy and silent dial.
	life context.Context
	end  context.CancelFunc

	mu      sync.Mutex
	routes  map[string]string
	silent  map[string]bool
	names   map[string][]string
	dialled []string
	proxies []io.Closer
}

// NewLaptop returns a laptop that can reach nothing yet.
func NewLaptop() *Laptop {
	life, end := context.WithCancel(context.Background())
	return &Laptop{life: life, end: end, routes: map[string]string{}, silent: map[string]bool{}, names: map[string][]string{}}
}

// Route sends dials of fixtureHostPort to the listener at loopbackAddr, and lets
// that listener be dialled by its own address too. It undoes Silence.
func (l *Laptop) Route(fixtureHostPort, loopbackAddr string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.routes[canonical(fixtureHostPort)] = loopbackAddr
	delete(l.silent, canonical(fixtureHostPort))
	if _, taken := l.routes[canonical(loopbackAddr)]; !taken {
		l.routes[canonical(loopbackAddr)] = loopbackAddr
	}
}

// Silence makes dials of hostPort wait until they give up, as when a firewall
// drops packets.
func (l *Laptop) Silence(hostPort string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.silent[canonical(hostPort)] = true
}

// Name makes name resolve to ips.
func (l *Laptop) Name(name string, ips ...string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.names[canonicalHost(name)] = slices.Clone(ips)
}

// LookupHost is net.Resolver's method over the names given to Name.
func (l *Laptop) LookupHost(ctx context.Context, host string) ([]string, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if _, err := netip.ParseAddr(host); err == nil {
		return []string{host}, nil
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if ips := l.names[canonicalHost(host)]; len(ips) > 0 {
		return slices.Clone(ips), nil
	}
	return nil, &net.DNSError{Err: "no such host", Name: host, IsNotFound: true}
}

// Dial is net.Dialer's DialContext over the table. An address that is neither
// routed nor silenced refuses the connection, even on loopback.
func (l *Laptop) Dial(ctx context.Context, network, addr string) (net.Conn, error) {
	l.mu.Lock()
	l.dialled = append(l.dialled, addr)
	l.mu.Unlock()

	failed := func(err error) (net.Conn, error) {
		return nil, &net.OpError{Op: "dial", Net: network, Addr: fixtureAddr(addr), Err: err}
	}
	if !strings.HasPrefix(network, "tcp") {
		return failed(net.UnknownNetworkError(network))
	}
	target, err := l.target(ctx, addr)
	if err != nil {
		return failed(err)
	}
	if ip, err := netip.ParseAddrPort(target); err != nil || !ip.Addr().IsLoopback() {
		return failed(fmt.Errorf("cannot follow the route to %s: not a loopback address", target))
	}
	var dialer net.Dialer
	return dialer.DialContext(ctx, "tcp", target)
}

// target finds the listener behind addr. If there is only silence it waits.
func (l *Laptop) target(ctx context.Context, addr string) (string, error) {
	host, port, err := net.SplitHostPort(addr)
	if err != nil {
		return "", err
	}
	target, silent := l.route(addr)
	if target == "" && !silent {
		ips, err := l.LookupHost(ctx, host)
		if err != nil {
			return "", err
		}
		for _, ip := range ips {
			found, quiet := l.route(net.JoinHostPort(ip, port))
			if found != "" {
				return found, nil
			}
			silent = silent || quiet
		}
	}
	switch {
	case target != "":
		return target, nil
	case !silent:
		return "", os.NewSyscallError("connect", syscall.ECONNREFUSED)
	}
	select {
	case <-ctx.Done():
		return "", ctx.Err()
	case <-l.life.Done():
		return "", net.ErrClosed
	}
}

func (l *Laptop) route(addr string) (target string, silent bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.silent[canonical(addr)] {
		return "", true
	}
	return l.routes[canonical(addr)], false
}

// Dialled lists every address asked for so far, in order, whether through Dial
// or the proxy and whatever came of it.
func (l *Laptop) Dialled() []string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.dialled)
}

// Close stops the proxies, with their connections, and fails the dials that wait.
func (l *Laptop) Close() {
	l.end()
	l.mu.Lock()
	proxies := l.proxies
	l.proxies = nil
	l.mu.Unlock()
	for _, proxy := range proxies {
		proxy.Close()
	}
}

type fixtureAddr string

func (fixtureAddr) Network() string  { return "tcp" }
func (a fixtureAddr) String() string { return string(a) }

// canonical gives all spellings of an address one key.
func canonical(hostPort string) string {
	host, port, err := net.SplitHostPort(hostPort)
	if err != nil {
		return hostPort
	}
	return net.JoinHostPort(canonicalHost(host), port)
}

func canonicalHost(host string) string {
	if ip, err := netip.ParseAddr(host); err == nil {
		return ip.Unmap().String()
	}
	return strings.ToLower(strings.TrimSuffix(host, "."))
}
