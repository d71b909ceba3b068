package sandbox_test

import "testing"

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
