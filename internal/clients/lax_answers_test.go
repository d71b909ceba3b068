package clients_test

import (
	"context"
	"fmt"
	"net"
	"sync/atomic"
	"testing"

	"juju-xrel/internal/clients"
	"juju-xrel/internal/state"
)

func TestNoRecordIsNotFoundOnEveryRelease(t *testing.T) {
	for _, release := range []string{"2.9", "3.6", "4.0"} {
		r := start(t, fmt.Sprintf(`controllers: {north: {models: {store: }}, south: {version: "%s"}}`, release))
		_, err := r.pool.Controller("south").Record(t.Context(), r.uuid("north:store"))
		r.fails(err, state.NotFound)
	}
}

func TestTheAddressOfTheLoginIsNeverSilent(t *testing.T) {
	var stalled atomic.Bool
	stalling := func(r *rig, config *clients.Config) {
		config.Dial = func(ctx context.Context, network, address string) (net.Conn, error) {
			if stalled.Load() {
				<-ctx.Done()
				return nil, ctx.Err()
			}
			return r.Dial(ctx, network, address)
		}
	}
	r := start(t, `controllers: {north: {addresses: [192.0.2.1]}, south: {}}`, stalling)
	north := r.pool.Controller("north")
	_, err := north.Login(t.Context())
	r.ok(err)
	stalled.Store(true)
	late, cancel := context.WithTimeout(t.Context(), 0)
	defer cancel()
	r.equal(north.Probe(late, "192.0.2.1:17070", "").Stage, state.DialOK)
	r.equal(north.Probe(late, "192.0.2.1:17070", r.Contact("south").CACert), state.Dial{})
	r.equal(north.Probe(late, "192.0.2.2:17070", "").Stage, state.DialSilent)
}
