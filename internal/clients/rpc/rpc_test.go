package rpc

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/coder/websocket"
)

// peer is the controller's end of a connection.
type peer struct {
	t      *testing.T
	socket *websocket.Conn
}

func (p peer) next() (r struct {
	ID     uint64          `json:"request-id"`
	Name   string          `json:"request"`
	Params json.RawMessage `json:"params"`
}) {
	_, frame, err := p.socket.Read(p.t.Context())
	if err != nil || json.Unmarshal(frame, &r) != nil {
		p.t.Errorf("cannot read a request: %v", err)
	}
	return r
}

func (p peer) say(format string, args ...any) {
	_ = p.socket.Write(p.t.Context(), websocket.MessageText, fmt.Appendf(nil, format, args...)) // the client may hang up
}

func connect(t *testing.T) (*Conn, peer) {
	t.Helper()
	accepted := make(chan *websocket.Conn, 1)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		socket, _ := websocket.Accept(w, r, nil)
		accepted <- socket
	}))
	t.Cleanup(server.Close)
	socket, _, err := websocket.Dial(t.Context(), server.URL, nil) //nolint:bodyclose // the library does
	if err != nil {
		t.Fatal(err)
	}
	conn, far := NewConn(socket, NewLimits(1)), <-accepted
	t.Cleanup(func() { conn.Close(); _ = far.CloseNow() })
	return conn, peer{t, far}
}

var echo = Method{Facade: "Test", Version: 1, Name: "Echo"}

func start(ctx context.Context, conn *Conn, result any) <-chan error {
	done := make(chan error, 1)
	go func() { done <- conn.Call(ctx, echo, nil, result) }()
	return done
}

func TestRepliesFindTheirCallsInAnyOrder(t *testing.T) {
	conn, far := connect(t)
	const calls = 20
	var wg sync.WaitGroup
	for i := range calls {
		wg.Go(func() {
			var got int
			if err := conn.Call(t.Context(), echo, i, &got); err != nil || got != i {
				t.Errorf("call %d got %d: %v", i, got, err)
			}
		})
	}
	var replies []string
	for range calls {
		r := far.next()
		replies = append(replies, fmt.Sprintf(`{"request-id":%d,"response":%s}`, r.ID, r.Params))
	}
	for i := range replies {
		far.say("%s", replies[calls-1-i])
	}
	wg.Wait()
}

func TestReplies(t *testing.T) {
	large := strings.Repeat("x", 900<<10)
	for _, test := range []struct {
		summary, reply, value, err string
		ends                       bool
	}{
		{summary: "no response", reply: `"response":null`},
		{summary: "a large one", reply: `"response":{"Value":"` + large + `"}`, value: large},
		{summary: "a refusal", reply: `"error":"no","error-code":"not found","response":{}`, err: "no"},
		{summary: "another shape", reply: `"response":{"Value":31337}`, err: `the reply has an unexpected shape at "Value"`},
		{summary: "not JSON", reply: `hunter2`, err: "the controller sent something that is not a reply", ends: true},
		{summary: "past the limit", reply: `"response":"` + large + large + `"`, err: "a reply is larger than the limit of 1 MiB", ends: true},
	} {
		t.Run(test.summary, func(t *testing.T) {
			conn, far := connect(t)
			var got struct{ Value string }
			done := start(t.Context(), conn, &got)
			far.say(`{"request-id":%d,%s}`, far.next().ID, test.reply)
			err := <-done
			if (err == nil) != (test.err == "") || err != nil && err.Error() != test.err || errors.Is(err, ErrLost) {
				t.Errorf("got %v, want %q", err, test.err)
			}
			if got.Value != test.value || conn.Ended() != test.ends {
				t.Errorf("got %d bytes, ended %v", len(got.Value), conn.Ended())
			}
			// The turn for large replies must come back, or this blocks.
			if err := conn.limits.largeReply.Acquire(t.Context(), 1); err != nil {
				t.Error(err)
			}
		})
	}
}

func wantNoReply(t *testing.T, err, cause error, sent bool) {
	t.Helper()
	if silence, ok := errors.AsType[*NoReplyError](err); !ok || silence.Sent != sent || !errors.Is(err, cause) {
		t.Errorf("got %#v, want %v with sent %v", err, cause, sent)
	}
}

func TestALossSaysWhetherTheCallWasSent(t *testing.T) {
	conn, far := connect(t)
	done := start(t.Context(), conn, nil)
	far.next()
	_ = far.socket.CloseNow()
	wantNoReply(t, <-done, ErrLost, true)
	wantNoReply(t, conn.Call(t.Context(), echo, nil, nil), ErrLost, false)
}

func TestGivingUpLeavesOtherCallsAlone(t *testing.T) {
	conn, far := connect(t)
	ctx, cancel := context.WithCancel(t.Context())
	abandoned := start(ctx, conn, nil)
	late := far.next()
	kept := start(t.Context(), conn, nil)
	wanted := far.next()
	cancel()
	wantNoReply(t, <-abandoned, context.Canceled, true)
	wantNoReply(t, conn.Call(ctx, echo, nil, nil), context.Canceled, false)
	far.say(`{"request-id":%d}`, late.ID)
	far.say(`{"request-id":%d}`, wanted.ID)
	if err := <-kept; err != nil {
		t.Error(err)
	}
}

func TestKeepAlive(t *testing.T) {
	conn, far := connect(t)
	go conn.KeepAlive(time.Millisecond, time.Hour)
	for range 3 {
		r := far.next()
		if r.Name != "Ping" {
			t.Fatalf("got %s", r.Name)
		}
		far.say(`{"request-id":%d,"error":"even a refusal is a sign of life"}`, r.ID)
	}

	conn, far = connect(t)
	done := start(t.Context(), conn, nil)
	far.next()
	conn.KeepAlive(time.Millisecond, time.Millisecond)
	wantNoReply(t, <-done, ErrLost, true)
}
