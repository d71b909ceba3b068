package sandbox_test

import (
	"cmp"
	"testing"
	"time"
)

// In each case offer, consume and relate are all accepted.
func TestAcceptedAndThenFailing(t *testing.T) {
	const healthy = "till:db db:database joined\n"
	for _, c := range []struct {
		name string
		// Each of these is spliced into the scenario's mapping of that name.
		north, store, ledger, south, shop, till string
		via                                     []string
		want                                    string
	}{
		{name: "two machine controllers", want: healthy},
		{name: "one good address", north: "addresses: [{value: 192.0.2.1, peers: silent}, north, 192.0.2.2]", want: healthy},
		{name: "one cluster", north: "cloud: k8s", south: "cloud: k8s", want: healthy},
		{name: "cluster-only consumer", south: "cloud: microk8s", want: healthy},
		{name: "balancer", north: "cloud: eks", ledger: "publishes: 203.0.113.1", want: healthy},
		{name: "two clusters", north: "cloud: k8s", south: "cloud: k8s, cluster: b", want: `cannot resolve "controller-service.controller-north.svc`},
		{name: "cluster-only", north: "cloud: microk8s, cluster-ip: {laptop: answers}", want: "error cannot connect to external controller"},
		{name: "public name left out", north: "cloud: k8s, public-dns-address: n.example.test", want: "cannot resolve"},
		{name: "public name put first", north: "cloud: k8s, public-dns-address: n.example.test, quirks: [advertises-public-dns]", want: "connection south"},
		{name: "unqualified", north: "addresses: [north]", want: `cannot resolve "north"`},
		{name: "unqualified and near", north: "addresses: [{value: north, near: [south]}]", want: healthy},
		{name: "refused", north: "addresses: [{peers: refused}]", want: "connection refused"},
		{name: "loopback backend", north: "cloud: microk8s, cluster-ip: {peers: answers}", want: "dial tcp 127.0.0.1:16443: connect: connection refused"},
		{name: "internal backend", north: "cloud: microk8s, cluster-ip: {peers: answers}", store: "secret-backend: internal", want: "joined traffic=dial tcp 10.1."},
		{name: "vault", north: "secret-backends: {safe: {endpoint: 'https://v.example.test', unreachable: true}}", store: "secret-backend: safe", want: "i/o timeout"},
		{name: "short name", north: "cloud: k8s", south: "cloud: k8s", ledger: "publishes: short-name", want: "traffic=lookup ledger-db-0.ledger-db-endpoints"},
		{name: "lost secret grants", north: "version: 3.6.18", want: "SecretNotFoundError"},
		{name: "skew", south: "version: 4.0.3", want: "db:database joining fault="},
		{name: "nat", shop: "nat: 203.0.113.7", want: "traffic=traffic comes from 203.0.113.7"},
		{name: "nat with via", shop: "nat: 203.0.113.7", via: []string{"203.0.113.0/24"}, want: "via=203.0.113.0/24\n"},
		{name: "allow-list", store: "ingress-allow: [198.51.100.0/24]", shop: "config: {egress-subnets: 203.0.113.7/32}", want: "error fault=subnet 203.0.113.7/32 not in firewall whitelist"},
		{name: "closed port", north: "cloud: aws", ledger: "ports: []", want: "traffic=ledger-db has no open port"},
		{name: "failing hook", till: "fail-hook: db-relation-changed", want: `joined fault=till: hook failed: "db-relation-changed"`},
		{name: "failing offered hook", ledger: "fail-hook: database-relation-joined", want: `error hook failed: "database-relation-joined"`},
		{name: "no units", till: "units: 0", want: "db:database joining"},
		{name: "lasting joining", till: "new-relations: joining", want: "db:database joining\n"},
		{name: "one-sided", till: "new-relations: one-sided", want: "!connection south"},
		{name: "lost", till: "new-relations: lost", want: "!relation"},
		{name: "stale saas", shop: "saas: {db: {offer: 'north:store.ledger-db', state: stale}}", want: "joined fault=the SAAS is tied to an offer"},
		{name: "migrated", store: "migrated-from: east", south: "records: {east: {models: ['north:store']}}", want: "expected 1 controller with model UUID, got 2"},
	} {
		t.Run(c.name, func(t *testing.T) {
			or := func(text string) string { return cmp.Or(text, "<<: {}") }
			r := start(t, `
controllers:
  east:
  north: {%s, models: {store: {%s, applications: {ledger-db: {%s}}}}}
  south: {%s, models: {shop: {%s, applications: {till: {%s}}}}}`, or(c.north), or(c.store), c.ledger, or(c.south), or(c.shop), c.till)
			north, shop := r.login("north"), r.login("south:shop")
			r.offer(north, "db", "ledger-db", "database").ok()
			shop.consume(north.details("store.db"), "").ok()
			shop.relate("till", "db", c.via...).ok()
			r.has(c.want)
		})
	}
}

func TestRepairsAreNoticedAfterTheRetryDelay(t *testing.T) {
	r := start(t, `
delays: {retry: 15s}
controllers:
  north:
    cloud: microk8s
    service-type: loadbalancer
    secret-backends: {safe: {endpoint: "https://vault.example.test"}}
    models: {store: {applications: {ledger-db: }, offers: {db: "ledger-db:database"}}}
  south:
    models:
      controller: {config: {juju-https-proxy: "http://proxy.example.test:3128"}}
      shop: {applications: {till: }, saas: {db: "north:store.db"}, relations: [till db]}`)
	for _, step := range []struct{ fault, model, key, value string }{
		{"unable to connect to API: Forbidden", "south:controller", "juju-no-proxy", "198.51.100.0/24"},
		{"127.0.0.1:16443", "north:store", "secret-backend", "safe"},
	} {
		r.login(step.model).call("ModelConfig.ModelSet", object{"config": object{step.key: step.value}}).ok()
		r.has(step.fault)
		r.wait(15 * time.Second)
		r.has("!" + step.fault)
	}
	r.has("db:database joined", "!fault")
}

func TestSecretOnTheConsumingSide(t *testing.T) {
	const scenario = `
controllers:
  north: {version: %[1]q, models: {store: {applications: {till: }, offers: {till: "till:db"}}}}
  south:
    version: %[1]q
    models: {shop: {applications: {ledger-db: }, saas: {till: "north:store.till"}, relations: [ledger-db till]}}`
	start(t, scenario, "3.6").has("sharing consumer secrets across a cross model relation not supported")
	start(t, scenario, "4.0").has("!fault")
}

func TestCollateralOfRemovingAnOffer(t *testing.T) {
	r := start(t, `
charms: {relay: {provides: {out: http}, requires: {in: postgresql_client}}}
controllers:
  north:
    quirks: [force-breaks-siblings, offer-removal-drops-secrets]
    models:
      store:
        applications: {db: relay}
        offers: {db: {endpoints: [out], connections: [{}]}, spare: "db:out"}
        saas: {ledger: "south:shop.ledger"}
        relations: [db ledger]
  south:
    models:
      shop:
        applications: {frontend: , ledger-db: }
        offers: {ledger: "ledger-db:database"}
        saas: {spare: "north:store.spare"}
        relations: [frontend spare]`)
	r.has("!fault", "frontend:backend spare:out")
	r.login("north").removeOffer(true).ok()
	r.has("!frontend:backend spare:out", "fault=SecretNotFoundError")
}

func TestLeftovers(t *testing.T) {
	r := start(t, `
controllers:
  north: {models: {store: {applications: {ledger-db: }, offers: {db: {application: ledger-db, endpoints: [database], lingers: true}}}}}
  gone: {down: true, models: {store: {applications: {backend: }, offers: {web: "backend:website"}}}}
  south:
    models:
      shop:
        applications: {till: , kiosk: till, frontend: }
        saas: {db: "north:store.db", web: {offer: "gone:store.web", state: unremovable}, held: {offer: "gone:store.web", state: held}}
        relations: [till db, {between: kiosk db, state: suspended}, {between: frontend held, state: dying}]`)
	r.has("kiosk:db db:database suspended", "admin suspended", "saas held gone:admin/store.web website admin active", "connection refused")
	shop := r.login("south:shop")
	shop.removeSAAS("web").fails(`refcount "controller#`)
	shop.removeSAAS("db").ok()
	r.has("!saas db", "!kiosk")
	r.login("north:store").status().at("offers.db").has(`"active-connected-count":1`, `"total-connected-count":2`)
	r.has("connection south:admin/shop database admin joined", "!broken")
	shop.unrelate("frontend", "held", false).ok()
	r.has("held:website joined dying")
	shop.unrelate("frontend", "held", true).ok()
	r.has("!held:website")
}

func TestProbeSeesTheSimulatedNetwork(t *testing.T) {
	r := start(t, `
delays: {action: 1s}
controllers:
  north: {addresses: [192.0.2.1, {value: 192.0.2.2, peers: silent}, {value: "2001:db8::1", peers: refused}, north]}
  south:
  bare: {quirks: [no-timeout-command]}`)
	run := func(controller, script string) reply {
		c := r.login(controller + ":controller")
		tag := c.call("Action.Run", object{"commands": script, "machines": list("0")}).ok().at("actions.0.action.tag").value.(string)
		c.call("Action.Actions", entities(tag)).has("running")
		r.wait(time.Second)
		return c.call("Action.Actions", entities(tag))
	}
	const probe = `for h in 192.0.2.1 192.0.2.2 2001:db8::1 north; do timeout 3 bash -c 'exec 3<>"/dev/tcp/$1/$2"' _ $h 17070; printf "$? "; done`
	run("south", probe).has(`"0 124 1 1 "`, "Connection refused", "north: Name or service not known")
	run("bare", probe).has(`"127 127 127 127 "`)
	mention := object{"commands": "echo juju-run", "machines": list("0")}
	r.login("south:controller").call("Action.Run", mention).fails("[not supported]")
	run("south", "hostname").has(`"return-code":127`)
	run("south", "/bin/true").has(`"failed"`, "names a path")
}
