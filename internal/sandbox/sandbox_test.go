package sandbox_test

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net/http"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"juju-xrel/internal/sandbox"
)

func TestBadScenarios(t *testing.T) {
	inModel := func(text string) string { return "controllers: {c: {models: {m: {" + text + "}}}}" }
	for text, want := range map[string]string{
		"":                                                        "it is empty",
		"controllers: {}":                                         "no controllers",
		"controllers: {c: {clod: lxd}}":                           `unknown key "clod"`,
		"controllers: {c: {cloud: mars}}":                         `no cloud "mars"`,
		"controllers: {c: {version: three}}":                      `version "three"`,
		"controllers: {c: {quirks: [odd]}}":                       `quirk "odd"`,
		"controllers: {c: {cannot-reach: [d]}}":                   `no controller "d"`,
		"controllers: {c: {client: {tunnel: works}}}":             "only a Kubernetes controller",
		"{current: 'c:m', controllers: {c: }}":                    `no "c:m"`,
		"controllers: {c: {client: {name: d}}, d: }":              "two controllers called d",
		inModel("applications: {aa: }"):                           `no charm "aa"`,
		inModel("applications: {till: {address: x}}"):             "not an IP address",
		inModel("applications: {till: {unit-states: {1: {}}}}"):   "no unit till/1",
		inModel("applications: {till: {relation-data: {x: {}}}}"): `no "x" relation`,
		inModel("hangs: [Client.Status]"):                         `no call "Client.Status"`,
		inModel("saas: {db: 'c:m.db'}"):                           `no offer "c:m.db"`,
		inModel("secret-backend: safe"):                           `"safe" not found`,
		inModel("applications: {till: }, relations: [till db]"):   `application "db" not found`,
		inModel("applications: {till: }, offers: {o: 'till:x'}"):  `no "x" relation`,
	} {
		if _, err := sandbox.ParseScenario([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestManualsScenarioRunsAndRepeats(t *testing.T) {
	manual, err := os.ReadFile("../../docs/reference/sandbox.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, scenario := range []string{regexp.MustCompile("(?s)```yaml(.*?)```").FindStringSubmatch(string(manual))[1], fmt.Sprintf(related, "3.6")} {
		first, second := start(t, "%s", scenario), start(t, "%s", scenario)
		if !reflect.DeepEqual(first.State(), second.State()) {
			t.Errorf("two runs differ:\n%v\n%v", first.State(), second.State())
		}
	}
}

func TestStoreVariants(t *testing.T) {
	r := start(t, `
current: south:shop
controllers:
  north: {cloud: k8s, client: {name: prod, aliases: [again], registered: true, agent-version: 3.1.0}}
  south:
    addresses: [{value: "2001:db8::1", node: 1}, 10.0.0.1, {value: 10.0.0.2, advertise: agents}]
    client: {stale-models: [old], missing-models: [new]}
    models: {shop: , old: , new: }
  east: {client: {login: none, direct: true}}
  west: {client: {absent: true}}`)
	controllers := r.stored("controllers.yaml")
	controllers.has(`"current-controller":"south"`, "!west")
	controllers.at("controllers.again").has(r.Contact("north").UUID, `"cloud":""`, "3.1.0", "controller-north", `"remote-port":"17070"`)
	controllers.at("controllers.south.api-endpoints").has(`["10.0.0.1:17070","[2001:db8::1]:17070"]`)
	controllers.at("controllers.east.api-endpoints").has(r.Contact("east").Addr)
	r.stored("bootstrap-config.yaml").has("south", "!prod")
	r.stored("accounts.yaml").has(r.Contact("north").Password, "!east")
	r.stored("models.yaml").at("controllers.south").has(`"current-model":"admin/shop"`, "admin/old", "!"+r.ModelUUID("south:old"), "!admin/new")

	tunnel := controllers.at("controllers.prod.proxy-config.config").value.(object)
	config := &tls.Config{RootCAs: x509.NewCertPool()}
	config.RootCAs.AppendCertsFromPEM([]byte(tunnel["ca-cert"].(string)))
	req, err := http.NewRequestWithContext(t.Context(), http.MethodGet, tunnel["api-host"].(string)+"/api/v1/namespaces/controller-north/services/controller-service", nil)
	if err != nil {
		t.Fatal(err)
	}
	token := tunnel["service-account-token"].(string)
	req.Header.Set("Authorization", "Bearer "+token)
	resp, err := (&http.Transport{DialContext: r.Dial, TLSClientConfig: config, DisableKeepAlives: true}).RoundTrip(req)
	if err != nil {
		t.Fatal(err)
	}
	if resp.Body.Close(); resp.StatusCode != http.StatusOK || !slices.Contains(r.Secrets(), token) {
		t.Errorf("got %s, or the token is not among the secrets", resp.Status)
	}
}

func TestLaptopsView(t *testing.T) {
	r := start(t, `controllers: {north: {addresses: [n.example.test, {value: 192.0.2.2, laptop: refused}, {value: x.example.test, laptop: unresolved}]}}`)
	dial := func(address string) string {
		conn, err := r.Dial(context.Background(), "tcp", address+":17070")
		if err != nil {
			return err.Error()
		}
		conn.Close()
		return "answers"
	}
	contains(t, dial("n.example.test"), "answers")
	contains(t, dial("192.0.2.2"), "refused")
	contains(t, dial("x.example.test"), "no such host")
	c := r.login("north")
	r.SetDown("north", true)
	contains(t, dial("n.example.test"), "refused")
	c.receive().fails("dropped")
	r.SetDown("north", false)
	c = r.login("north")
	r.DropConnections("north")
	c.receive().fails("dropped")
	contains(t, dial("n.example.test"), "answers")
}

func TestFaults(t *testing.T) {
	for _, c := range []struct {
		fault          sandbox.Fault
		failure, state string
	}{
		{sandbox.Fault{}, "", "offer new"},
		{sandbox.CallError("forbidden", "no"), "call [forbidden] no", "!offer new"},
		{sandbox.ItemError("", "no"), "item [] no", "!offer new"},
		{sandbox.TryAgain(), "call [try again]", "!offer new"},
		{sandbox.DropBefore(), "dropped", "!offer new"},
		{sandbox.DropAfter(), "dropped", "offer new"},
	} {
		r := start(t, related, "3.6")
		north := r.login("north")
		r.ResetCalls()
		r.Intercept(func(sandbox.Call) sandbox.Fault { return c.fault })
		r.offer(north, "new", "ledger-db", "metrics").fails(c.failure)
		r.has(c.state)
		if calls := r.Calls(); len(calls) != 1 || !calls[0].Changing || calls[0].User != "admin" || calls[0].String() != "north ApplicationOffers.Offer" {
			t.Errorf("got %v", calls)
		}
	}
}

func TestOneCallDoesNotHoldUpAnother(t *testing.T) {
	r := start(t, related, "3.6")
	shop := r.login("south:shop")
	shop.call("Client.WatchAll", nil).ok()
	shop.call("AllWatcher.Next", nil).ok().has(`"remoteApplication","change"`)
	shop.send("AllWatcher.Next", nil)
	shop.call("Block.List", nil).ok().has("results")
	r.login("south:shop").relate("kiosk", "db").ok()
	shop.receive().ok().has(`"relation","change"`, "kiosk:db", "!remoteApplication")
}

func fleet(models int) *sandbox.Scenario {
	store := &sandbox.Model{Applications: map[string]*sandbox.Application{"ledger-db": nil}, Offers: map[string]*sandbox.Offer{}}
	shop := &sandbox.Model{Applications: map[string]*sandbox.Application{"till": nil}, SAAS: map[string]*sandbox.SAAS{}}
	for _, name := range []string{"a", "b", "c", "d"} {
		store.Offers[name] = &sandbox.Offer{Application: "ledger-db", Endpoints: []string{"database"}}
		shop.SAAS[name] = &sandbox.SAAS{Offer: "north:store." + name}
		shop.Relations = append(shop.Relations, sandbox.Relation{Between: "till " + name})
	}
	south := &sandbox.Controller{Models: map[string]*sandbox.Model{}}
	for i := range models {
		south.Models[fmt.Sprint("shop-", i)] = shop
	}
	return &sandbox.Scenario{Controllers: map[string]*sandbox.Controller{"north": {Models: map[string]*sandbox.Model{"store": store}}, "south": south}}
}

func TestFleet(t *testing.T) {
	sb, err := sandbox.Start(fleet(500), sandbox.Options{})
	if err != nil {
		t.Fatal(err)
	}
	state := sb.State().String()
	if n := strings.Count(state, " connection "); n != 2000 || strings.Contains(state, "fault") {
		t.Errorf("got %d connections, or a fault", n)
	}
	sb.Close()
	if _, err := os.Stat(sb.StoreDir()); !os.IsNotExist(err) {
		t.Errorf("the store is still there: %v", err)
	}
}

func BenchmarkStart(b *testing.B) {
	for _, models := range []int{1, 500} {
		b.Run(fmt.Sprint(models, " models"), func(b *testing.B) {
			for b.Loop() {
				sb, err := sandbox.Start(fleet(models), sandbox.Options{})
				if err != nil {
					b.Fatal(err)
				}
				sb.Close()
			}
		})
	}
}
