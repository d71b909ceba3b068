package tunnel

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"k8s.io/streaming/pkg/httpstream"
	"k8s.io/streaming/pkg/httpstream/spdy"

	"juju-xrel/internal/prose"
)

const (
	// maxReason bounds what is read of the kubelet's reason for ending a stream.
	maxReason = 1 << 10
	// reasonWait is how long that reason may trail the end itself.
	reasonWait = 100 * time.Millisecond
	// lingerTime is how long the controller has to end its half of a stream after we end ours.
	lingerTime = 10 * time.Second
	copySize   = 4 << 10
)

// usualPod is the first pod of the StatefulSet that Juju's bootstrap makes.
const usualPod = "controller-0"

// forward is one upgraded connection to a pod, which carries any number of streams.
type forward struct {
	conn     httpstream.Connection
	socket   io.Closer
	requests atomic.Int64
	closed   atomic.Bool
	// podChecked is closed once the pod is known to be the right one, or the forward has been closed for not being so.
	podChecked chan struct{}
}

var errForwardEnded = errors.New("the port-forward to its pod ended, or does not answer")

// Dial opens a connection to the controller's port. It needs no local listener.
func (t *Tunnel) Dial(ctx context.Context) (net.Conn, error) {
	conn, err := t.dialOnce(ctx)
	// A forward may have died unnoticed, or have gone to the wrong pod.
	if errors.Is(err, errForwardEnded) && ctx.Err() == nil {
		return t.dialOnce(ctx)
	}
	return conn, err
}

func (t *Tunnel) dialOnce(ctx context.Context) (net.Conn, error) {
	f, err := t.open(ctx)
	if err != nil {
		return nil, err
	}
	return f.dial(ctx, t.config.RemotePort)
}

func (f *forward) dial(ctx context.Context, port string) (_ net.Conn, err error) {
	// The kubelet pairs the two streams by request, in either order, so they share a round trip.
	id := strconv.FormatInt(f.requests.Add(1), 10)
	var streams [2]httpstream.Stream
	created := make(chan error, len(streams))
	for i, kind := range []string{"error", "data"} {
		go func() {
			var err error
			streams[i], err = f.conn.CreateStream(http.Header{"Streamtype": {kind}, "Port": {port}, "Requestid": {id}})
			created <- err
		}()
	}
	for range streams {
		select {
		case err = <-created:
		case <-f.conn.CloseChan():
			err = net.ErrClosed
		case <-ctx.Done():
			err = ctx.Err()
		}
		if err != nil {
			// Start afresh next time: a forward that opens no stream is of no use.
			f.close()
			return nil, errForwardEnded
		}
	}
	select {
	case <-f.podChecked:
	case <-ctx.Done():
		f.close()
	}
	if f.closed.Load() {
		return nil, errForwardEnded
	}
	return f.join(streams[0], streams[1]), nil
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
// being looked up. That saves two round trips, and no data is sent before it is known.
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
		httpstream.HeaderConnection:      {httpstream.HeaderUpgrade},
		httpstream.HeaderUpgrade:         {spdy.HeaderSpdy31},
		httpstream.HeaderProtocolVersion: {"portforward.k8s.io"},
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
	conn, err := spdy.NewClientConnection(plainConn{socket})
	if err != nil {
		return nil, fmt.Errorf("cannot %s: %w", what, err)
	}
	return &forward{conn: conn, socket: socket, podChecked: make(chan struct{})}, nil
}

// close shuts the socket first, so that no closing frame can block on a dead one.
func (f *forward) close() {
	f.closed.Store(true)
	_ = f.socket.Close()
	_ = f.conn.Close()
}

// ForwardError is the kubelet's reason for not connecting a stream to the pod.
type ForwardError struct{ Reason string }

func (e *ForwardError) Error() string { return e.Reason }

// stream is one TCP connection to the pod.
type stream struct {
	*io.PipeReader
	data    httpstream.Stream
	closing sync.Once
}

func (f *forward) join(errorStream, data httpstream.Stream) net.Conn {
	reason := make(chan string, 1)
	go func() {
		_ = errorStream.Close() // our half only
		text, _ := io.ReadAll(io.LimitReader(errorStream, maxReason))
		reason <- string(text)
		if len(text) > 0 {
			_ = data.Reset()
		}
	}()
	reader, writer := io.Pipe()
	go func() {
		if _, err := io.CopyBuffer(writer, data, make([]byte, copySize)); err != nil {
			// A stream that nobody reads would stall the others.
			_, _ = io.Copy(io.Discard, data)
		}
		var cause error
		select {
		case text := <-reason:
			if text != "" {
				cause = &ForwardError{Reason: prose.Printable(text)}
			}
		case <-time.After(reasonWait):
		}
		_ = writer.CloseWithError(cause)
		f.conn.RemoveStreams(data, errorStream)
	}()
	return plainConn{&stream{PipeReader: reader, data: data}}
}

func (s *stream) Write(p []byte) (int, error) { return s.data.Write(p) }

// Close ends only our half at first. After a reset the kubelet would fail to pass
// on the last that the controller sent, and treat that as a fault of the forward.
func (s *stream) Close() error {
	s.closing.Do(func() {
		go func() {
			_ = s.data.Close()
			time.AfterFunc(lingerTime, func() { _ = s.data.Reset() })
		}()
	})
	return s.PipeReader.Close()
}

// plainConn makes a stream a net.Conn. Deadlines do nothing, since they would
// fall on every stream of the forward; its users give up by closing it.
type plainConn struct{ io.ReadWriteCloser }

func (plainConn) LocalAddr() net.Addr              { return &net.TCPAddr{} }
func (plainConn) RemoteAddr() net.Addr             { return &net.TCPAddr{} }
func (plainConn) SetDeadline(time.Time) error      { return nil }
func (plainConn) SetReadDeadline(time.Time) error  { return nil }
func (plainConn) SetWriteDeadline(time.Time) error { return nil }
