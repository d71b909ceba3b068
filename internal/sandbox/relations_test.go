package sandbox_test

import (
	"testing"
)

func TestWhichListingsShowConnections(t *testing.T) {
	for _, c := range []struct{ version, listed, shown string }{
		{"3.6", "connections", "connections"},
		{"4.0.5", "!connections", "!connections"},
		{"4.0.6", "connections", "!connections"},
		{"4.0.12", "connections", "connections"},
	} {
		north := start(t, related, c.version).login("north")
		north.listOffers("db").ok().has(c.listed)
		north.call("ApplicationOffers.ApplicationOffers", object{"offer-urls": list("store.db")}).ok().has(c.shown)
	}
}

func TestSuspendedRelationsHoldASlotFromJuju4(t *testing.T) {
	for version, failure := range map[string]string{"3.6": "", "4.0": "maximum relation limit of 1"} {
		start(t, `
controllers:
  north: {models: {store: {applications: {ledger-db: }, offers: {db: "ledger-db:database", ro: "ledger-db:database"}}}}
  south:
    version: %q
    models:
      shop:
        applications: {sysbench: }
        saas: {db: "north:store.db", ro: "north:store.ro"}
        relations: [{between: sysbench db, state: suspended}]`, version).login("south:shop").relate("sysbench", "ro").fails(failure)
	}
}

func TestWhichReleasesOfferAContainerScope(t *testing.T) {
	const refused = "can only offer endpoints with global scope"
	for version, failure := range map[string]string{"2.9": "", "3.3.3": "", "3.3.4": refused, "4.0.7": "", "4.0.8": refused} {
		r := start(t, related, version)
		r.offer(r.login("north"), "xx", "grafana-agent", "juju-info").fails(failure)
	}
}

func TestWhoseBagsUnitsInfoGives(t *testing.T) {
	for version, want := range map[string][]string{
		"3.6":    {`"cross-model":true`, `"endpoints":`, `"db/0"`},
		"4.0.11": {`"cross-model":false`, `!"endpoints":`, `"till/0"`, `!"db/0"`},
		"4.0.12": {`"cross-model":false`, `!"endpoints":`, `"db/0"`},
	} {
		r := start(t, related, version)
		r.login("south:shop").call("Application.UnitsInfo", entities("unit-till-0")).ok().has(want...)
	}
	start(t, related, "4.0").login("north:store").call("Application.UnitsInfo", entities("unit-ledger-db-0")).has(":5432")
}

const narrowAllowList = `
controllers:
  north:
    version: %q
    models: {store: {ingress-allow: [198.51.100.0/24], applications: {ledger-db: }, offers: {db: "ledger-db:database"}}}
  south:
    models:
      shop: {config: {egress-subnets: %s}, applications: {till: }, saas: {db: "north:store.db"}, relations: [till db]}`

func TestAWiderAllowListMendsNoRelation(t *testing.T) {
	r := start(t, narrowAllowList, "3.6", "203.0.113.7/32")
	r.login("north:store").call("ModelConfig.ModelSet", object{"config": object{"saas-ingress-allow": "0.0.0.0/0"}}).ok()
	r.has("db:database error", "not in firewall whitelist")
	shop := r.login("south:shop")
	shop.unrelate("till", "db", false).ok()
	shop.relate("till", "db").ok()
	r.has("db:database joined\n")
}

func TestARelationFollowsEgressSubnets(t *testing.T) {
	for version, want := range map[string]string{"3.6": "=198.51.100.2/32\n", "4.0": "=198.51.100.1/32,198.51.100.2/32\n"} {
		r := start(t, narrowAllowList, version, "198.51.100.1/32")
		r.login("south:shop").call("ModelConfig.ModelSet", object{"config": object{"egress-subnets": "198.51.100.2/32"}}).ok()
		r.has(want)
	}
}

func (c *client) suspend(id any, suspended bool) reply {
	c.t.Helper()
	arg := object{"relation-id": id, "suspended": suspended, "message": "why"}
	return c.call("Application.SetRelationsSuspended", object{"args": list(arg)})
}

func TestSuspendingRunsTheBrokenHook(t *testing.T) {
	for _, version := range []string{"2.9", "3.6", "4.0"} {
		r := start(t, related, version)
		id, store := r.login("north").listOffers("db").ok().at("results.0.connections.0.relation-id").value, r.login("north:store")
		r.FailHook("south:shop.till", "db-relation-broken")
		store.suspend(id, true).ok()
		store.suspend(id, true).ok()
		r.has("bob suspended", "db:database suspending", `hook failed: "db-relation-broken"`)
		r.MendHook("south:shop.till")
		r.has("db:database suspended fault=why")
		store.suspend(id, false).ok()
		r.has("bob joined", "db:database joined\n")
	}
}

func TestWhatMayBeSuspended(t *testing.T) {
	for version, want := range map[string][2]string{
		"3.6": {"not associated with an offer", "not associated with an offer"},
		"4.0": {"must be a remote relation", ""},
	} {
		r := start(t, related, version)
		r.login("north:store").suspend(0, true).fails(want[0])
		r.login("south:shop").suspend(0, true).fails(want[1])
		r.login("south:shop").suspend(9, true).fails("[not found]")
	}
}
