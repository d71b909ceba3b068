package tunnel

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/moby/spdystream"

	"juju-xrel/internal/prose"
)

const (
	// acceptWait is how long the kubelet has to accept a stream. It gives itself as long to pair two.
	acceptWait = 30 * time.Second
	// maxReason bounds what is read of the kubelet's reason for ending a stream.
	maxReason = 1 << 10
	// reasonWait is how long that reason may trail the end itself.
	reasonWait = 100 * time.Millisecond
	// lingerTime is how long the controller has to end its half of a stream after we end ours.
	lingerTime = 10 * time.Second
	copySize   = 4 << 10
)

// ForwardError is the reason why a stream was not connected to the pod.
type ForwardError struct{ Reason string }

func (e *ForwardError) Error() string { return e.Reason }

var errForwardEnded = &ForwardError{Reason: "the port-forward to its pod ended, or does not answer"}

// stream is one TCP connection to the pod. The kubelet pairs its data with a second stream, for the reason why it ends.
type stream struct {
	*io.PipeReader
	forward      *forward
	data, reason *spdystream.Stream
	closing      sync.Once
}

// dial asks for a stream, and does not wait for the answer. SPDY allows data to follow at once, and the kubelet takes
// a stream's frames in order. The reason goes first, since the kubelet reads no data until it has both.
func (f *forward) dial(ctx context.Context, port string) net.Conn {
	// A forward that opens no stream in time is of no use. Closing it also ends a write that has blocked.
	keepForward := context.AfterFunc(ctx, f.close)
	id := strconv.FormatInt(f.requests.Add(1), 10)
	create := func(kind string) *spdystream.Stream {
		header := http.Header{"Streamtype": {kind}, "Port": {port}, "Requestid": {id}}
		created, err := f.conn.CreateStream(header, nil, false)
		if err != nil {
			f.close()
		}
		return created
	}
	reason := create("error")
	data := create("data")
	reader, writer := io.Pipe()
	s := &stream{PipeReader: reader, forward: f, data: data, reason: reason}
	go func() {
		accepted := s.waitUntilAccepted()
		keepForward()
		if !accepted {
			f.close()
			// Data that nobody reads would keep the other streams from learning of the end.
			_, _ = s.reason.Reset(), s.data.Reset()
			_ = writer.CloseWithError(errForwardEnded)
			return
		}
		_ = writer.CloseWithError(s.copyTo(writer))
	}()
	return plainConn{s}
}

// waitUntilAccepted reports whether the kubelet has taken both streams, and the pod is the right one.
func (s *stream) waitUntilAccepted() bool {
	f := s.forward
	if f.closed.Load() {
		return false
	}
	answer := make(chan error, 1)
	go func() { answer <- errors.Join(s.reason.WaitTimeout(acceptWait), s.data.WaitTimeout(acceptWait)) }()
	select {
	case err := <-answer:
		<-f.podChecked
		return err == nil && !f.closed.Load()
	case <-f.conn.CloseChan():
		return false
	}
}

// copyTo passes on what the pod sends, and gives the kubelet's reason for the end, if it has one.
func (s *stream) copyTo(writer io.Writer) error {
	reason := make(chan string, 1)
	go func() {
		_ = s.reason.Close() // our half only
		text, _ := io.ReadAll(io.LimitReader(s.reason, maxReason))
		reason <- string(text)
		if len(text) > 0 {
			_ = s.data.Reset()
		}
	}()
	if _, err := io.CopyBuffer(writer, s.data, make([]byte, copySize)); err != nil {
		// A stream that nobody reads would stall the others.
		_, _ = io.Copy(io.Discard, s.data)
	}
	select {
	case text := <-reason:
		if text != "" {
			return &ForwardError{Reason: prose.Printable(text)}
		}
	case <-time.After(reasonWait):
	}
	return nil
}

func (s *stream) Write(p []byte) (int, error) {
	n, err := s.data.Write(p)
	if err != nil {
		s.forward.close()
		return n, errForwardEnded
	}
	return n, err
}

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
