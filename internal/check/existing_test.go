package check

import (
	"testing"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/plan"
)

func failHook(m *juju.Model, application, endpoint string) {
	change(m, application, func(a *juju.Application) {
		a.Units[0].Hook = &juju.Hook{Name: endpoint + "-relation-changed", Endpoint: endpoint, Failed: true}
	})
}

func TestRelationHealth(t *testing.T) {
	const timedOut = "cannot connect to external controller: api connection open timed out"
	both := func(w *world, status juju.RelationStatus) {
		w.relate(status)
		w.kiosk()
		link(w.shop, status, "kiosk:db", "ledger-db:database")
		w.connect(w.shop.UUID, status)
	}
	testRules(t, juju.CheckRelationHealth, []rule{
		{"no relation yet", func(*world) {}, "", nil},
		{"healthy", func(w *world) { w.relate(juju.Joined) }, "pass", nil},
		{"two are suspended", func(w *world) { both(w, juju.Suspended) }, "warn",
			says("juju resume-relation -m north:admin/store 7", "juju resume-relation -m north:admin/store 8")},
		{"the offered unit fails its hook for two", func(w *world) {
			both(w, juju.Joined)
			failHook(w.store, "ledger-db", "database")
		}, "warn", says("juju debug-log -m north:admin/store --replay --include ledger-db/0")},
		{"one-sided", func(w *world) { w.relate(juju.Joined).Model = "elsewhere" }, "warn", says("consuming side only")},
		{"no path", func(w *world) {
			w.relate(juju.Joined)
			w.consume(fault(juju.SAASNoPath, timedOut))
		}, "warn", says(timedOut)},
		{"no path for a new relation", func(w *world) { w.consume(fault(juju.SAASNoPath, timedOut)) }, "fail", nil},
		{"a unit is stuck on another relation", func(w *world) { failHook(w.shop, "till", "logs") }, "warn", says("juju resolved -m south:admin/shop till/0")},
		{"no unit", func(w *world) { change(w.shop, "till", func(a *juju.Application) { a.Units = nil }) }, "warn", says("juju add-unit")},
		{"one side may be read", func(w *world) {
			w.relate(juju.Joined)
			w.consumeOnly()
		}, "unknown", nil},
		{"a refused user is for another check, and no pass", func(w *world) {
			w.relate(juju.Joined)
			w.consume(fault(juju.SAASRefused, "third party refused discharge"))
		}, "", nil},
		{"an application of the offer's name may be another", (*world).reader, "", nil},
	})
}

func TestManifestDrift(t *testing.T) {
	manifest := func(setup func(*world)) func(*world) {
		return func(w *world) {
			w.request.FromManifest = true
			setup(w)
		}
	}
	stranger := func(w *world) { w.connect(w.model(w.south, "depot").UUID, juju.Joined) }
	testRules(t, juju.CheckManifestDrift, []rule{
		{"arguments are no full list", stranger, "", nil},
		{"all listed", manifest(func(w *world) { w.relate(juju.Joined) }), "pass", nil},
		{"another model", manifest(stranger), "warn", says("relation 7 from south:admin/depot")},
		{"waived", manifest(func(w *world) {
			stranger(w)
			w.asked().Ignore = []juju.CheckID{juju.CheckManifestDrift}
		}), "warn ignored", nil},
		{"one more from a listed model", manifest(func(w *world) {
			w.relate(juju.Joined)
			w.connect(w.shop.UUID, juju.Joined)
		}), "warn", says("1 of the 2 from south:admin/shop")},
		{"another via", manifest(func(w *world) {
			w.relate(juju.Joined).Ingress, w.till().Via = cidrs("10.0.0.5/32"), cidrs("203.0.113.0/24")
		}), "warn", says("announces 10.0.0.5/32")},
		{"a via that Juju hides", manifest(func(w *world) {
			w.relate(juju.Joined)
			w.till().Via = cidrs("203.0.113.0/24")
		}), "pass", nil},
		{"another user", manifest(func(w *world) {
			w.relate(juju.Joined)
			w.till().ConsumeAs = "bob"
		}), "warn", says("consumed as admin")},
		{"connections that may not be read", manifest((*world).consumeOnly), "unknown", nil},
	})
}

func TestRemovalImpact(t *testing.T) {
	removing := func(goal plan.Goal, setup func(*world)) func(*world) {
		return func(w *world) {
			w.goal = goal
			w.relate(juju.Joined)
			setup(w)
		}
	}
	testRules(t, juju.CheckRemovalImpact, []rule{
		{"a shared SAAS stays", removing(plan.Remove, func(w *world) {
			link(w.shop, juju.Joined, "kiosk:db", "ledger-db:database")
			w.connect(w.shop.UUID, juju.Joined)
		}), "pass", nil},
		{"an offer goes", removing(plan.RemoveOffers, func(w *world) {
			w.offer().Users = append(w.offer().Users, juju.Grant{User: "bob", Access: juju.OfferConsume}, juju.Grant{User: juju.Everyone, Access: juju.OfferRead})
		}), "warn", says("grants: bob=consume\n")},
		{"someone else keeps it", removing(plan.RemoveOffers, func(w *world) { w.connect("elsewhere", juju.Joined) }), "warn", says("from model elsewhere")},
		{"its application consumes", removing(plan.RemoveOffers, func(w *world) {
			w.store.Status.Value.SAAS["keys"] = juju.SAAS{Name: "keys"}
			link(w.store, juju.Joined, "ledger-db:vault", "keys:kv")
		}), "warn, warn", says("itself consumes keys")},
		{"a connection has outlived its relation", removing(plan.Remove, func(w *world) { w.shop.Status.Value.Relations = nil }), "warn",
			says("juju remove-relation -m north:admin/store 7")},
		{"the controllers cannot talk", removing(plan.Remove, func(w *world) { w.consume(fault(juju.SAASNoPath, "timed out")) }), "warn",
			says("# juju remove-saas -m south:admin/shop ledger-db --force")},
		{"the offering controller is down", removing(plan.Remove, func(w *world) {
			w.north.Err = &juju.Error{Kind: juju.Unreachable, Message: "timed out"}
			delete(w.snapshot.Targets, w.store.Ref)
		}), "warn", says("north does not answer")},
	})
}
