package plan

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/state"
	"juju-xrel/internal/step"
)

// guard is one way to spoil a removal, with what the plan is then to hold.
type guard struct {
	arrange func(*world)
	want    string
}

// related has till related to ledger in bob's name, on both sides.
func related() *world {
	w := newWorld()
	w.offer([]juju.Grant{{User: "bob", Access: juju.OfferConsume}}, "database")
	w.store.Members = state.Know(map[string]juju.ModelAccess{})
	w.consume(state.SAAS{Name: "ledger"}, "database")
	w.ledger().Connections = state.Know([]state.Connection{{Model: w.shop.UUID, Endpoint: "database", User: "bob"}})
	return w
}

func (w *world) ledger() *state.Offer { return &w.store.Offers.Value[0] }

// nickname gives the SAAS a colleague's name for the controller, which makes its tie only likely.
func (w *world) nickname() {
	saas := w.shop.Status.Value.SAAS["ledger"]
	saas.URL.Model.Controller = "theirs"
	w.shop.Status.Value.SAAS["ledger"] = saas
}

// pattern adds one that matches nothing in the shop.
func (w *world) pattern(except ...juju.ApplicationRef) {
	others := manifest.ConsumerRequest{Application: juju.ApplicationRef{Model: w.shop.Ref, Name: "other*"}}
	w.request.Patterns = []manifest.Pattern{{Consumer: others, Except: except, AllowEmpty: true}}
}

func (w *world) loseConnection() { w.ledger().Connections.Value = nil }

// hideRelation leaves the relation to be seen only in the offered application's data.
func (w *world) hideRelation() {
	w.loseConnection()
	w.shop.Status = state.Missing[state.Status](errors.New("down"))
	w.store.Bags = map[string]state.Fact[[]state.Bag]{"ledger": state.Know([]state.Bag{{RelationID: 4, Endpoint: "database"}})}
}

// testGuards compares the plan's first obstacle, or else the kinds of its pending steps.
func testGuards(t *testing.T, plan func(*world) (*Plan, error), guards map[string]guard) {
	t.Helper()
	for name, g := range guards {
		w := related()
		g.arrange(w)
		p, err := plan(w)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		got := strings.Join(lists.Map(lists.Filter(p.Steps, step.Step.Pending), func(s step.Step) string { return s.Kind().Name }), " ")
		if len(p.Obstacles) > 0 {
			got = fmt.Sprintf("%T", p.Obstacles[0].Reason)
		}
		if got != g.want {
			t.Errorf("%s: got %q, want %q", name, got, g.want)
		}
	}
}

func TestTheGuardsOfRemove(t *testing.T) {
	remove := func(w *world) (*Plan, error) {
		return Make(manifest.Request{Offers: []manifest.OfferRequest{w.request}}, w.graph(), RemoveOffers)
	}
	testGuards(t, remove, map[string]guard{
		"none":                  {func(*world) {}, "remove-relation remove-saas remove-offer"},
		"two relations fit":     {func(w *world) { w.consume(state.SAAS{Name: "ledger"}, "replica") }, "plan.SeveralRelations"},
		"another SAAS is named": {func(w *world) { w.consumer().SAAS = "books" }, "plan.ConsumedAlready"},
		"an undecided tie": {func(w *world) {
			w.nickname()
			w.loseConnection()
		}, "plan.Undecided"},
		"a likely tie that is named": {(*world).nickname, "remove-relation remove-saas remove-offer"},
		"a likely tie that a pattern matched": {func(w *world) {
			w.nickname()
			w.request.Patterns = []manifest.Pattern{{Matches: []juju.ApplicationRef{w.consumer().Application}}}
		}, "plan.Undecided"},
		"a second SAAS would harm": {func(w *world) { w.relate("till", "books") }, "remove-relation remove-offer remove-saas"},
		"and a leftover may hold the offer": {func(w *world) {
			w.relate("till", "books")
			leftover := state.Connection{Model: w.shop.UUID, Endpoint: "database", RelationID: 9}
			w.ledger().Connections.Value = append(w.ledger().Connections.Value, leftover)
		}, "remove-relation remove-offer"},
		"a relation out of sight": {func(w *world) {
			w.hideRelation()
			w.request.Consumers = nil
		}, ""},
	})
}

func TestAnOfferThatCannotBeSeenIsNotCalledGone(t *testing.T) {
	for want, arrange := range map[string]func(*world){
		"cannot be read": func(w *world) { w.store.Offers = state.Missing[[]state.Offer](errors.New("down")) },
		"does not list":  (*world).leaveOut,
		"only an admin":  func(w *world) { w.store.Controller.Superuser, w.store.Access = false, juju.ModelRead },
	} {
		w := newWorld()
		arrange(w)
		if _, got := w.kept(t, RemoveOffers); !strings.Contains(got, want) {
			t.Errorf("kept for %q, and not %q", got, want)
		}
	}
}

// prune lists nothing of the world's offer but what change adds.
func prune(exclusive manifest.Exclusive, change func(*world, *manifest.Request)) func(*world) (*Plan, error) {
	return func(w *world) (*Plan, error) {
		entry := w.request
		entry.Consumers, entry.Exclusive = nil, exclusive
		request := manifest.Request{Offers: []manifest.OfferRequest{entry}, FromManifest: true}
		change(w, &request)
		return MakePruning(request, w.graph(), Pruning{})
	}
}

func TestTheGuardsOfAPruneOfConsumers(t *testing.T) {
	consumers := manifest.Exclusive{Consumers: true}
	testGuards(t, prune(consumers, func(*world, *manifest.Request) {}), map[string]guard{
		"none":                    {func(*world) {}, "remove-relation remove-saas"},
		"a likely tie":            {(*world).nickname, ""},
		"a consumer was left out": {func(w *world) { w.request.Incomplete = true }, ""},
		"a pattern misses it":     {func(w *world) { w.pattern() }, "remove-relation remove-saas"},
		"a pattern excepts it":    {func(w *world) { w.pattern(w.consumer().Application) }, ""},
	})
	outsideOnly := func(w *world, request *manifest.Request) { request.BeforeOnly = []manifest.OfferRequest{w.request} }
	testGuards(t, prune(consumers, outsideOnly), map[string]guard{
		"a line outside --only fits it": {func(*world) {}, ""},
		"or may mean it":                {func(w *world) { w.consumer().Application.Model.Controller = "unread" }, ""},
		"or is for another application": {func(w *world) { w.consumer().Application.Name = "kiosk" }, "remove-relation remove-saas"},
	})
}

func TestAPruneThatLeavesALikelyTieHasNotMetItsGoal(t *testing.T) {
	w := related()
	w.nickname()
	p, err := prune(manifest.Exclusive{Consumers: true}, func(*world, *manifest.Request) {})(w)
	if err != nil || len(p.Unmet) != 1 {
		t.Errorf("got %v, and unmet is %+v", err, p.Unmet)
	}
}

func TestTheGuardsOfAPruneOfGrants(t *testing.T) {
	grants := manifest.Exclusive{Grants: true}
	unused := func(w *world) {
		w.loseConnection()
		w.shop.Status.Value.Relations = nil
	}
	testGuards(t, prune(grants, func(*world, *manifest.Request) {}), map[string]guard{
		"none":                        {unused, "revoke"},
		"a relation relies on it":     {func(w *world) { w.store.Controller.Version = juju.Version{Major: 4, Patch: 14} }, ""},
		"even read would suspend one": {func(w *world) { w.ledger().Users[0].Access = juju.OfferRead }, ""},
		"a relation lacks its user":   {(*world).loseConnection, ""},
		"a relation out of sight":     {(*world).hideRelation, ""},
		"neither side could be read": {func(w *world) {
			w.hideRelation()
			w.store.Bags = nil
			w.store.Received = map[string]state.Fact[[]state.Published]{"ledger": state.Missing[[]state.Published](errors.New("down"))}
		}, ""},
		"the model's admins are unread": {func(w *world) {
			unused(w)
			w.store.Members = state.Fact[map[string]juju.ModelAccess]{}
		}, ""},
	})
	mapped := func(w *world, request *manifest.Request) { request.MappedTo = []juju.Scope{{Model: w.shop.Ref}} }
	testGuards(t, prune(grants, mapped), map[string]guard{"outside --map": {unused, ""}})
}

func TestARevocationWaitsForAListedRelationToNameItsUser(t *testing.T) {
	w := related()
	w.loseConnection()
	listed := func(w *world, request *manifest.Request) { request.Offers[0].Consumers = w.request.Consumers }
	p, err := prune(manifest.Exclusive{Grants: true}, listed)(w)
	if err != nil {
		t.Fatal(err)
	}
	needs := step.NewSet(p.Steps).Before(p.Offers[1].Revokes[0])
	if !slices.ContainsFunc(needs, func(need step.Need) bool { return need.Step == p.Relations()[0].Step }) {
		t.Errorf("the revocation follows only %+v", needs)
	}
}

func TestARevocationFollowsTheRemovalOfItsUsersRelation(t *testing.T) {
	p, err := prune(manifest.Exclusive{Consumers: true, Grants: true}, func(*world, *manifest.Request) {})(related())
	if err != nil {
		t.Fatal(err)
	}
	if needs := step.NewSet(p.Steps).Before(p.Offers[1].Revokes[0]); len(needs) != 1 || needs[0].Step != p.Relations()[0].Step {
		t.Errorf("the revocation follows %+v", needs)
	}
}

func TestTheGuardsOfMove(t *testing.T) {
	move := func(w *world) (*Plan, error) {
		books := *w.ledger()
		books.URL.Name, books.UUID, books.Connections = "books", "books", state.Know([]state.Connection{})
		w.store.Offers.Value = append(w.store.Offers.Value, books)
		return MakeMove(manifest.Move{Old: w.request.URL, New: books.URL}, w.graph())
	}
	testGuards(t, move, map[string]guard{
		"none":         {func(*world) {}, "consume remove-relation relate remove-saas"},
		"a likely tie": {(*world).nickname, ""},
		"an earlier move may have been cut short": {func(w *world) {
			books := w.shop.Status.Value.SAAS["ledger"]
			books.Name, books.URL.Name = "books", "books"
			w.shop.Status.Value.SAAS["books"] = books
			w.shop.Status.Value.Applications["kiosk"], w.shop.Charms["kiosk"] = state.Application{}, w.shop.Charms["till"]
		}, "remove-relation relate"},
	})
}

func TestAMoveDoesNotTakeTheOldSAASForTheNewOffers(t *testing.T) {
	w := related()
	w.nickname()
	// The new offer is a namesake, so that --saas could settle the old SAAS as its own.
	next := newModel("south", "store", "ledger", endpoint("database", state.Provider, "sql"))
	next.UUID, next.Controller = "next", w.shop.Controller
	namesake := *w.ledger()
	namesake.URL.Model, namesake.UUID, namesake.Connections = next.Ref, "next", state.Know([]state.Connection{})
	next.Offers.Value = []state.Offer{namesake}
	request := manifest.Move{Old: w.request.URL, New: namesake.URL, Consumers: []juju.ApplicationRef{w.consumer().Application}}
	request.Given.SAAS = "ledger"
	p, err := MakeMove(request, w.graph(next))
	if err != nil || len(p.Obstacles) != 1 || fmt.Sprintf("%T", p.Obstacles[0].Reason) != "plan.NameOfOtherOffer" {
		t.Errorf("got %v, %+v", err, p.Obstacles)
	}
}
