// Package network stands in for the network between an operator's laptop and
// simulated controllers. No packet that it sends leaves loopback.
package network

import (
	"bytes"
	"net"
	"sync"
	"time"
)

// Delay makes l seem a round trip of rtt away. The TCP handshake costs one round
// trip and so does every exchange after it, but messages that are sent together
// are delayed together, and throughput is not limited.
func Delay(l net.Listener, rtt time.Duration) net.Listener {
	if rtt <= 0 {
		return l
	}
	return &delayedListener{Listener: l, rtt: rtt}
}

type delayedListener struct {
	net.Listener
	rtt time.Duration
}

func (l *delayedListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	arrived, arriving := net.Pipe()
	c := &delayedConn{Conn: conn, arrived: arrived, closed: make(chan struct{})}
	go c.receive(arriving, time.Now().Add(l.rtt), l.rtt)
	return c, nil
}

// delayedConn charges the whole round trip to what it receives. A client cannot
// tell that from half each way, and writes keep their errors and deadlines.
type delayedConn struct {
	net.Conn
	arrived net.Conn
	closed  chan struct{}
	once    sync.Once
}

// receive never waits for a delivery before it reads on, so that each chunk is
// timed from its own arrival.
func (c *delayedConn) receive(to net.Conn, established time.Time, rtt time.Duration) {
	previous := make(chan struct{})
	close(previous)
	buf := make([]byte, 32<<10)
	for {
		n, err := c.Conn.Read(buf)
		// Loopback connects at once; a distant client could not have sent this yet.
		wait := rtt + max(0, time.Until(established))
		chunk, turn, done, due := bytes.Clone(buf[:n]), previous, make(chan struct{}), time.After(wait)
		go func() {
			defer close(done)
			select {
			case <-due:
			case <-c.closed:
			}
			<-turn
			if len(chunk) > 0 {
				_, _ = to.Write(chunk) // Fails only once the reader has closed.
			}
			if err != nil {
				to.Close()
			}
		}()
		if err != nil {
			return
		}
		previous = done
	}
}

func (c *delayedConn) Read(p []byte) (int, error) { return c.arrived.Read(p) }

func (c *delayedConn) SetReadDeadline(t time.Time) error { return c.arrived.SetReadDeadline(t) }

func (c *delayedConn) SetDeadline(t time.Time) error {
	if err := c.SetWriteDeadline(t); err != nil {
		return err
	}
	return c.SetReadDeadline(t)
}

func (c *delayedConn) Close() error {
	c.once.Do(func() { close(c.closed) })
	c.arrived.Close()
	return c.Conn.Close()
}
