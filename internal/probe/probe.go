// Package probe tries one address step by step: DNS, TCP, then TLS. It sends
// nothing past the handshake.
package probe

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"slices"
	"strings"

	"juju-xrel/internal/state"
)

// Route is one way to an address: one of its IPs, or a proxy.
type Route func(ctx context.Context) (net.Conn, error)

// Resolver gives the routes to host:port.
type Resolver func(ctx context.Context, address string) ([]Route, error)

// ProxyError is a proxy's failure to connect us.
type ProxyError struct {
	Reason string
	// Silent says that the proxy gave up waiting for the address.
	Silent bool
}

func (e *ProxyError) Error() string { return "the HTTP proxy " + e.Reason }

// FileLimitError is a dial or look-up for which the process could open no more files.
type FileLimitError struct{ Limit int }

func (e *FileLimitError) Error() string {
	return fmt.Sprintf("too many open files: this process may have %d, so raise ulimit -n", e.Limit)
}

// Address tries every route to address at once, until ctx ends, and reports the
// one that got furthest.
func Address(ctx context.Context, resolve Resolver, address string, config *tls.Config) state.Dial {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	routes, err := resolve(ctx, address)
	if err != nil || len(routes) == 0 {
		return Unresolved(err)
	}
	results := make(chan state.Dial, len(routes))
	for _, route := range routes {
		go func() { results <- tryRoute(ctx, route, config) }()
	}
	var failures []state.Dial
	for range routes {
		result := <-results
		if result.Stage == state.DialOK {
			return result
		}
		failures = append(failures, result)
	}
	return slices.MaxFunc(failures, Compare)
}

// Compare orders outcomes by how far they got, whichever came first.
func Compare(a, b state.Dial) int {
	if a.Stage != b.Stage {
		return int(a.Stage - b.Stage)
	}
	return strings.Compare(a.Detail, b.Detail)
}

func tryRoute(ctx context.Context, route Route, config *tls.Config) state.Dial {
	conn, err := route(ctx)
	if err != nil {
		return Unconnected(err)
	}
	defer conn.Close()
	secured := tls.Client(conn, config)
	if err := secured.HandshakeContext(ctx); err != nil {
		return Unverified(err, config)
	}
	return Verified(secured.ConnectionState())
}

// Unresolved words a failed look-up. Like Unconnected and Unverified it never quotes
// the system's error, whose text holds ports and times that change from run to run.
func Unresolved(err error) state.Dial {
	if limit, ok := errors.AsType[*FileLimitError](err); ok {
		return state.Dial{Cause: state.DialFileLimit, Detail: limit.Error()}
	}
	if _, malformed := errors.AsType[*net.AddrError](err); malformed {
		return state.Dial{Stage: state.DialNoName, Detail: "not of the form host:port"}
	}
	if timedOut(err) {
		return state.Dial{Stage: state.DialNoName, Detail: "no answer from DNS"}
	}
	return state.Dial{Stage: state.DialNoName, Detail: "the name does not resolve"}
}

// Unconnected words a failed TCP connection.
func Unconnected(err error) state.Dial {
	if limit, ok := errors.AsType[*FileLimitError](err); ok {
		return state.Dial{Cause: state.DialFileLimit, Detail: limit.Error()}
	}
	if proxy, ok := errors.AsType[*ProxyError](err); ok {
		stage := state.DialRefused
		if proxy.Silent {
			stage = state.DialSilent
		}
		return state.Dial{Stage: stage, Cause: state.DialProxy, Detail: proxy.Error()}
	}
	if _, ok := errors.AsType[*net.DNSError](err); ok {
		return Unresolved(err)
	}
	// Error numbers differ between systems; these words do not.
	text := err.Error()
	switch {
	case timedOut(err):
		return state.Dial{Stage: state.DialSilent, Detail: "no answer"}
	case strings.Contains(text, "refused"):
		return state.Dial{Stage: state.DialRefused, Detail: "connection refused"}
	case strings.Contains(text, "unreachable") || strings.Contains(text, "no route"):
		return state.Dial{Stage: state.DialSilent, Detail: "no route to it"}
	}
	return state.Dial{Stage: state.DialRefused, Detail: "the connection failed"}
}

func timedOut(err error) bool {
	timeout, ok := errors.AsType[net.Error](err)
	return ok && timeout.Timeout() || errors.Is(err, context.Canceled)
}
