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
	// maxComplaint bounds what is read of the kubelet's reason for ending a stream.
	maxComplaint = 1 << 10
	// complaintWait is how long that reason may trail the end itself.
	complaintWait = 100 * time.Millisecond
	// lingerTime is how long the controller has to end its half of a stream after we end ours.
	lingerTime = 10 * time.Second
	pumpSize   = 4 << 10
)

// forward is one upgraded connection to a pod, which carries any number of streams.
type forward struct {
	conn     httpstream.Connection
	socket   io.Closer
	requests atomic.Int64
	closed   atomic.Bool
}

// Dial opens a connection to the controller's port. It needs no local listener.
func (t *Tunnel) Dial(ctx context.Context) (net.Conn, error) {
	// A forward may have died unnoticed, so it takes two to fail.
	for again := true; ; again = false {
		f, err := t.open(ctx)
		if err != nil {
			return nil, err
		}
		if conn, err := f.dial(ctx, t.config.RemotePort); err == nil || !again || ctx.Err() != nil {
			return conn, err
		}
	}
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
			return nil, errors.New("the port-forward to its pod ended, or does not answer")
		}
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
	f, err := t.upgrade(ctx)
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

func (t *Tunnel) upgrade(ctx context.Context) (*forward, error) {
	pod, err := t.findPod(ctx)
	if err != nil {
		return nil, err
	}
	header := http.Header{
		httpstream.HeaderConnection:      {httpstream.HeaderUpgrade},
		httpstream.HeaderUpgrade:         {spdy.HeaderSpdy31},
		httpstream.HeaderProtocolVersion: {"portforward.k8s.io"},
	}
	what := fmt.Sprintf("forward a port of pod %q", pod)
	response, err := t.send(ctx, what, http.MethodPost, t.url("pods", pod, "portforward"), header, http.StatusSwitchingProtocols)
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
	return &forward{conn: conn, socket: socket}, nil
}

// close shuts the socket first, so that no farewell can block on a dead one.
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

func (f *forward) join(complaints, data httpstream.Stream) net.Conn {
	complaint := make(chan string, 1)
	go func() {
		_ = complaints.Close() // our half only
		text, _ := io.ReadAll(io.LimitReader(complaints, maxComplaint))
		complaint <- string(text)
		if len(text) > 0 {
			_ = data.Reset()
		}
	}()
	reader, writer := io.Pipe()
	go func() {
		if _, err := io.CopyBuffer(writer, data, make([]byte, pumpSize)); err != nil {
			// A stream that nobody reads would stall the others.
			_, _ = io.Copy(io.Discard, data)
		}
		var cause error
		select {
		case text := <-complaint:
			if text != "" {
				cause = &ForwardError{Reason: prose.Printable(text)}
			}
		case <-time.After(complaintWait):
		}
		_ = writer.CloseWithError(cause)
		f.conn.RemoveStreams(data, complaints)
	}()
	return plainConn{&stream{PipeReader: reader, data: data}}
}

func (s *stream) Write(p []byte) (int, error) { return s.data.Write(p) }

// Close ends only our half at first. After a reset the kubelet would fail to pass
// on the controller's last words, and treat that as a fault of the forward.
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
