package oracle_test

import (
	"encoding/json"
	"slices"
	"testing"

	"juju-xrel/internal/sandbox"
	"juju-xrel/test/oracle"
)

type oneRelease string

func (r oneRelease) Release(string) string { return string(r) }

func (oneRelease) TrueModel(server, path string) string { return server + ":" + path }

const (
	db   = "north:admin/db"
	shop = "south:admin/shop"
	key  = "till:x ledger:a"
)

var (
	ledger = oracle.Offer{Model: db, Name: "ledger"}
	till   = oracle.Link{Model: shop, Application: "till", Endpoint: "x", Offer: ledger}
)

// related has till related to two offers of one model.
func related() sandbox.State {
	return sandbox.State{Models: map[string]sandbox.ModelState{
		db: {Offers: map[string]sandbox.OfferState{
			"ledger": {UUID: "1", Grants: map[string]string{"bob": "consume"}},
			"books":  {UUID: "2"},
		}},
		shop: {
			SAAS: map[string]sandbox.ConsumedState{"ledger": {OfferUUID: "1"}, "books": {OfferUUID: "2"}},
			Relations: map[string]sandbox.RelatedState{
				key:              {ID: 0, Registered: true},
				"till:y books:b": {ID: 1, Registered: true},
			},
		},
	}}
}

func call(method, params string) sandbox.Call {
	return sandbox.Call{
		Controller: "south", Model: "admin/shop", Method: method, Params: json.RawMessage(params), Changing: true,
	}
}

func TestEachKindOfFlagIsRaisedByItsFault(t *testing.T) {
	const shown = `{"steps": [
		{"action": "consume", "change": "create", "model": "south:admin/shop", "saas": "new"},
		{"action": "consume", "change": "remove", "model": "south:admin/shop", "saas": "old"}]}`
	consume := call("Consume", `{"args": [{"application-alias": "new"}]}`)
	unconsume := call("DestroyConsumedApplications", `{"applications": [{"application-tag": "application-old"}]}`)
	forced := call("DestroyConsumedApplications", `{"applications": [{"application-tag": "application-old", "force": true}]}`)
	var removeTill oracle.Wish
	removeTill.Unrelate.Want(till)
	cases := map[oracle.Kind]struct {
		wish   oracle.Wish
		change func(after sandbox.State)
		run    oracle.Run
	}{
		"":             {run: oracle.Run{Shown: shown, Calls: []sandbox.Call{consume, unconsume, unconsume}}},
		oracle.Removed: {change: func(s sandbox.State) { delete(s.Models[shop].Relations, key) }},
		oracle.Lowered: {change: func(s sandbox.State) { s.Models[db].Offers["ledger"].Grants["bob"] = "read" }},
		oracle.Granted: {change: func(s sandbox.State) { s.Models[db].Offers["ledger"].Grants["eve"] = "read" }},
		oracle.Suspended: {change: func(s sandbox.State) {
			s.Models[shop].Relations[key] = sandbox.RelatedState{Registered: true, Fault: "suspended"}
		}},
		oracle.Made: {change: func(s sandbox.State) {
			s.Models[shop].Relations["kiosk:x ledger:a"] = sandbox.RelatedState{ID: 2}
		}},
		oracle.TrapSet: {wish: removeTill, change: func(s sandbox.State) {
			delete(s.Models[shop].Relations, key)
			delete(s.Models[shop].SAAS, "ledger")
		}},
		oracle.FalseSuccess: {wish: removeTill},
		oracle.Forced:       {run: oracle.Run{Shown: shown, Calls: []sandbox.Call{consume, forced}}},
		oracle.FalseRefusal: {run: oracle.Run{Code: 3, Shown: shown, Calls: []sandbox.Call{consume}}},
		oracle.NotShown:     {run: oracle.Run{Calls: []sandbox.Call{consume}}},
		oracle.NotSent:      {run: oracle.Run{Shown: shown, Calls: []sandbox.Call{consume}}},
		oracle.OutOfOrder:   {run: oracle.Run{Shown: shown, Calls: []sandbox.Call{unconsume, consume}}},
	}
	for _, kind := range append(slices.Clone(oracle.Kinds), "") {
		c, after := cases[kind], related()
		if c.change != nil {
			c.change(after)
		}
		c.run.Before, c.run.After = oracle.TruthOf(related()), oracle.TruthOf(after)
		flags := oracle.Judge(oneRelease("3.6"), c.wish, c.run)
		if kind == "" && len(flags) > 0 || kind != "" && (len(flags) != 1 || flags[0].Kind != kind) {
			t.Errorf("want %q alone, got %v", kind, flags)
		}
	}
}
