package step

import (
	"errors"
	"slices"
	"testing"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// estate has the offer ledger in the model store, and till related to it in the model shop.
type estate struct {
	store, shop state.Model
	offer       state.Offer
	saas        state.SAAS
	relation    state.Relation
}

var (
	storeRef = juju.ModelRef{Controller: "north", Owner: "admin", Name: "store"}
	ledger   = juju.OfferURL{Model: storeRef, Name: "ledger"}
	database = state.Endpoint{Name: "database"}
	metrics  = state.Endpoint{Name: "metrics"}
	tillEnds = Ends{
		Consumer: state.RelationEnd{Application: "till", Endpoint: "db"},
		SAAS:     state.RelationEnd{Application: "ledger", Endpoint: "database"},
	}
)

// graphOf gives the estate after an edit. A thing whose name or ends the edit clears is not there.
func graphOf(edit func(*estate)) *topology.Graph {
	e := estate{
		offer:    state.Offer{URL: ledger, UUID: "offer", Application: "ledger", Endpoints: []state.Endpoint{database}},
		saas:     state.SAAS{Name: "ledger", URL: ledger, Endpoints: []state.Endpoint{database}},
		relation: state.Relation{ID: 7, Ends: []state.RelationEnd{tillEnds.Consumer, tillEnds.SAAS}},
	}
	e.store.Ref, e.store.UUID = storeRef, "store"
	e.shop.Ref, e.shop.UUID = juju.ModelRef{Controller: "north", Owner: "admin", Name: "shop"}, "shop"
	e.store.Offers.Read, e.shop.Status.Read = state.Complete, state.Complete
	edit(&e)
	e.store.Offers.Value = []state.Offer{e.offer}
	e.shop.Status.Value.SAAS = map[string]state.SAAS{e.saas.Name: e.saas}
	e.shop.Status.Value.Relations = []state.Relation{e.relation}
	hosted := map[state.ModelKey]state.Model{"store": e.store, "shop": e.shop}
	return topology.New(state.Estate{Controllers: map[juju.UUID]state.Controller{"north": {Hosted: hosted}}})
}

func removable(g *topology.Graph) topology.Removable {
	saas, _ := g.Consumption(g.Model("shop"), g.Model("store"), ledger).Removable("ledger", topology.NothingNamed)
	return saas
}

func unchanged(*estate)    {}
func noOffer(e *estate)    { e.offer.URL.Name = "" }
func noRelation(e *estate) { e.relation.Ends = nil }
func noSAAS(e *estate)     { e.saas.Name, e.relation.Ends = "", nil }
func remade(e *estate)     { e.offer.UUID = "another" }
func repointed(e *estate)  { e.offer.Application = "staging" }
func otherSAAS(e *estate)  { e.saas.URL.Name, e.relation.Ends = "other", nil }
func terminated(e *estate) { e.saas.Fault = state.SAASTerminated }

func connected(status state.RelationStatus) func(*estate) {
	return func(e *estate) { e.offer.Connections = state.Know([]state.Connection{{RelationID: 3, Status: status}}) }
}

func unreadable(e *estate) {
	e.store.Offers = state.Missing[[]state.Offer](errors.New("down"))
	e.shop.Status = state.Missing[state.Status](errors.New("down"))
}

// everyKind makes a pending step of each kind, keyed by its name.
func everyKind() map[string]Step {
	full, bare := graphOf(unchanged), graphOf(noSAAS)
	inShop := func(g *topology.Graph) Place {
		return Place{Model: g.Model("shop"), Offering: g.Model("store"), URL: ledger}
	}
	shop, inStore := full.Model("shop").Status.Value, AtOffer(full.Model("store"), ledger)
	byName := map[string]Step{}
	for _, s := range []Step{
		NewOffer(inStore, "ledger", []state.Endpoint{database, metrics}),
		NewGrant(inStore, juju.Grant{User: "bob", Access: juju.OfferConsume}),
		NewConsume(inShop(bare), "ledger", "", []string{"database"}),
		NewRelate(bare, inShop(bare), tillEnds, nil),
		NewRemoveRelation(full, inShop(full), tillEnds, removable(full)),
		NewRemoveSAAS(inShop(full), "ledger", removable(full)),
		NewRemoveOffer(inStore),
		NewRefresh(inShop(full), shop.SAAS["ledger"], nil, nil),
		NewSuspend(inStore, state.Connection{RelationID: 3}, "", "", nil),
		NewResume(inStore, state.Connection{RelationID: 3}, ""),
	} {
		byName[s.Kind().Name] = s
	}
	return byName
}

func TestObserve(t *testing.T) {
	kinds := everyKind()
	connection := state.Know([]state.Connection{{Model: "elsewhere"}})
	for i, c := range []struct {
		kind string
		edit func(*estate)
		want State
	}{
		{"offer", unchanged, Pending},
		{"offer", func(e *estate) { e.offer.Endpoints = []state.Endpoint{database, metrics} }, Done},
		{"offer", func(e *estate) { e.offer.Endpoints = []state.Endpoint{database, {Name: "logs"}} }, Conflict},
		{"offer", func(e *estate) { e.offer.Description = "theirs" }, Conflict},
		{"offer", noOffer, Conflict},
		{"offer", remade, Conflict},
		{"offer", repointed, Conflict},
		{"grant", unchanged, Pending},
		{"grant", func(e *estate) { e.offer.Users = []juju.Grant{{User: "Bob", Access: juju.OfferAdmin}} }, Done},
		{"grant", remade, Conflict},
		{"grant", repointed, Conflict},
		{"consume", noSAAS, Pending},
		{"consume", unchanged, Done},
		{"consume", otherSAAS, Conflict},
		{"consume", terminated, Conflict},
		{"consume again", unchanged, Pending},
		{"consume again", noSAAS, Conflict},
		{"consume again", otherSAAS, Conflict},
		{"consume again", terminated, Conflict},
		{"suspend-relation", connected(state.Joined), Pending},
		{"suspend-relation", connected(state.Suspending), Done},
		{"suspend-relation", noOffer, Conflict},
		{"resume-relation", connected(state.Suspending), Pending},
		{"resume-relation", connected(state.Joining), Done},
		{"relate", noRelation, Pending},
		{"relate", unchanged, Done},
		{"relate", terminated, Conflict},
		{"remove-relation", unchanged, Pending},
		{"remove-relation", noRelation, Done},
		{"remove-relation", func(e *estate) { e.relation.ID++ }, Done},
		{"remove-saas", noRelation, Pending},
		{"remove-saas", noSAAS, Done},
		{"remove-saas", unchanged, Conflict},
		{"remove-saas", otherSAAS, Conflict},
		{"remove-offer", unchanged, Pending},
		{"remove-offer", func(e *estate) { e.offer.Connections = connection }, Premature},
		{"remove-offer", noOffer, Done},
		{"remove-offer", remade, Done},
		{"remove-offer", repointed, Conflict},
	} {
		if got := kinds[c.kind].Observe(graphOf(c.edit)); got.State != c.want {
			t.Errorf("case %d, of %s: got %+v, want %d", i, c.kind, got, c.want)
		}
	}
}

func TestWhatCannotBeReadIsNeitherPendingNorDone(t *testing.T) {
	for name, s := range everyKind() {
		if got := s.Observe(graphOf(unreadable)); got.State != Unknown || got.Reason == nil {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestATerminatedSAASIsRemovedBeforeItIsConsumedAnew(t *testing.T) {
	g := graphOf(terminated)
	shop := g.Model("shop")
	at := Place{Model: shop, Offering: g.Model("store"), URL: ledger}
	ordered := NewSet([]Step{
		NewRelate(g, at, tillEnds, nil),
		NewConsume(at, "ledger", "", []string{"database"}),
		NewRemoveSAAS(at, "ledger", removable(g)),
		NewRemoveRelation(g, at, tillEnds, removable(g)),
	}).Ordered()
	names := lists.Map(lists.Filter(ordered, Step.Pending), func(s Step) string { return s.Kind().Name })
	if want := []string{"remove-relation", "remove-saas", "consume", "relate"}; !slices.Equal(names, want) {
		t.Errorf("got %q, want %q", names, want)
	}
}
