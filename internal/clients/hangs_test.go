package clients_test

import (
	"context"
	"errors"
	"fmt"
	"net"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"juju-xrel/internal/clients"
	"juju-xrel/internal/sandbox"
	"juju-xrel/internal/state"
	"juju-xrel/internal/step"
)

const twoShops = `
controllers:
  north:
    models:
      store: {applications: {postgresql: }, offers: {pg: "postgresql:database"}}
      shop: {applications: {till: }, saas: {books: "north:store.pg"}}
      kiosk: {applications: {till: }, saas: {books: "north:store.pg"}}
`

// A timeout runs on real time, so it must leave a healthy call room on a busy machine.
func shortCallTimeout(_ *rig, config *clients.Config) { config.CallTimeout = time.Second }

// hang leaves a call on model shop unanswered.
func (r *rig) hang(method string) {
	r.Intercept(func(call sandbox.Call) sandbox.Fault {
		if call.Method == method && strings.HasSuffix(call.Model, "shop") {
			return sandbox.Hang()
		}
		return sandbox.Fault{}
	})
}

func TestAHungReadIsNamed(t *testing.T) {
	t.Parallel()
	told := make(chan string, 10)
	r := start(t, twoShops, shortCallTimeout, func(_ *rig, config *clients.Config) {
		config.SlowCall = func(call string, limit time.Duration) { told <- fmt.Sprint(call, " ", limit) }
	})
	r.hang("FullStatus")
	_, err := r.model("north:admin/shop").Status(t.Context())
	r.fails(err, state.Unreachable, "no answer to FullStatus on model north:admin/shop within 1s (--call-timeout)")
	r.equal([]any{clients.IsHang(err), r.count("FullStatus"), <-told}, []any{true, 1, "FullStatus on model north:admin/shop 1s"})

	r.Intercept(nil)
	r.ok(errOf(r.model("north:admin/shop").Status(t.Context())))
}

func TestNoChangeFollowsAHungOneIntoItsModel(t *testing.T) {
	t.Parallel()
	r := start(t, twoShops, shortCallTimeout)
	ctx, shop := t.Context(), r.model("north:admin/shop")
	r.hang("AddRelation")
	for range 2 {
		err := shop.Relate(ctx, till, database, nil)
		r.fails(err, state.ReplyLost, "no answer to AddRelation on model north:admin/shop within 1s", "may or may not have been done")
		r.equal([]any{clients.IsHang(err), r.count("AddRelation")}, []any{true, 1})
	}
	r.fails(shop.RemoveSAAS(ctx, "books")[0], state.Unreachable, "it was not sent", "AddRelation")
	r.equal(r.count("DestroyConsumedApplications"), 0)
	r.ok(errOf(shop.Status(ctx)), r.model("north:admin/kiosk").Relate(ctx, till, database, nil))
}

func TestAHungOfferHoldsBackOnlyItsModel(t *testing.T) {
	t.Parallel()
	r := start(t, twoShops, shortCallTimeout)
	offer := func(model, name string) error {
		spec := step.OfferSpec{Model: r.uuid(model), Name: name, Application: "till", Endpoints: []string{"db"}}
		return r.pool.Controller("north").Offer(t.Context(), spec)[0]
	}
	r.faults("Offer", sandbox.Hang())
	r.fails(offer("north:admin/shop", "one"), state.ReplyLost, "no answer to Offer on model north:admin/shop")
	r.fails(offer("north:admin/shop", "two"), state.Unreachable, "it was not sent")
	r.ok(offer("north:admin/kiosk", "one"))
}

func TestCallsQueuedOnAHungModelEndWithItAndLeaveRoom(t *testing.T) {
	t.Parallel()
	const calls = 300
	r := start(t, twoShops, func(_ *rig, config *clients.Config) { config.CallTimeout = 2 * time.Second })
	r.hang("UnitsInfo")
	done := make(chan error, calls)
	for i := range calls {
		go func() { done <- errOf(r.model("north:admin/shop").Received(t.Context(), fmt.Sprint("till/", i))) }()
	}
	r.ok(errOf(r.model("north:admin/kiosk").Received(t.Context(), "till/0")))
	for range calls {
		r.fails(<-done, state.Unreachable, "no answer to UnitsInfo on model north:admin/shop")
	}
	r.equal(r.count("UnitsInfo"), clients.MaxConnections+1)
}

func TestACharmIsNotAwaitedFromAHungModel(t *testing.T) {
	t.Parallel()
	r := start(t, twoShops, func(_ *rig, config *clients.Config) { config.Timeout, config.CallTimeout = 3*time.Second, time.Hour })
	ctx, kiosk := t.Context(), r.model("north:admin/kiosk")
	url := must(kiosk.Status(ctx)).Applications["till"].Charm
	arrived, _ := r.hold(func(call sandbox.Call) bool {
		return call.Method == "CharmInfo" && strings.HasSuffix(call.Model, "shop")
	})
	go r.model("north:admin/shop").Charm(ctx, url) //nolint:errcheck // it ends with the test
	<-arrived
	r.ok(errOf(kiosk.Charm(ctx, url)), errOf(r.model("north:admin/store").Charm(ctx, url)))
	r.equal(r.count("CharmInfo"), 2)
}

func TestAHungLoginToOneModelSparesTheController(t *testing.T) {
	t.Parallel()
	r := start(t, twoShops, func(_ *rig, config *clients.Config) { config.Timeout = 2 * time.Second })
	r.hang("Login")
	r.fails(errOf(r.model("north:admin/shop").Status(t.Context())), state.Unreachable, "no answer to the login to model admin/shop")
	r.ok(errOf(r.model("north:admin/kiosk").Status(t.Context())))
}

func TestAChangeIsNotSentAfterAnInterrupt(t *testing.T) {
	for _, loginEnds := range []bool{true, false} {
		interrupted := make(chan struct{})
		r := start(t, twoShops, func(_ *rig, config *clients.Config) { config.Interrupted = interrupted })
		arrived, release := r.hold(func(call sandbox.Call) bool { return call.Method == "Login" })
		go func() {
			<-arrived
			close(interrupted)
			if loginEnds {
				release()
			}
		}()
		shop := r.model("north:admin/shop")
		err := shop.Relate(t.Context(), till, database, nil)
		r.fails(err, state.Unreachable, "it was not sent")
		release()
		r.ok(errOf(shop.Status(t.Context())))
		r.fails(shop.Relate(t.Context(), till, database, nil), state.Unreachable, "it was not sent")
		r.equal([]any{errors.Is(err, context.Canceled), r.count("AddRelation")}, []any{true, 0})
	}
}

func TestAChangeInFlightOutlivesAnInterrupt(t *testing.T) {
	interrupted := make(chan struct{})
	r := start(t, twoShops, func(_ *rig, config *clients.Config) { config.Interrupted = interrupted })
	arrived, release := r.hold(func(call sandbox.Call) bool { return call.Changing })
	go func() {
		<-arrived
		close(interrupted)
		release()
	}()
	r.ok(r.model("north:admin/shop").Relate(t.Context(), till, database, nil))
}

func TestASlowAddressIsNotDialledTwice(t *testing.T) {
	t.Parallel()
	const slow, other = "192.0.2.1:17070", "192.0.2.2:17070"
	var stalling atomic.Bool
	var slowDials atomic.Int32
	othersTried := make(chan struct{})
	r := start(t, lone("addresses: [192.0.2.1, {value: 192.0.2.2, laptop: refused}]"), func(r *rig, config *clients.Config) {
		config.Dial = func(ctx context.Context, network, address string) (net.Conn, error) {
			if stalling.Load() && address == other {
				close(othersTried)
			}
			if stalling.Load() && address == slow {
				slowDials.Add(1)
				<-othersTried
			}
			return r.Dial(ctx, network, address)
		}
	})
	r.ok(errOf(r.pool.Controller("north").Login(t.Context())))
	stalling.Store(true)
	r.ok(errOf(r.model("north:admin/shop").Status(t.Context())))
	r.equal(slowDials.Load(), int32(1))
}

// The streams of a port-forward share one socket, so a reply that waited for its turn would stop the others.
func TestLargeRepliesDoNotStallATunnel(t *testing.T) {
	t.Parallel()
	names := []string{"a", "b", "c", "d", "e", "f"}
	scenario := "controllers: {north: {cloud: microk8s, models: {" + strings.Join(names, ": {}, ") + ": {}}}}"
	r := start(t, scenario, func(_ *rig, config *clients.Config) { config.CallTimeout = 20 * time.Second })
	r.pool.LimitReplies(2)
	large := sandbox.Respond(`{"padding":"` + strings.Repeat("x", 1500<<10) + `"}`)
	var waiting sync.WaitGroup
	waiting.Add(len(names))
	r.Intercept(func(call sandbox.Call) sandbox.Fault {
		if call.Method != "List" {
			return sandbox.Fault{}
		}
		waiting.Done()
		waiting.Wait()
		return large
	})
	done := make(chan error, len(names))
	for _, name := range names {
		go func() { done <- errOf(r.model("north:admin/" + name).Blocks(t.Context())) }()
	}
	for range names {
		r.ok(<-done)
	}
}
