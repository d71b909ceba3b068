package clients_test

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"testing"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/state"
	"juju-xrel/internal/step"
)

var (
	releases = []string{"2.9", "3.1", "3.4", "3.6", "4.0", "4.1.0"}
	till     = state.RelationEnd{Application: "till", Endpoint: "db"}
	books    = state.RelationEnd{Application: "books", Endpoint: "db"}
)

const pair = `
controllers:
  north:
    version: "%s"
    users: {bob: login}
    models:
      ops/store:
        ingress-allow: [198.51.100.0/24]
        access: {bob: read, admin: read}
        applications: {ledger: {charm: vault, ports: [5432/tcp]}}
  south:
    version: "%s"
    models:
      shop:
        config: {egress-subnets: 198.51.100.0/25, juju-https-proxy: "http://u:hunter2@squid.test:3128"}
        blocks: {destroy: keep it}
        applications: {till: }
charms:
  vault: {provides: {db: {interface: postgresql_client, limit: 2, publishes: ledger.example.test}}}
`

func TestARelationFromOfferToRemoval(t *testing.T) {
	for i, offering := range releases {
		for _, consuming := range []string{offering, releases[(i+3)%len(releases)]} {
			t.Run(offering+" to "+consuming, func(t *testing.T) {
				relateAndRemove(start(t, fmt.Sprintf(pair, offering, consuming)))
			})
		}
	}
}

func relateAndRemove(r *rig) {
	ctx, north, shop := r.t.Context(), r.pool.Controller("north"), r.model("south:admin/shop")
	url, store := offerURL("north:ops/store.ledger"), r.uuid("north:ops/store")
	via := []netip.Prefix{netip.MustParsePrefix("198.51.100.8/29")}

	r.fails(errOf(north.ConsumeDetails(ctx, url, "")), state.NotFound)
	r.fails(north.Offer(ctx, step.OfferSpec{Model: store, Name: "ledger", Application: "none", Endpoints: []string{"db"}})[0], state.NotFound)
	r.ok(north.Offer(ctx, step.OfferSpec{Model: store, Name: "ledger", Application: "ledger", Endpoints: []string{"db"}})[0])
	grant := func(user string, access juju.OfferAccess) step.AccessChange {
		return step.AccessChange{Offer: url, Grant: juju.Grant{User: user, Access: access}}
	}
	granted := north.ChangeAccess(ctx, grant("bob", juju.OfferConsume), grant("nobody", juju.OfferRead), grant("bob", juju.OfferRead))
	r.ok(granted[0], granted[2])
	r.fails(granted[1], state.NotFound, "nobody")

	details := must(north.ConsumeDetails(ctx, url, "bob"))
	r.equal(details.Controller, state.ExternalController{UUID: juju.UUID(r.Contact("north").UUID), Addresses: []string{"192.0.2.10:17070"}, CACert: r.Contact("north").CACert})
	r.fails(errOf(r.pool.Controller("south").Record(ctx, store)), state.NotFound)
	consumed := shop.Consume(ctx, []step.ConsumeSpec{{URL: url, SAAS: "empty"}, {URL: url, SAAS: "till", Details: details}, {URL: url, SAAS: "books", Details: details}})
	r.fails(consumed[0], state.Unrecognised, "no ticket")
	r.fails(consumed[1], state.AlreadyExists)
	r.ok(consumed[2], shop.Relate(ctx, till, books, via))
	r.fails(shop.Relate(ctx, till, books, nil), state.AlreadyExists)
	r.equal(must(r.pool.Controller("south").Record(ctx, store)).Addresses, details.Controller.Addresses)

	status := must(shop.Status(ctx))
	relation := status.RelationsOf(books.Application, books.Endpoint)[0]
	r.equal([]any{status.SAAS["books"].URL, status.SAAS["books"].Fault, relation.Status}, []any{url, state.SAASSound, state.Joined})
	offer := must(north.Offers(ctx, url.Model))[0]
	r.equal([]any{offer.URL, offer.UUID, offer.Model, offer.Admin, offer.Application, offer.ListedAccess("bob")}, []any{url, details.Offer, store, true, "ledger", juju.OfferConsume})
	connection := lists.Filter(offer.Connections.Value, func(c state.Connection) bool {
		return c.Model == r.uuid("south:admin/shop") && c.Endpoint == "db"
	})[0]
	r.equal([]any{connection.User, connection.Status, connection.Ingress}, []any{"bob", state.Joined, via})
	r.equal(must(r.model("north:ops/store").Status(ctx)).Offers, map[string]int{"ledger": 1})
	received := must(shop.Received(ctx, "till/0"))
	r.shown = append(r.shown, fmt.Sprint(received))
	// Juju 4 shows an application its own data in place of the other end's.
	shownOwnData := must(r.pool.Controller("south").Login(ctx)).Version.AtLeast(4, 0)
	r.equal(slices.ContainsFunc(received, func(p state.Published) bool {
		return p.RelationID == relation.ID && p.Endpoint == "db" && p.Host == "ledger.example.test"
	}), !shownOwnData)

	r.fails(north.RemoveOffers(ctx, url)[0], state.InUse)
	r.ok(shop.RemoveRelation(ctx, relation.ID))
	r.ok(shop.RemoveSAAS(ctx, "books")[0])
	r.ok(north.RemoveOffers(ctx, url)[0])
	r.fails(north.RemoveOffers(ctx, url)[0], state.NotFound)
	r.fails(shop.RemoveRelation(ctx, relation.ID), state.NotFound)
	r.equal([]int{len(must(shop.Status(ctx)).SAAS), len(must(north.Offers(ctx, url.Model)))}, []int{0, 0})
	for _, stats := range r.Stats() {
		r.equal([]int{stats.Connections, stats.Logins}, []int{2, 2})
	}
	for _, call := range r.Calls() {
		if strings.Contains(string(call.Params), "force") {
			r.t.Errorf("%s mentions force", call)
		}
	}
}

func TestReads(t *testing.T) {
	for _, release := range releases {
		t.Run(release, func(t *testing.T) {
			r := start(t, fmt.Sprintf(pair, release, release))
			ctx, north, store, shop := t.Context(), r.pool.Controller("north"), r.model("north:ops/store"), r.model("south:admin/shop")

			login := must(north.Login(ctx))
			r.equal([]any{string(login.UUID), login.User, login.Superuser, login.JAAS, login.Addresses[0].String(), login.Version.String()[:3]},
				[]any{r.Contact("north").UUID, "admin", true, false, "192.0.2.10:17070", release[:3]})
			r.equal(must(north.Config(ctx)), state.ControllerConfig{Name: "north", APIPort: 17070})
			models := must(north.Models(ctx))
			r.equal([]any{len(models), models[0].IsController}, []any{2, true})
			r.equal(models[1], state.ModelSummary{Ref: ref("north:ops/store"), UUID: r.uuid("north:ops/store"), Cloud: "lxd", Region: models[1].Region, Provider: "lxd", Version: login.Version, Access: juju.ModelAdmin, Granted: models[1].Granted})
			r.equal(must(north.Members(ctx, models[1].UUID))["bob"], juju.ModelRead)
			r.equal([]state.User{must(north.User(ctx, "admin")), must(north.User(ctx, "bob"))}, []state.User{{Superuser: true}, {}})
			r.fails(errOf(north.User(ctx, "nobody")), state.NotFound)
			r.equal(must(north.Cloud(ctx, "lxd")).Type, "lxd")
			r.fails(errOf(north.Service(ctx)), state.NotSupported)

			ledger := must(store.Status(ctx)).Applications["ledger"]
			r.equal(ledger.Units[0].Ports, []string{"5432/tcp"})
			r.equal(must(store.Charm(ctx, ledger.Charm)).Endpoints, []state.Endpoint{
				{Name: "db", Role: state.Provider, Interface: "postgresql_client", Limit: 2},
				{Name: state.JujuInfo, Role: state.Provider, Interface: state.JujuInfo},
			})
			r.equal(lists.Strings(must(store.IngressAllow(ctx))), []string{"198.51.100.0/24"})
			r.ok(errOf(store.Config(ctx)))
			if release == "2.9" {
				r.fails(errOf(store.SecretBackend(ctx)), state.NotSupported)
				r.fails(errOf(north.SecretBackends(ctx)), state.NotSupported)
			} else {
				r.equal(must(store.SecretBackend(ctx)), "auto")
				r.equal(must(north.SecretBackends(ctx))[0], state.SecretBackend{Name: "internal", Type: "controller"})
			}
			r.equal(r.count("ModelGet"), 1)

			config := must(shop.Config(ctx))
			r.equal([]any{lists.Strings(config.EgressSubnets), config.JujuProxy.HTTPS}, []any{[]string{"198.51.100.0/25"}, "http://squid.test:3128"})
			r.equal(must(shop.Blocks(ctx)), []state.Block{{Kind: state.BlockDestroy, Message: "keep it"}})
		})
	}
}

const namesakes = `
controllers:
  north:
    version: "%s"
    client: {user: bob}
    models:
      ops/store:
        access: {bob: read}
        applications: {ledger-db: }
        offers:
          ledger: {application: ledger-db, endpoints: [database], grant: {bob: consume}}
      bob/store:
        applications: {ledger-db: }
        offers: {mine: "ledger-db:database"}
      ops/vault:
        applications: {ledger-db: }
        offers:
          open: {application: ledger-db, endpoints: [database], grant: {bob: read}}
          hidden: "ledger-db:metrics"
`

func TestAUserWithLittleAccess(t *testing.T) {
	for _, release := range []string{"2.9", "3.6", "4.0"} {
		t.Run(release, func(t *testing.T) {
			r := start(t, fmt.Sprintf(namesakes, release))
			ctx, north := t.Context(), r.pool.Controller("north")
			describe := func(offers []state.Offer, err error) (all []string) {
				for _, o := range must(offers, err) {
					all = append(all, fmt.Sprint(o.URL.Local(), " ", o.ListedAccess("bob"), " ", o.Admin, " ", o.Connections.Known(), " ", o.Connections.Denied()))
				}
				return all
			}
			const mine, ledger, open = "bob/store.mine admin true true false", "ops/store.ledger consume false false true", "ops/vault.open read false false true"
			r.equal(describe(north.Offers(ctx, ref("ops/store"))), []string{ledger})
			r.equal(describe(north.Offers(ctx, ref("ops/store"))), []string{ledger})
			r.equal(r.count("ListApplicationOffers"), 1)
			r.equal(describe(north.OffersOf(ctx, []juju.ModelRef{ref("ops/store"), ref("ops/gone"), ref("bob/store"), ref("ops/vault")})), []string{mine, ledger, open})
			r.equal(describe(north.FindOffers(ctx, ref("vault"))), []string{open})
			r.fails(errOf(north.Offers(ctx, ref("ops/gone"))), state.NotFound)

			r.ok(errOf(north.ConsumeDetails(ctx, offerURL("ops/store.ledger"), "bob")))
			r.fails(errOf(north.ConsumeDetails(ctx, offerURL("ops/store.ledger"), "admin")), state.PermissionDenied)
			r.fails(errOf(north.ConsumeDetails(ctx, offerURL("ops/vault.open"), "")), state.PermissionDenied)
			r.fails(errOf(north.Members(ctx, r.uuid("north:ops/store"))), state.PermissionDenied)
			r.equal(must(north.Members(ctx, r.uuid("north:bob/store")))["bob"], juju.ModelAdmin)
			r.fails(errOf(north.Cloud(ctx, "lxd")), state.PermissionDenied)
			r.fails(errOf(north.User(ctx, "admin")), state.PermissionDenied)
			r.fails(errOf(r.model("north:ops/vault").Status(ctx)), state.PermissionDenied)
			r.fails(r.model("north:ops/store").RemoveSAAS(ctx, "any")[0], state.PermissionDenied)
			r.equal(len(must(north.Models(ctx))), 2)
		})
	}
}

func TestOfferingAgain(t *testing.T) {
	for release, updates := range map[string]bool{"3.6": true, "4.0": false} {
		r := start(t, fmt.Sprintf(namesakes, release))
		spec := step.OfferSpec{Model: r.uuid("north:bob/store"), Name: "mine", Application: "ledger-db", Endpoints: []string{"database", "metrics"}}
		if err := r.pool.Controller("north").Offer(t.Context(), spec)[0]; updates {
			r.ok(err)
		} else {
			r.fails(err, state.NotUpdatable)
		}
	}
}

func TestEachOfferOfACallHasItsOwnOutcome(t *testing.T) {
	r := start(t, fmt.Sprintf(namesakes, "3.6"))
	good := step.OfferSpec{Model: r.uuid("north:bob/store"), Name: "good", Application: "ledger-db", Endpoints: []string{"database"}}
	bad := step.OfferSpec{Model: good.Model, Name: "bad", Application: "none", Endpoints: good.Endpoints}
	errs := r.pool.Controller("north").Offer(t.Context(), bad, good)
	r.fails(errs[0], state.NotFound, "offer bad")
	r.ok(errs[1])
}

// An update sends the description back, so any change to it would be stored.
func TestADescriptionIsReadAsItWasWritten(t *testing.T) {
	r := start(t, fmt.Sprintf(namesakes, "3.6"))
	north, store := r.pool.Controller("north"), juju.ModelRef{Owner: "bob", Name: "store"}
	spec := step.OfferSpec{Model: r.uuid("north:bob/store"), Name: "mine", Application: "ledger-db", Endpoints: []string{"database"}, Description: "Two\nlines.\n"}
	r.ok(north.Offer(t.Context(), spec)[0])
	offers, err := north.Offers(t.Context(), store)
	r.ok(err)
	r.equal(state.FindOffer(offers, "mine").Description, spec.Description)
}

func TestACharmIsReadOnceAController(t *testing.T) {
	r := start(t, `controllers: {north: {models: {a: {applications: {till: }}, b: {applications: {till: }}, c: {}}}}`)
	url := must(r.model("north:admin/a").Status(t.Context())).Applications["till"].Charm
	r.fails(errOf(r.model("north:admin/c").Charm(t.Context(), url)), state.NotFound)
	r.ResetCalls()
	r.equal(must(r.model("north:admin/a").Charm(t.Context(), url)), must(r.model("north:admin/b").Charm(t.Context(), url)))
	r.equal(r.count("CharmInfo"), 1)
}

func TestIngressOfAnOldKubernetesModel(t *testing.T) {
	r := start(t, `controllers: {north: {version: "2.9", models: {db: {cloud: k8s}}}}`)
	r.equal(len(must(r.model("north:admin/db").IngressAllow(t.Context()))), 0)
}

func TestProbeFrom(t *testing.T) {
	const scenario = `
controllers:
  north:
    addresses: [192.0.2.1, {value: 192.0.2.2, peers: refused}, {value: 192.0.2.3, peers: silent}, {value: ctl.example.test, peers: unresolved}]
  south: {%s}
`
	want := map[string]state.DialStage{"192.0.2.1:17070": state.DialOK, "192.0.2.2:17070": state.DialRefused, "192.0.2.3:17070": state.DialSilent, "ctl.example.test:17070": state.DialNoName}
	for south, unknown := range map[string]state.FaultKind{
		`version: "2.9"`:                  0,
		`version: "4.0"`:                  0,
		`cloud: microk8s`:                 0,
		`cloud: microk8s, version: "2.9"`: state.NotSupported,
		`quirks: [no-timeout-command]`:    state.NotSupported,
		`models: {controller: {access: {bob: write}}}, client: {user: bob}`: state.PermissionDenied,
	} {
		t.Run(south, func(t *testing.T) {
			r := start(t, fmt.Sprintf(scenario, south))
			const odd = "$(id).example.test:17070"
			addresses := []string{odd}
			for address := range want {
				addresses = append(addresses, address)
			}
			facts := r.model("south:admin/controller").ProbeFrom(t.Context(), addresses)
			r.fails(facts[odd].Err(), state.Unrecognised, "not a plain host:port")
			for address, stage := range want {
				if unknown != 0 {
					r.fails(facts[address].Err(), unknown)
				} else {
					r.ok(facts[address].Err())
					r.equal(facts[address].Value.Stage, stage)
				}
			}
		})
	}
}
