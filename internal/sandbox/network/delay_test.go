package network

import (
	"bytes"
	"errors"
	"io"
	"net"
	"os"
	"testing"
	"testing/synctest"
	"time"
)

const rtt = 50 * time.Millisecond

type oneConn struct {
	net.Listener
	conn net.Conn
}

func (l oneConn) Accept() (net.Conn, error) { return l.conn, nil }

// distant connects in memory, so that synctest's clock can time it exactly.
func distant(t *testing.T) (client, server net.Conn) {
	client, far := net.Pipe()
	server, err := Delay(oneConn{conn: far}, rtt).Accept()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { client.Close(); server.Close() })
	return client, server
}

func TestDelayChargesRoundTrips(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, server := distant(t)
		go func() { _, _ = io.Copy(server, server) }()
		for _, step := range []struct {
			name           string
			messages, size int
			want           time.Duration
		}{
			{"handshake and first exchange", 1, 1, 2 * rtt},
			{"next exchange", 1, 1, rtt},
			{"pipelined", 3000, 3, rtt},
			{"bulk", 1, 4 << 20, rtt},
		} {
			start := time.Now()
			var sent []byte
			for i := range step.messages {
				message := bytes.Repeat([]byte{byte(i)}, step.size)
				if _, err := client.Write(message); err != nil {
					t.Fatal(err)
				}
				sent = append(sent, message...)
			}
			got := make([]byte, len(sent))
			if _, err := io.ReadFull(client, got); err != nil || !bytes.Equal(got, sent) {
				t.Fatalf("%s: the echo differs (%v)", step.name, err)
			}
			if took := time.Since(start); took != step.want {
				t.Errorf("%s took %v, want %v", step.name, took, step.want)
			}
		}
	})
}

func TestDelayKeepsDataAcrossADeadlineAndAHangUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, server := distant(t)
		if _, err := io.WriteString(client, "last words"); err != nil {
			t.Fatal(err)
		}
		_ = server.SetDeadline(time.Now().Add(rtt))
		client.Close()
		if _, err := server.Read(make([]byte, 1)); !errors.Is(err, os.ErrDeadlineExceeded) {
			t.Fatalf("got %v, want a timeout", err)
		}
		_ = server.SetReadDeadline(time.Time{})
		if got, err := io.ReadAll(server); string(got) != "last words" || err != nil {
			t.Errorf("got %q, %v", got, err)
		}
	})
}
