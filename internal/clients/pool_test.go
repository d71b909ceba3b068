package clients_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"juju-xrel/internal/clients"
	"juju-xrel/internal/sandbox"
	"juju-xrel/internal/state"
)

const consumed = `
controllers:
  north:
    client: {aliases: [polar]}
    models:
      store: {applications: {postgresql: }, offers: {pg: "postgresql:database"}}
      shop: {applications: {till: }, saas: {books: "north:store.pg"}}
`

var database = state.RelationEnd{Application: "books", Endpoint: "database"}

// hold stops the calls that match until release is called.
func (r *rig) hold(match func(sandbox.Call) bool) (arrived <-chan struct{}, release func()) {
	arrivals, released := make(chan struct{}, 1000), make(chan struct{})
	r.Intercept(func(call sandbox.Call) sandbox.Fault {
		if match(call) {
			arrivals <- struct{}{}
			<-released
		}
		return sandbox.Fault{}
	})
	release = sync.OnceFunc(func() { close(released) })
	r.t.Cleanup(release)
	return arrivals, release
}

func TestTwoNamesShareConnections(t *testing.T) {
	r := start(t, consumed)
	for _, name := range []string{"north", "polar"} {
		r.equal(must(r.pool.Controller(name).Offers(t.Context(), ref("admin/store")))[0].URL, offerURL(name+":admin/store.pg"))
		r.fails(errOf(r.pool.Controller(name).User(t.Context(), "nobody")), state.NotFound, name)
	}
	r.equal(r.Stats()["north"].Connections, 1)
}

func TestAModelDoesNotWaitForItsController(t *testing.T) {
	r := start(t, consumed)
	arrived, release := r.hold(func(call sandbox.Call) bool { return call.Method == "Login" && call.Model == "" })
	done := make(chan error)
	go func() { done <- errOf(r.pool.Controller("north").Login(t.Context())) }()
	<-arrived
	r.ok(errOf(r.model("north:admin/shop").Status(t.Context())))
	release()
	r.ok(<-done)
}

func TestAReadIsRetriedOnce(t *testing.T) {
	r := start(t, consumed)
	shop := r.model("north:admin/shop")
	r.faults("FullStatus", sandbox.DropBefore())
	r.ok(errOf(shop.Status(t.Context())))
	r.faults("FullStatus", sandbox.DropAfter(), sandbox.DropAfter())
	r.fails(errOf(shop.Status(t.Context())), state.Unreachable, "the connection was lost")
	r.faults("Login", sandbox.DropBefore())
	r.ok(errOf(shop.Status(t.Context())))
	r.equal(r.count("FullStatus"), 5)
}

func TestAChangeIsNeverResent(t *testing.T) {
	for relations, fault := range []sandbox.Fault{sandbox.DropBefore(), sandbox.DropAfter()} {
		r := start(t, consumed)
		shop := r.model("north:admin/shop")
		r.faults("AddRelation", fault)
		r.fails(shop.Relate(t.Context(), till, database, nil), state.ReplyLost, "may or may not")
		r.equal([]int{r.count("AddRelation"), len(must(shop.Status(t.Context())).Relations)}, []int{1, relations})
	}
}

func TestBackingOff(t *testing.T) {
	r := start(t, consumed)
	shop, began := r.model("north:admin/shop"), r.clock.Now()
	r.faults("AddRelation", sandbox.TryAgain(), sandbox.TryAgain())
	r.ok(shop.Relate(t.Context(), till, database, nil))
	r.equal(r.clock.Now().Sub(began), 300*time.Millisecond)

	r.faults("FullStatus", slices.Repeat([]sandbox.Fault{sandbox.TryAgain()}, 100)...)
	r.fails(errOf(shop.Status(t.Context())), state.Busy)
	r.equal([]int{r.count("FullStatus"), r.count("Login")}, []int{8, 1})

	// A connection made during an upgrade stays restricted, so the next try takes a new one.
	r.faults("List", sandbox.CallError("upgrade in progress", "upgrade in progress"))
	r.ok(errOf(shop.Blocks(t.Context())))
	r.equal(r.count("Login"), 2)
}

func TestAControllerThatComesBack(t *testing.T) {
	r := start(t, consumed)
	shop := r.model("north:admin/shop")
	r.ok(errOf(shop.Status(t.Context())))
	r.SetDown("north", true)
	r.fails(errOf(shop.Status(t.Context())), state.Unreachable)
	r.fails(shop.Relate(t.Context(), till, database, nil), state.Unreachable)
	r.SetDown("north", false)
	r.ok(shop.Relate(t.Context(), till, database, nil))
	r.equal(r.count("AddRelation"), 1)
}

func TestInterruption(t *testing.T) {
	r := start(t, consumed)
	shop := r.model("north:admin/shop")
	ctx, cancel := context.WithCancel(t.Context())
	arrived, _ := r.hold(func(call sandbox.Call) bool { return call.Changing })
	go func() { <-arrived; cancel() }()
	sent, unsent := shop.Relate(ctx, till, database, nil), shop.RemoveSAAS(ctx, "books")[0]
	r.fails(sent, state.ReplyLost)
	r.fails(unsent, state.Unreachable)
	r.equal([]any{errors.Is(sent, context.Canceled), errors.Is(unsent, context.Canceled), r.count("DestroyConsumedApplications")}, []any{true, true, 0})
}

func TestAReadThatIsGivenUpSaysWhy(t *testing.T) {
	r := start(t, consumed)
	ctx, cancel := context.WithCancelCause(t.Context())
	arrived, _ := r.hold(func(call sandbox.Call) bool { return call.Method == "FullStatus" })
	go func() { <-arrived; cancel(&state.Fault{Kind: state.Unreachable, Message: "time is up"}) }()
	r.fails(errOf(r.model("north:admin/shop").Status(ctx)), state.Unreachable, "time is up")
}

func TestAReadAfterAChangeIsFresh(t *testing.T) {
	r := start(t, consumed)
	shop := r.model("north:admin/shop")
	arrived, release := r.hold(func(call sandbox.Call) bool { return call.Method == "FullStatus" })
	done := make(chan error)
	read := func() { done <- errOf(shop.Status(t.Context())) }
	go read()
	<-arrived
	r.ok(shop.Relate(t.Context(), till, database, nil))
	go read()
	<-arrived // never, if it had joined the first
	release()
	r.ok(<-done, <-done)
}

func TestForeignTextIsTamed(t *testing.T) {
	r := start(t, consumed)
	r.faults("DestroyOffers", sandbox.ItemError("", "bad\n+ forged \x1b[2J "+r.Contact("north").Password))
	r.fails(r.pool.Controller("north").RemoveOffers(t.Context(), offerURL("admin/store.pg"))[0], state.Unrecognised, `bad\n+ forged \x1b[2J [redacted]`)
}

func TestAFleetStaysWithinItsConnections(t *testing.T) {
	const models = clients.MaxConnections + 20
	for _, settings := range []string{"addresses: [192.0.2.1, 192.0.2.2, 192.0.2.3]", "cloud: microk8s"} {
		var names []string
		for i := range models {
			names = append(names, fmt.Sprintf("m%d: {}", i))
		}
		r := start(t, fmt.Sprintf("controllers: {north: {%s, models: {%s}}}", settings, strings.Join(names, ", ")))
		r.ok(errOf(r.pool.Controller("north").Login(t.Context())))
		r.ResetCalls()
		arrived, release := r.hold(func(call sandbox.Call) bool { return call.Method == "FullStatus" })
		done := make(chan error)
		for i := range models {
			go func() { done <- errOf(r.model(fmt.Sprintf("north:admin/m%d", i)).Status(t.Context())) }()
		}
		for range clients.MaxConnections - 1 {
			<-arrived
		}
		r.equal(r.count("Login"), clients.MaxConnections-1)
		release()
		for range models {
			r.ok(<-done)
		}
		// The controller's own connection is never the one to go.
		r.ok(errOf(r.pool.Controller("north").Config(t.Context())))
		r.equal(r.count("Login"), models)
	}
}
