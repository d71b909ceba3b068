package sandbox_test

import (
	"testing"
	"time"
)

var releases = []string{"2.9", "3.1", "3.4", "3.6", "4.0", "4.1.0"}

func TestLifeOfARelationBetweenEveryPairOfReleases(t *testing.T) {
	for _, offering := range releases {
		for _, consuming := range releases {
			t.Run(offering+" to "+consuming, func(t *testing.T) {
				r := start(t, `
delays: {saas: 1s, join: 1s, register: 2s, hook: 1s, remove: 1s}
controllers:
  north: {version: %q, users: {bob: {password: pw}}, models: {store: {applications: {ledger-db: }}}}
  south: {version: %q, models: {shop: {applications: {till: }}}}`, offering, consuming)
				north, shop := r.login("north"), r.login("south:shop")
				r.offer(north, "db", "ledger-db", "database").ok()
				north.access("grant", "bob", "consume").ok()
				shop.consume(r.login("north", "bob").details("admin/store.db"), "").ok()
				shop.status().at("remote-applications.db.status.status").has("unknown")
				r.wait(time.Second)
				shop.status().at("remote-applications.db.status.status").has("active")

				shop.relate("till", "db", "198.51.100.0/24").ok().at("endpoints.db.name").has("database")
				shop.status().at("relations.0").has(`"key":"till:db db:database"`, "joining")
				r.wait(time.Second)
				shop.status().at("relations.0").has("joined")
				north.listOffers("db").ok().has("!connections")
				r.wait(time.Second)
				shop.status().at("applications.till.units").has("executing", "running db-relation-joined hook for db/0")
				r.wait(2 * time.Second)
				shop.status().has("!executing", "!hook failed")
				north.listOffers("db").ok().at("results.0.connections.0").has(r.ModelUUID("south:shop"), `"username":"bob"`, "joined", "198.51.100.0/24")
				store := r.login("north:store").status()
				store.at("offers.db").has(`"active-connected-count":1`)
				store.has(`"relations":null`)
				r.has("!fault", "!traffic")

				shop.unrelate("till", "db", false).ok()
				shop.relate("till", "db").fails("[already exists]")
				r.wait(time.Second)
				north.removeOffer(false).fails("item [] cannot delete")
				shop.removeSAAS("db").ok()
				r.wait(time.Second)
				north.removeOffer(false).ok()
				r.has("!offer", "!saas", "!relation")
				if kept := r.State().Records["south"] != nil; kept != (consuming >= "4") {
					t.Errorf("the record outlives the last SAAS: %t", kept)
				}
			})
		}
	}
}

// The rig fails any test whose frames do not fit the release's schema.
func TestEveryCallFitsItsSchema(t *testing.T) {
	for _, version := range releases {
		for _, cloud := range []string{"lxd", "microk8s"} {
			t.Run(version+" on "+cloud, func(t *testing.T) {
				r := start(t, `
controllers:
  north:
    version: %q
    cloud: %s
    secret-backends: {safe: {endpoint: "https://vault.example.test:8200"}}
    models:
      moving: {migrating: true}
      store:
        blocks: {destroy: keep}
        applications: {postgresql: , grafana-agent: , sysbench: {fail-hook: postgresql-relation-changed}}
        offers: {db: {application: postgresql, endpoints: [database], connections: [{subnets: [10.0.0.0/8]}]}}
        saas: {web: north:shop.web}
        relations: [postgresql grafana-agent, sysbench postgresql]
      shop: {applications: {backend: }, offers: {web: "backend:website"}}`, version, cloud)
				north, store := r.login("north"), r.login("north:store")
				modelTag := "model-" + r.ModelUUID("north:store")
				status := store.status()
				status.at("applications.postgresql.units.postgresql/0.subordinates").has("grafana-agent/0")
				status.at("applications.sysbench.units").has(`hook failed: \"postgresql-relation-changed\"`, `"relation-id":`)
				status.at("relations.0.key").has(`"postgresql:database-peers"`)

				type call struct {
					on     *client
					name   string
					params object
					want   string
				}
				calls := []call{
					{north, "Pinger.Ping", nil, "{}"},
					{north, "ApplicationOffers.FindApplicationOffers", object{"Filters": list(object{})}, "admin/shop.web"},
					{north, "ApplicationOffers.ApplicationOffers", object{"offer-urls": list("store.db")}, "postgresql_client"},
					{north, "ModelManager.ListModels", object{"tag": "user-admin"}, `"store"`},
					{north, "ModelManager.ListModelSummaries", object{"user-tag": "user-admin", "all": true}, `"migration"`},
					{north, "ModelManager.ModelInfo", entities(modelTag), "cloud-" + cloud},
					{north, "Controller.AllModels", nil, `"controller"`},
					{north, "Controller.ControllerVersion", nil, version},
					{north, "Controller.ConfigSet", object{"config": object{"public-dns-address": "n.example.test:443"}}, "{}"},
					{north, "Controller.ControllerConfig", nil, "n.example.test:443"},
					{north, "Controller.ControllerAPIInfoForModels", entities(modelTag), ":17070"},
					{north, "UserManager.AddUser", object{"users": list(object{"username": "bob"})}, "secret-key"},
					{north, "Controller.ModifyControllerAccess", object{"changes": list(object{"user-tag": "user-bob", "action": "grant", "access": "superuser"})}, "[{}]"},
					{north, "ModelManager.ModifyModelAccess", object{"changes": list(object{"user-tag": "user-bob", "action": "grant", "access": "read", "model-tag": modelTag})}, "[{}]"},
					{north, "Controller.GetControllerAccess", entities("user-bob"), "superuser"},
					{north, "UserManager.UserInfo", entities("user-bob"), "superuser"},
					{north, "Cloud.Cloud", entities("cloud-" + cloud), "localhost"},
					{store, "Charms.CharmInfo", object{"url": status.at("applications.sysbench.charm").value}, `"limit":1`},
					{store, "Application.ApplicationsInfo", entities("application-grafana-agent"), `"principal":false`},
					{store, "Application.GetCharmURLOrigin", object{"application": "sysbench"}, "sysbench-"},
					{store, "Application.UnitsInfo", entities("unit-sysbench-0"), "ingress-address"},
					{store, "Application.UnitsInfo", entities("application-postgresql"), "related-endpoint"},
					{store, "Application.SetRelationsSuspended", object{"args": list(object{"relation-id": 1, "suspended": true})}, "[{}]"},
					{store, "ModelConfig.ModelSet", object{"config": object{"egress-subnets": "192.0.2.0/24"}}, "{}"},
					{store, "ModelConfig.ModelGet", nil, "192.0.2.0/24"},
					{store, "ModelConfig.ModelUnset", object{"keys": list("egress-subnets")}, "{}"},
					{store, "Block.SwitchBlockOn", object{"type": "BlockRemove"}, "{}"},
					{store, "Block.SwitchBlockOff", object{"type": "BlockDestroy"}, "{}"},
					{store, "Block.List", nil, "BlockRemove"},
					{store, "Action.Run", object{"commands": "echo $((6*7))", "units": list("sysbench/leader")}, "action-2"},
					{store, "Action.Actions", entities("action-2"), "42"},
				}
				if version != "2.9" {
					calls = append(calls, call{north, "SecretBackends.ListSecretBackends", nil, "vault.example.test"})
				}
				if version >= "4" {
					calls = append(calls, call{store, "ModelConfig.SetModelSecretBackend", object{"secret-backend-name": "safe"}, "{}"},
						call{store, "ModelConfig.GetModelSecretBackend", nil, "safe"})
				} else {
					calls = append(calls, call{store, "Client.WatchAll", nil, `"1"`}, call{store, "AllWatcher.Next", nil, "remoteApplication"},
						call{store, "AllWatcher.Stop", nil, "{}"})
				}
				if version < "3.2" && cloud == "lxd" {
					rule := object{"known-service": "juju-application-offer", "whitelist-cidrs": list("10.0.0.0/8")}
					calls = append(calls, call{store, "FirewallRules.SetFirewallRules", object{"args": list(rule)}, "[{}]"},
						call{store, "FirewallRules.ListFirewallRules", nil, "10.0.0.0/8"})
				}
				for _, c := range calls {
					c.on.call(c.name, c.params).ok().has(c.want)
				}
			})
		}
	}
}
