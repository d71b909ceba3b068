package tunnel

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"sync"
	"sync/atomic"

	"github.com/moby/spdystream"
)

// usualPod is the first pod of the StatefulSet that Juju's bootstrap makes.
const usualPod = "controller-0"

// forward is one upgraded connection to a pod, which carries any number of streams.
type forward struct {
	conn     *spdystream.Connection
	socket   io.Closer
	requests atomic.Int64
	closed   atomic.Bool
	// podChecked is closed once the pod is known to be the right one, or the forward has been closed for not being so.
	podChecked chan struct{}
}

// Dial opens a connection to the controller's port. It needs no local listener.
//
// The first write, which for TLS holds no secret, travels with the request for the streams and so saves a round
// trip. A forward that has died unnoticed, or has gone to the wrong pod, thus shows only in the first read. That
// gives a ForwardError, and the next dial starts afresh.
func (t *Tunnel) Dial(ctx context.Context) (net.Conn, error) {
	f, err := t.open(ctx)
	if err != nil {
		return nil, err
	}
	return f.dial(ctx, t.config.RemotePort), nil
}

func (t *Tunnel) open(ctx context.Context) (*forward, error) {
	if err := t.forwardLock.Acquire(ctx, 1); err != nil {
		return nil, errNoAnswer
	}
	defer t.forwardLock.Release(1)
	if f := t.forward; f != nil && !f.closed.Load() {
		select {
		case <-f.conn.CloseChan():
			f.close()
		default:
			return f, nil
		}
	}
	f, err := t.startForward(ctx)
	if err != nil {
		return nil, err
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.closed {
		f.close()
		return nil, net.ErrClosed
	}
	t.forward = f
	return f, nil
}

// startForward goes to the usual pod the first time, while the right one is still
// being looked up. That saves two round trips, and nothing is read from it before it is known.
func (t *Tunnel) startForward(ctx context.Context) (*forward, error) {
	findPod := sync.OnceValues(func() (string, error) { return t.findPod(ctx) })
	if !t.triedUsualPod {
		t.triedUsualPod = true
		go findPod() //nolint:errcheck // the outcome is kept for the calls below
		f, err := t.upgrade(ctx, usualPod)
		if err == nil {
			go f.closeUnlessFound(usualPod, findPod)
			return f, nil
		}
	}
	pod, err := findPod()
	if err != nil {
		return nil, err
	}
	f, err := t.upgrade(ctx, pod)
	if err != nil {
		return nil, err
	}
	close(f.podChecked)
	return f, nil
}

func (f *forward) closeUnlessFound(pod string, findPod func() (string, error)) {
	defer close(f.podChecked)
	found, err := findPod()
	if err != nil || found != pod {
		f.close()
	}
}

func (t *Tunnel) upgrade(ctx context.Context, pod string) (*forward, error) {
	header := http.Header{
		"Connection":                {"Upgrade"},
		"Upgrade":                   {"SPDY/3.1"},
		"X-Stream-Protocol-Version": {"portforward.k8s.io"},
	}
	what := fmt.Sprintf("forward a port of pod %q", pod)
	to := t.url("pods", pod, "portforward")
	response, err := t.send(ctx, what, http.MethodPost, to, header, http.StatusSwitchingProtocols)
	if err != nil {
		return nil, err
	}
	socket, ok := response.Body.(io.ReadWriteCloser)
	if !ok {
		_ = response.Body.Close()
		return nil, fmt.Errorf("cannot %s: the Kubernetes API did not upgrade the connection", what)
	}
	conn, err := spdystream.NewConnection(plainConn{socket}, false)
	if err != nil {
		return nil, fmt.Errorf("cannot %s: %w", what, err)
	}
	go conn.Serve(func(unasked *spdystream.Stream) { _ = unasked.Refuse() })
	return &forward{conn: conn, socket: socket, podChecked: make(chan struct{})}, nil
}

// close shuts the socket first, so that no closing frame can block on a dead one.
func (f *forward) close() {
	f.closed.Store(true)
	_ = f.socket.Close()
	_ = f.conn.Close()
}
