package juju_test

import (
	"testing"

	"juju-xrel/internal/juju"
)

// ends is a healthy relation of till in shop with the offer books, for a case to spoil.
type ends struct {
	relations      []juju.Relation
	saas           juju.SAAS
	connections    []juju.Connection
	near, far      *juju.Hook
	offers, status error // of the offering model
	hidden         bool  // the connections are not shown
	unlisted       error // why the connections are not known
	offerGone      bool
	offerOmitted   bool   // from the list of offers, but not from the status
	counted        int    // connections, by the offering model's status
	incomplete     string // an application
}

func relationOf(id int, application string, status juju.RelationStatus) juju.Relation {
	return juju.Relation{ID: id, Status: status, Ends: []juju.RelationEnd{{Application: application, Endpoint: "db"}, {Application: "books", Endpoint: "database"}}}
}

func (e *ends) connect(status juju.RelationStatus) {
	e.connections = append(e.connections, juju.Connection{Model: "shop", RelationID: 20 + len(e.connections), Endpoint: "database", Status: status})
}

func (e *ends) link() juju.Link {
	units := func(name string, hook *juju.Hook) map[string]juju.Application {
		return map[string]juju.Application{name: {Name: name, Incomplete: name == e.incomplete, Units: []juju.Unit{{Name: name + "/0"}, {Name: name + "/1", Hook: hook}}}}
	}
	offers := []juju.Offer{{URL: e.saas.URL, Application: "ledger", Connections: juju.Read(e.connections, e.unlisted)}}
	if e.hidden {
		offers[0].Connections = juju.Fact[[]juju.Connection]{}
	}
	counts := map[string]int{e.saas.URL.Name: e.counted}
	if e.offerGone {
		offers, counts = nil, nil
	}
	if e.offerOmitted {
		offers = nil
	}
	consuming := &juju.Model{
		ModelSummary: juju.ModelSummary{UUID: "shop"},
		Status:       juju.Know(juju.Status{Applications: units("till", e.near), SAAS: map[string]juju.SAAS{"books": e.saas}, Relations: e.relations}),
	}
	offering := &juju.Model{Offers: juju.Read(offers, e.offers), Status: juju.Read(juju.Status{Applications: units("ledger", e.far), Offers: counts}, e.status)}
	if !e.hidden {
		offering.Access = juju.ModelAdmin
	}
	return juju.NewLink(consuming, juju.RelationEnd{Application: "till", Endpoint: "db"}, juju.RelationEnd{Application: "books", Endpoint: "database"}, e.saas.URL, offering)
}

func TestAssess(t *testing.T) {
	denied, silent := &juju.Error{Kind: juju.PermissionDenied}, &juju.Error{Kind: juju.Unreachable}
	sibling := func(e *ends, here, there juju.RelationStatus) {
		e.relations = append(e.relations, relationOf(4, "other", here))
		e.connect(there)
	}
	for name, c := range map[string]struct {
		spoil     func(*ends)
		health    juju.Health
		cause     juju.Cause
		confirmed juju.Confirmation
	}{
		"healthy":                          {func(*ends) {}, "ok", juju.NoCause, "both"},
		"the consumer's status is partial": {func(e *ends) { e.incomplete = "till" }, "unknown", juju.CauseUnread, "no"},
		"the offered status is partial":    {func(e *ends) { e.incomplete = "ledger" }, "unknown", juju.CauseUnread, "no"},
		"the listing ends before it":       {func(e *ends) { e.counted, e.connections = 2, nil }, "unknown", juju.CauseUnread, "no"},
		"the listing ends after it":        {func(e *ends) { e.counted = 2 }, "ok", juju.NoCause, "both"},
		"absent":                           {func(e *ends) { e.relations = nil }, "absent", juju.CauseAbsent, "no"},
		"only a sibling":                   {func(e *ends) { e.relations[0] = relationOf(3, "other", juju.Joined) }, "absent", juju.CauseAbsent, "no"},
		"joining":                          {func(e *ends) { e.relations[0].Status = juju.Joining }, "joining", juju.CauseNotJoined, "no"},
		"an unheard-of status":             {func(e *ends) { e.relations[0].Status = "pondering" }, "joining", juju.CauseNotJoined, "no"},
		"suspending":                       {func(e *ends) { e.relations[0].Status = juju.Suspending }, "suspended", juju.CauseSuspended, "no"},
		"suspended at the far end":         {func(e *ends) { e.connections[0].Status = juju.Suspended }, "suspended", juju.CauseSuspended, "no"},
		"in error at the far end":          {func(e *ends) { e.connections[0].Status = juju.RelationError }, "error", juju.CauseRelationError, "no"},
		"a sibling is suspended":           {func(e *ends) { sibling(e, juju.Suspended, juju.Suspended) }, "ok", juju.NoCause, "both"},
		"one of two may be suspended":      {func(e *ends) { sibling(e, juju.Joined, juju.Suspended) }, "suspended", juju.CauseSuspended, "no"},
		"no connection":                    {func(e *ends) { e.connections = nil }, "joining", juju.CauseOneSided, "no"},
		"one connection for two":           {func(e *ends) { e.relations = append(e.relations, relationOf(4, "other", juju.Joined)) }, "joining", juju.CauseOneSided, "no"},
		"another model's connection":       {func(e *ends) { e.connections[0].Model = "mall" }, "joining", juju.CauseOneSided, "no"},
		"another endpoint's connection":    {func(e *ends) { e.connections[0].Endpoint = "metrics" }, "joining", juju.CauseOneSided, "no"},
		"only a broken connection":         {func(e *ends) { e.connections[0].Status = juju.Broken }, "joining", juju.CauseOneSided, "no"},
		"a broken connection beside ours":  {func(e *ends) { e.connect(juju.Broken) }, "ok", juju.NoCause, "both"},
		"suspended beside a broken one": {func(e *ends) {
			e.connections[0].Status = juju.Suspended
			e.connect(juju.Broken)
		}, "suspended", juju.CauseSuspended, "no"},
		"no path":                    {func(e *ends) { e.saas.Fault = juju.SAASNoPath }, "error", juju.CauseNoPath, "no"},
		"refused":                    {func(e *ends) { e.saas.Fault = juju.SAASRefused }, "error", juju.CauseRefused, "no"},
		"terminated":                 {func(e *ends) { e.saas.Fault, e.relations = juju.SAASTerminated, nil }, "error", juju.CauseOfferRemoved, "no"},
		"a dying SAAS":               {func(e *ends) { e.saas.Dying = true }, "error", juju.CauseLeaving, "no"},
		"the offer has gone":         {func(e *ends) { e.offerGone = true }, "error", juju.CauseOfferRemoved, "no"},
		"the offer is left out":      {func(e *ends) { e.offerOmitted = true }, "unknown", juju.CauseUnread, "no"},
		"the offer is not shown":     {func(e *ends) { e.offerGone, e.hidden = true, true }, "ok", juju.NoCause, "consumer"},
		"the far end is denied":      {func(e *ends) { e.hidden, e.status = true, denied }, "ok", juju.NoCause, "consumer"},
		"denied, and a silent SAAS":  {func(e *ends) { e.hidden, e.saas.Fault = true, juju.SAASSilent }, "joining", juju.CauseNotJoined, "no"},
		"the offers do not answer":   {func(e *ends) { e.offers = silent }, "unknown", juju.CauseUnread, "no"},
		"the connections are denied": {func(e *ends) { e.unlisted = denied }, "ok", juju.NoCause, "consumer"},
		"the connections are lost":   {func(e *ends) { e.unlisted = &juju.Error{} }, "unknown", juju.CauseUnread, "no"},
		"the status does not answer": {func(e *ends) { e.status = silent }, "unknown", juju.CauseUnread, "no"},

		"our hook fails":             {func(e *ends) { e.near = &juju.Hook{Endpoint: "db", Failed: true, RelationID: juju.Know(3)} }, "error", juju.CauseHookFailed, "no"},
		"a hook that may be ours":    {func(e *ends) { e.near = &juju.Hook{Endpoint: "db"} }, "joining", juju.CauseHookRunning, "no"},
		"another relation's hook":    {func(e *ends) { e.near = &juju.Hook{Endpoint: "db", Failed: true, RelationID: juju.Know(9)} }, "ok", juju.NoCause, "both"},
		"another application's hook": {func(e *ends) { e.near = &juju.Hook{Endpoint: "db", Remote: "local-db"} }, "ok", juju.NoCause, "both"},
		"no relation's hook":         {func(e *ends) { e.near = &juju.Hook{Name: "update-status", Failed: true} }, "ok", juju.NoCause, "both"},
		"our far hook fails":         {func(e *ends) { e.far = &juju.Hook{Endpoint: "database", Failed: true, RelationID: juju.Know(20)} }, "error", juju.CauseHookFailed, "no"},
		"a stranger's far hook":      {func(e *ends) { e.far = &juju.Hook{Endpoint: "database", Failed: true, RelationID: juju.Know(3)} }, "ok", juju.NoCause, "both"},
		"a far hook for a consumer":  {func(e *ends) { e.far = &juju.Hook{Endpoint: "database", Remote: "remote-0a1b"} }, "joining", juju.CauseHookRunning, "no"},
		"a far hook for a neighbour": {func(e *ends) { e.far = &juju.Hook{Endpoint: "database", Remote: "reports"} }, "ok", juju.NoCause, "both"},
	} {
		e := &ends{relations: []juju.Relation{relationOf(3, "till", juju.Joined)}, saas: juju.SAAS{Name: "books", URL: offerURL(t, "north:admin/store.books")}}
		e.connect(juju.Joined)
		c.spoil(e)
		if got := e.link().Assess(); got.Health != c.health || got.Cause != c.cause || got.Confirmed != c.confirmed {
			t.Errorf("%s: %+v", name, got)
		}
	}
}
