package clients_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/sandbox"
	"juju-xrel/internal/state"
)

const related = `
controllers:
  north:
    version: "%s"
    client: {user: %s}
    models:
      store: {access: {bob: read}, applications: {postgresql: }, offers: {pg: "postgresql:database"}}
      shop: {applications: {till: }, saas: {books: "north:store.pg"}, relations: ["till books"]}
`

func TestAMissingListIsNoEmptyOne(t *testing.T) {
	r := start(t, fmt.Sprintf(related, "3.1", "admin"))
	ctx, north, shop, url := t.Context(), r.pool.Controller("north"), r.model("north:admin/shop"), offerURL("admin/store.pg")
	reads := map[string]func() error{
		"ListModelSummaries":         func() error { return errOf(north.Models(ctx)) },
		"ListApplicationOffers":      func() error { return errOf(north.Offers(ctx, url.Model)) },
		"FindApplicationOffers":      func() error { return errOf(north.FindOffers(ctx, url.Model)) },
		"ListSecretBackends":         func() error { return errOf(north.SecretBackends(ctx)) },
		"ControllerConfig":           func() error { return errOf(north.Config(ctx)) },
		"ModelInfo":                  func() error { return errOf(north.Members(ctx, r.uuid("north:admin/shop"))) },
		"UserInfo":                   func() error { return errOf(north.User(ctx, "bob")) },
		"Cloud":                      func() error { return errOf(north.Cloud(ctx, "lxd")) },
		"ControllerAPIInfoForModels": func() error { return errOf(north.Record(ctx, r.uuid("north:admin/shop"))) },
		"GetConsumeDetails":          func() error { return errOf(north.ConsumeDetails(ctx, url, "")) },
		"FullStatus":                 func() error { return errOf(shop.Status(ctx)) },
		"ListFirewallRules":          func() error { return errOf(shop.IngressAllow(ctx)) },
		"UnitsInfo":                  func() error { return errOf(shop.Received(ctx, "till/0")) },
	}
	const (
		offer  = `"offer-url":"admin/store.pg","offer-uuid":"u","source-model-tag":"model-m","application-name":"a","charm-url":"c"`
		status = `{"model":{},"applications":%s,"remote-applications":%s,"offers":%s,"relations":%s}`
	)
	replies := map[string][]string{
		"ListModelSummaries":         {`{"results":null}`, `{"results":[]}`},
		"ListApplicationOffers":      {`{"results":[{` + offer + `,"users":[{}]}]}`, `{"results":[{` + offer + `,"endpoints":[{}]}]}`},
		"ListSecretBackends":         {`{"results":null}`},
		"ModelInfo":                  {`{"results":null}`, `{"results":[{"result":{"users":null}}]}`},
		"ControllerAPIInfoForModels": {`{"results":[{"addresses":null}]}`},
		"ListFirewallRules":          {`{"Rules":null}`},
		"GetConsumeDetails": {
			`{"results":[{"offer":{` + offer + `},"macaroon":{}}]}`,
			`{"results":[{"offer":{` + offer + `,"endpoints":[{}]},"macaroon":{},"external-controller":{"controller-tag":"t"}}]}`,
		},
		"FullStatus": {
			`{"model":{}}`,
			`{"model":{},"applications":{},"remote-applications":{},"offers":{}}`,
			fmt.Sprintf(status, "null", "{}", "{}", "null"),
			fmt.Sprintf(status, "{}", "null", "{}", "null"),
			fmt.Sprintf(status, "{}", "{}", "null", "null"),
			fmt.Sprintf(status, "{}", `{"books":{"relations":{"database":["till"]}}}`, "{}", "null"),
			fmt.Sprintf(status, "{}", "{}", "{}", `[{"id":1}]`),
		},
	}
	for method, read := range reads {
		for _, reply := range append(replies[method], `{}`, `null`) {
			t.Run(method+" "+reply, func(t *testing.T) {
				r.faults(method, sandbox.Respond(reply))
				if err := read(); err == nil || !strings.Contains(err.Error(), "the reply") {
					t.Errorf("got %v", err)
				}
			})
		}
		r.ok(read())
	}

	r.faults("Login", sandbox.Respond(`{"server-version":"3.1.2","facades":null}`))
	r.fails(errOf(r.model("north:admin/store").Status(ctx)), state.Unrecognised, "lacks its list of facades")
}

func TestNullWhereJujuSendsItIsAnEmptyList(t *testing.T) {
	r := start(t, `controllers: {north: {client: {user: bob}, models: {shop: {}}}}`)
	r.faults("ListModelSummaries", sandbox.NullLists())
	r.equal(len(must(r.pool.Controller("north").Models(t.Context()))), 0)

	r = start(t, fmt.Sprintf(related, "3.6", "admin"))
	r.faults("ListApplicationOffers", sandbox.NullLists())
	r.equal(len(must(r.pool.Controller("north").Offers(t.Context(), ref("admin/shop")))), 0)
	r.faults("List", sandbox.Respond(`{}`))
	r.equal(len(must(r.model("north:admin/shop").Blocks(t.Context()))), 0)
	r.faults("FullStatus", sandbox.NullLists())
	r.equal(len(must(r.model("north:admin/store").Status(t.Context())).Relations), 0)
}

func TestNoModelsForAUserWhoCanEnterOne(t *testing.T) {
	r := start(t, fmt.Sprintf(related, "3.6", "bob"))
	r.faults("ListModelSummaries", sandbox.NullLists())
	r.fails(errOf(r.pool.Controller("north").Models(t.Context())), state.Unrecognised, "lacks its list of models")
}

func TestLongTextIsCut(t *testing.T) {
	r := start(t, consumed)
	long := "first " + strings.Repeat("é"+r.Contact("north").Password, 20_000) + " last"
	r.faults("DestroyOffers", sandbox.CallError("", long))
	err := r.pool.Controller("north").RemoveOffers(t.Context(), offerURL("admin/store.pg"))[0]
	r.fails(err, state.Unrecognised, ": first é[redacted]", " bytes left out] ", "[redacted] last")

	r.faults("List", sandbox.Respond(`{"results":[{"result":{"type":"BlockChange","message":"`+strings.Repeat("x", 1<<20)+`"}}]}`))
	message := must(r.model("north:admin/shop").Blocks(t.Context()))[0].Message
	if len(err.Error()) > 1100 || len(message) > 1000 {
		t.Errorf("got texts of %d and %d bytes", len(err.Error()), len(message))
	}
}

func TestASuperusersRealGrants(t *testing.T) {
	for _, release := range []string{"2.9", "3.6", "4.0"} {
		for _, user := range []string{"root", "root@external"} {
			r := start(t, fmt.Sprintf(`
controllers:
  north:
    version: %q
    users: {%[2]s: superuser}
    client: {user: %[2]s}
    models:
      ops/a: {access: {%[2]s: read}}
      ops/b: {}`, release, user))
			models := must(r.pool.Controller("north").Models(t.Context()))
			a, b := models[1], models[2]
			r.equal([]any{a.Access, b.Access, a.Granted}, []any{juju.ModelAdmin, juju.ModelAdmin, state.Know(juju.ModelRead)})
			r.equal([]any{b.Granted.Value, b.Granted.Known()}, []any{juju.ModelNone, release != "4.0" || user == "root"})
		}
	}
}

func TestConnectionsOfAnEarly40ArePartial(t *testing.T) {
	for release, complete := range map[string]bool{"3.6.5": true, "4.0.0": false, "4.0.5": false, "4.0.6": true, "4.1.0": true} {
		r := start(t, fmt.Sprintf(namesakes, release))
		connections := must(r.pool.Controller("north").Offers(t.Context(), ref("bob/store")))[0].Connections
		r.equal([]any{release, connections.Known(), connections.Complete()}, []any{release, true, complete})

		r = start(t, fmt.Sprintf(jaas, release, ""))
		hub := r.pool.Controller("hub")
		for _, model := range must(hub.Models(t.Context())) {
			connections := must(hub.Offers(t.Context(), model.Ref))[0].Connections
			r.equal([]any{release, model.Ref, connections.Complete()}, []any{release, model.Ref, complete || model.Ref.Name == "db"})
		}
	}
}

func TestCertificateExpiry(t *testing.T) {
	r := start(t, lone("certificate-lifetime: 72h"))
	north := r.pool.Controller("north")
	expiry := must(north.Login(t.Context())).CertificateExpiry
	r.equal(expiry.Sub(r.clock.Now()).Round(time.Hour), 72*time.Hour)
	r.equal(north.Probe(t.Context(), "192.0.2.10:17070", "").CertificateExpiry, expiry)

	r = start(t, lone("certificate-lifetime: -1h"))
	north = r.pool.Controller("north")
	r.fails(errOf(north.Login(t.Context())), state.Unreachable, "its certificate expired on ")
	dial := north.Probe(t.Context(), "192.0.2.10:17070", "")
	r.equal([]any{dial.Cause, dial.CertificateExpiry.Sub(r.clock.Now()).Round(time.Hour)}, []any{state.DialExpired, -time.Hour})
}

func TestOnlyTheUnitsThatTakePartAreDecoded(t *testing.T) {
	r := start(t, consumed)
	r.faults("FullStatus", sandbox.Respond(`{"model":{},"remote-applications":{},"offers":{},"relations":null,
		"applications":{"till":{"units":{"till/0":{}}},"other":{"units":{"other/0":"not a unit"}}}}`))
	reply := must(r.model("north:admin/shop").ReadStatus(t.Context()))
	only := func(name string) func(state.Status) []string {
		return func(state.Status) []string { return []string{name} }
	}
	r.equal(must(reply.Trimmed(only("till"))).Applications["till"].Units, []state.Unit{{Name: "till/0"}})
	r.fails(errOf(reply.Trimmed(only("other"))), state.Unrecognised, "unexpected shape")
}
