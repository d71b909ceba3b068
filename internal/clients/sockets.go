package clients

import (
	"context"
	"errors"
	"net"
	"strings"
	"sync"
	"syscall"

	"golang.org/x/sync/semaphore"

	"juju-xrel/internal/probe"
)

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
