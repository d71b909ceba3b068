package clients_test

import (
	"context"
	"fmt"
	"net"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"juju-xrel/internal/clients"
	"juju-xrel/internal/state"
)

type closeHook struct {
	net.Conn
	closed func()
}

func (c closeHook) Close() error {
	c.closed()
	return c.Conn.Close()
}

// withFiles states one limit, and has the dialler fail as the system does once all the free files are open.
func withFiles(limit int, free *atomic.Int32) option {
	return func(r *rig, config *clients.Config) {
		config.FileLimit = limit
		config.Dial = func(ctx context.Context, network, address string) (net.Conn, error) {
			release := sync.OnceFunc(func() { free.Add(1) })
			if left := free.Add(-1); left < 0 {
				release()
				return nil, &net.OpError{Op: "dial", Err: syscall.EMFILE}
			}
			conn, err := r.Dial(ctx, network, address)
			if err != nil {
				release()
				return nil, err
			}
			return closeHook{conn, release}, nil
		}
	}
}

func TestControllersShareTheFileLimit(t *testing.T) {
	const controllers, models = 5, 20
	// With the lower limit, not even each controller's own connection can stay open.
	for _, limit := range []int{32, 8} {
		var scenario strings.Builder
		scenario.WriteString("controllers:\n")
		for c := range controllers {
			fmt.Fprintf(&scenario, "  c%d:\n    addresses: [192.0.2.%[1]d1, 192.0.2.%[1]d2]\n    models:\n", c+1)
			for m := range models {
				fmt.Fprintf(&scenario, "      m%d: {}\n", m)
			}
		}
		var free atomic.Int32
		free.Store(int32(limit - limit/8))
		r := start(t, scenario.String(), withFiles(limit, &free))
		done := make(chan error, controllers*models)
		for i := range cap(done) {
			name := fmt.Sprint("c", i%controllers+1)
			go func() {
				_, err := r.pool.Controller(name).Login(t.Context())
				if err == nil {
					_, err = r.model(fmt.Sprintf("%s:admin/m%d", name, i/controllers)).Blocks(t.Context())
				}
				done <- err
			}()
		}
		for range cap(done) {
			r.ok(<-done)
		}
	}
}

func TestTheFileLimitIsNamed(t *testing.T) {
	var free atomic.Int32
	r := start(t, lone(""), withFiles(256, &free))
	north := r.pool.Controller("north")
	r.fails(errOf(north.Login(t.Context())), state.Unreachable, "too many open files: this process may have 256, so raise ulimit -n")
	dial := north.Probe(t.Context(), "192.0.2.10:17070", "")
	r.equal([]any{dial.Stage, dial.Cause}, []any{state.DialStage(0), state.DialFileLimit})
	free.Store(1)
	r.ok(errOf(north.Login(t.Context())))
}
