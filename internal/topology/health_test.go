package topology_test

import (
	"fmt"
	"net/netip"
	"slices"
	"testing"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// ends is a healthy relation of till in shop with the offer books, for a case to spoil.
type ends struct {
	relations      []state.Relation
	saas           state.SAAS
	connections    []state.Connection
	near, far      state.Hook
	offers, status error // of the offering model
	hidden         bool  // the connections are not shown
	unlisted       error // why the connections are not known
	offerGone      bool
	offerOmitted   bool   // from the list of offers, but not from the status
	counted        int    // connections, by the offering model's status
	incomplete     string // an application
	// nearFirst and farFirst are the hooks of the units before those that have near and far.
	nearFirst, farFirst []state.Hook
	release             juju.Version
	noFarUnit           bool
	addresses           map[string]string // by application
}

func relationOf(id int, application string, status state.RelationStatus) state.Relation {
	return state.Relation{ID: id, Status: status, Ends: []state.RelationEnd{{Application: application, Endpoint: "db"}, {Application: "books", Endpoint: "database"}}}
}

func (e *ends) connect(status state.RelationStatus) {
	e.connections = append(e.connections, state.Connection{Model: "shop", RelationID: 20 + len(e.connections), Endpoint: "database", Status: status})
}

func (e *ends) models() (consuming, offering state.Model) {
	application := func(name string, hooks []state.Hook) state.Application {
		a := state.Application{Name: name, Incomplete: name == e.incomplete}
		for i, hook := range hooks {
			unit := state.Unit{Name: fmt.Sprintf("%s/%d", name, i), Address: e.addresses[name], Hook: hook}
			a.Units = append(a.Units, unit)
		}
		return a
	}
	offers := []state.Offer{{URL: e.saas.URL, Application: "ledger", Connections: state.Read(e.connections, e.unlisted)}}
	if e.hidden {
		offers[0].Connections = state.Fact[[]state.Connection]{}
	}
	counts := map[string]int{e.saas.URL.Name: e.counted}
	if e.offerGone {
		offers, counts = nil, nil
	}
	if e.offerOmitted {
		offers = nil
	}
	consuming.Ref, consuming.UUID = juju.ModelRef{Controller: "north", Name: "shop"}, "shop"
	consuming.Config = state.Know(state.ModelConfig{})
	consuming.Status = state.Know(state.Status{
		Applications: map[string]state.Application{
			"till":  application("till", append(slices.Clone(e.nearFirst), e.near)),
			"other": application("other", []state.Hook{{}}),
		},
		SAAS: map[string]state.SAAS{"books": e.saas}, Relations: e.relations,
	})
	ledger := application("ledger", append(slices.Clone(e.farFirst), e.far))
	if e.noFarUnit {
		ledger.Units = nil
	}
	offering.Ref, offering.UUID = e.saas.URL.Model, "store"
	consuming.Presence, offering.Presence = state.Present, state.Present
	offering.Offers = state.Read(offers, e.offers)
	offering.Status = state.Read(state.Status{Applications: map[string]state.Application{"ledger": ledger}, Offers: counts}, e.status)
	if !e.hidden {
		offering.Access = juju.ModelAdmin
	}
	return consuming, offering
}

func (e *ends) graph() *topology.Graph {
	consuming, offering := e.models()
	return topology.New(state.Estate{
		Store: map[string]juju.UUID{"north": "n"},
		Controllers: map[juju.UUID]state.Controller{
			"n": {Name: "north", Login: state.Login{Version: e.release}, Hosted: map[state.ModelKey]state.Model{"shop": consuming, "store": offering}},
		},
	})
}

func (e *ends) linkIn(g *topology.Graph, application string) *topology.Link {
	consumer := state.RelationEnd{Application: application, Endpoint: "db"}
	saas := state.RelationEnd{Application: "books", Endpoint: "database"}
	return g.Link(g.Model("shop"), consumer, saas, e.saas.URL, g.Model("store"))
}

func healthyEnds(t *testing.T) *ends {
	e := &ends{
		relations: []state.Relation{relationOf(3, "till", state.Joined)},
		saas:      state.SAAS{Name: "books", URL: offerURL(t, "north:admin/store.books")},
		nearFirst: []state.Hook{{}}, farFirst: []state.Hook{{}},
	}
	e.connect(state.Joined)
	return e
}

func TestAConnectionFromBeforeARelationDoesNotVouchForIt(t *testing.T) {
	for name, address := range map[string]string{"by count": "", "by address": "10.0.0.1"} {
		e := healthyEnds(t)
		e.addresses = map[string]string{"till": address}
		if address != "" {
			e.connections[0].Ingress = []netip.Prefix{netip.MustParsePrefix(address + "/32")}
		}
		e.relations = nil
		before := e.graph()
		e.relations = []state.Relation{relationOf(3, "till", state.Joined)}
		if got := e.linkIn(before.With(e.models()), "till").Assess(); got.Cause != topology.CauseOneSided {
			t.Errorf("%s, with only the old connection: %+v", name, got)
		}
		e.connect(state.Joined)
		link := e.linkIn(before.With(e.models()), "till")
		if got := link.Assess(); got.Confirmed != topology.ConfirmedBoth || link.CountLeftovers("") != 1 {
			t.Errorf("%s, with a new connection: %+v, and %d left over", name, got, link.CountLeftovers(""))
		}
	}
}

func TestAConnectionsSubnetTellsSiblingsApart(t *testing.T) {
	e := healthyEnds(t)
	e.relations = append(e.relations, relationOf(4, "other", state.Joined))
	e.addresses = map[string]string{"till": "10.0.0.1", "other": "10.0.0.2"}
	e.connections[0].Ingress = []netip.Prefix{netip.MustParsePrefix("10.0.0.2/32")}
	g := e.graph()
	till, other := e.linkIn(g, "till"), e.linkIn(g, "other")
	if till.Assess().Cause != topology.CauseOneSided || other.Assess().Health != topology.HealthOK {
		t.Errorf("till is %+v, and other %+v", till.Assess(), other.Assess())
	}
	if staying := till.Staying(func(l *topology.Link) bool { return l == till }); len(staying) != 1 {
		t.Errorf("without till, these stay: %+v", staying)
	}
}

func TestAListingThatIsCutShortIsPartial(t *testing.T) {
	e := healthyEnds(t)
	e.counted = 2
	store := e.graph().Model("store")
	offer := store.Offer("books")
	if offer.Connections.Read != state.Partial || store.Grants(offer).Complete() || store.Holders("ledger", "database").Complete() {
		t.Errorf("the connections are %+v", offer.Connections)
	}
}

func TestAssess(t *testing.T) {
	denied, silent := &state.Fault{Kind: state.PermissionDenied}, &state.Fault{Kind: state.Unreachable}
	wedged := state.Hook{Name: "config-changed", Failed: true}
	sibling := func(e *ends, here, there state.RelationStatus) {
		e.relations = append(e.relations, relationOf(4, "other", here))
		e.connect(there)
	}
	for name, c := range map[string]struct {
		spoil     func(*ends)
		health    topology.Health
		cause     topology.Cause
		confirmed topology.Confirmation
	}{
		"healthy":                          {func(*ends) {}, "ok", topology.NoCause, "both"},
		"the consumer's status is partial": {func(e *ends) { e.incomplete = "till" }, "unknown", topology.CauseUnread, "no"},
		"the offered status is partial":    {func(e *ends) { e.incomplete = "ledger" }, "unknown", topology.CauseUnread, "no"},
		"the listing ends before it":       {func(e *ends) { e.counted, e.connections = 2, nil }, "unknown", topology.CauseUnread, "no"},
		"the listing ends after it":        {func(e *ends) { e.counted = 2 }, "ok", topology.NoCause, "both"},
		"absent":                           {func(e *ends) { e.relations = nil }, "absent", topology.CauseAbsent, "no"},
		"only a sibling":                   {func(e *ends) { e.relations[0] = relationOf(3, "other", state.Joined) }, "absent", topology.CauseAbsent, "no"},
		"joining":                          {func(e *ends) { e.relations[0].Status = state.Joining }, "joining", topology.CauseNotJoined, "no"},
		"an unheard-of status":             {func(e *ends) { e.relations[0].Status = "pondering" }, "joining", topology.CauseNotJoined, "no"},
		"suspending":                       {func(e *ends) { e.relations[0].Status = state.Suspending }, "suspended", topology.CauseSuspended, "no"},
		"suspended at the far end":         {func(e *ends) { e.connections[0].Status = state.Suspended }, "suspended", topology.CauseSuspended, "no"},
		"in error at the far end":          {func(e *ends) { e.connections[0].Status = state.RelationError }, "error", topology.CauseRelationError, "no"},
		"a sibling is suspended":           {func(e *ends) { sibling(e, state.Suspended, state.Suspended) }, "ok", topology.NoCause, "both"},
		"one of two may be suspended":      {func(e *ends) { sibling(e, state.Joined, state.Suspended) }, "suspended", topology.CauseSuspended, "no"},
		"no connection":                    {func(e *ends) { e.connections = nil }, "joining", topology.CauseOneSided, "no"},
		"one connection for two":           {func(e *ends) { e.relations = append(e.relations, relationOf(4, "other", state.Joined)) }, "joining", topology.CauseOneSided, "no"},
		"another model's connection":       {func(e *ends) { e.connections[0].Model = "mall" }, "joining", topology.CauseOneSided, "no"},
		"another endpoint's connection":    {func(e *ends) { e.connections[0].Endpoint = "metrics" }, "joining", topology.CauseOneSided, "no"},
		"no path":                          {func(e *ends) { e.saas.Fault = state.SAASNoPath }, "error", topology.CauseNoPath, "no"},
		"refused":                          {func(e *ends) { e.saas.Fault = state.SAASRefused }, "error", topology.CauseRefused, "no"},
		"terminated":                       {func(e *ends) { e.saas.Fault, e.relations = state.SAASTerminated, nil }, "error", topology.CauseOfferRemoved, "no"},
		"a dying SAAS":                     {func(e *ends) { e.saas.Dying = true }, "error", topology.CauseLeaving, "no"},
		"the offer has gone":               {func(e *ends) { e.offerGone = true }, "error", topology.CauseOfferRemoved, "no"},
		"the offer is left out":            {func(e *ends) { e.offerOmitted = true }, "unknown", topology.CauseUnread, "no"},
		"the offer is not shown":           {func(e *ends) { e.offerGone, e.hidden = true, true }, "ok", topology.NoCause, "consumer"},
		"the far end is denied":            {func(e *ends) { e.hidden, e.status = true, denied }, "ok", topology.NoCause, "consumer"},
		"denied, and a silent SAAS":        {func(e *ends) { e.hidden, e.saas.Fault = true, state.SAASSilent }, "joining", topology.CauseNotJoined, "no"},
		"the offers do not answer":         {func(e *ends) { e.offers = silent }, "unknown", topology.CauseUnread, "no"},
		"the connections are denied":       {func(e *ends) { e.unlisted = denied }, "ok", topology.NoCause, "consumer"},
		"the connections are lost":         {func(e *ends) { e.unlisted = &state.Fault{Message: "lost"} }, "unknown", topology.CauseUnread, "no"},
		"the status does not answer":       {func(e *ends) { e.status = silent }, "unknown", topology.CauseUnread, "no"},

		"the only consuming unit is in error":  {func(e *ends) { e.nearFirst, e.near = nil, wedged }, "error", topology.CauseUnitsFailed, "no"},
		"the only offering unit is in error":   {func(e *ends) { e.farFirst, e.far = nil, wedged }, "error", topology.CauseUnitsFailed, "no"},
		"one offering unit of two is in error": {func(e *ends) { e.far = wedged }, "ok", topology.NoCause, "both"},
		"the offering end has no unit":         {func(e *ends) { e.noFarUnit = true }, "joining", topology.CauseNoUnits, "no"},
		"the release lists no connections":     {func(e *ends) { e.release, e.connections, e.counted = juju.Version{Major: 4, Patch: 5}, nil, 1 }, "ok", topology.NoCause, "consumer"},
		"denied, and a charm that sets no status": {func(e *ends) {
			e.hidden, e.status, e.saas.Fault, e.saas.Unset = true, denied, state.SAASSilent, true
		}, "ok", topology.NoCause, "consumer"},
		"denied, and the offered application is in error": {func(e *ends) {
			e.hidden, e.status, e.saas.Status = true, denied, "error"
		}, "unknown", topology.CauseUnread, "no"},

		"our hook fails": {func(e *ends) {
			e.near = state.Hook{Name: "db-relation-changed", Endpoint: "db", Failed: true, RelationID: state.Know(3)}
		}, "error", topology.CauseHookFailed, "no"},
		"a hook that may be ours": {func(e *ends) { e.near = state.Hook{Name: "db-relation-changed", Endpoint: "db"} }, "joining", topology.CauseHookRunning, "no"},
		"another relation's hook": {func(e *ends) {
			e.near = state.Hook{Name: "db-relation-changed", Endpoint: "db", Failed: true, RelationID: state.Know(9)}
		}, "ok", topology.NoCause, "both"},
		"another application's hook": {func(e *ends) { e.near = state.Hook{Name: "db-relation-changed", Endpoint: "db", Remote: "local-db"} }, "ok", topology.NoCause, "both"},
		"no relation's hook":         {func(e *ends) { e.near = state.Hook{Name: "update-status", Failed: true} }, "ok", topology.NoCause, "both"},
		"our far hook fails": {func(e *ends) {
			e.far = state.Hook{Name: "database-relation-changed", Endpoint: "database", Failed: true, RelationID: state.Know(20)}
		}, "error", topology.CauseHookFailed, "no"},
		"a stranger's far hook": {func(e *ends) {
			e.far = state.Hook{Name: "database-relation-changed", Endpoint: "database", Failed: true, RelationID: state.Know(3)}
		}, "ok", topology.NoCause, "both"},
		"a far hook for a consumer": {func(e *ends) {
			e.far = state.Hook{Name: "database-relation-changed", Endpoint: "database", Remote: "remote-0a1b"}
		}, "joining", topology.CauseHookRunning, "no"},
		"a far hook for a neighbour": {func(e *ends) {
			e.far = state.Hook{Name: "database-relation-changed", Endpoint: "database", Remote: "reports"}
		}, "ok", topology.NoCause, "both"},
	} {
		e := healthyEnds(t)
		c.spoil(e)
		if got := e.linkIn(e.graph(), "till").Assess(); got.Health != c.health || got.Cause != c.cause || got.Confirmed != c.confirmed {
			t.Errorf("%s: %+v", name, got)
		}
	}
}
