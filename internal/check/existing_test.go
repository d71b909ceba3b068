package check

import (
	"testing"

	"juju-xrel/internal/finding"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

func failHook(m *topology.Model, application, endpoint string) {
	change(m, application, func(a *state.Application) {
		a.Units[0].Hook = state.Hook{Name: endpoint + "-relation-changed", Endpoint: endpoint, Failed: true}
	})
}

func TestRelationHealth(t *testing.T) {
	const timedOut = "cannot connect to external controller: api connection open timed out"
	both := func(w *world, status state.RelationStatus) {
		w.relate(status)
		w.kiosk()
		link(w.shop, status, "kiosk:db", "ledger-db:database")
		w.connect(w.shop.UUID, status)
	}
	testRules(t, "relation-health", []rule{
		{"no relation yet", func(*world) {}, "", nil},
		{"healthy", func(w *world) { w.relate(state.Joined) }, "pass", nil},
		{"two are suspended", func(w *world) { both(w, state.Suspended) }, "warn",
			says("juju resume-relation -m north:admin/store 7", "juju resume-relation -m north:admin/store 8")},
		{"the offered unit fails its hook for two", func(w *world) {
			both(w, state.Joined)
			failHook(w.store, "ledger-db", "database")
		}, "warn", says("juju debug-log -m north:admin/store --replay --no-tail --include ledger-db/0")},
		{"one-sided", func(w *world) { w.relate(state.Joined).Model = "elsewhere" }, "warn", says("consuming side only")},
		{"no path", func(w *world) {
			w.relate(state.Joined)
			w.consume(fault(state.SAASNoPath, timedOut))
		}, "warn", says(timedOut)},
		{"no path for a new relation", func(w *world) { w.consume(fault(state.SAASNoPath, timedOut)) }, "fail", nil},
		{"a unit is stuck on another relation", func(w *world) { failHook(w.shop, "till", "logs") }, "warn", says("juju resolved -m south:admin/shop till/0")},
		{"no unit", func(w *world) { change(w.shop, "till", func(a *state.Application) { a.Units = nil }) }, "warn", says("juju add-unit")},
		{"one side may be read", func(w *world) {
			w.relate(state.Joined)
			w.consumeOnly()
		}, "unknown", nil},
		{"a refused user", func(w *world) {
			w.relate(state.Joined)
			w.consume(fault(state.SAASRefused, "third party refused discharge"))
		}, "warn", nil},
		{"an application of the offer's name may be another", (*world).reader, "", nil},
	})
}

func TestManifestDrift(t *testing.T) {
	fromManifest := func(setup func(*world)) func(*world) {
		return func(w *world) {
			w.request.FromManifest = true
			setup(w)
		}
	}
	stranger := func(w *world) { w.connect(w.model(w.south, "depot").UUID, state.Joined) }
	testRules(t, "manifest-drift", []rule{
		{"arguments are no full list", stranger, "", nil},
		{"all listed", fromManifest(func(w *world) { w.relate(state.Joined) }), "pass", nil},
		{"another model", fromManifest(stranger), "warn", says("relation 7 from south:admin/depot")},
		{"waived", fromManifest(func(w *world) {
			stranger(w)
			w.asked().Ignore = []finding.ID{"manifest-drift"}
		}), "warn ignored", nil},
		{"one more from a listed model", fromManifest(func(w *world) {
			w.relate(state.Joined)
			w.connect(w.shop.UUID, state.Joined)
		}), "warn", says("has 1 connection from south:admin/shop with no relation behind it")},
		{"another via", fromManifest(func(w *world) {
			w.relate(state.Joined).Ingress, w.till().Via = cidrs("10.0.0.5/32"), cidrs("203.0.113.0/24")
		}), "warn", says("announces 10.0.0.5/32")},
		{"a via that Juju hides", fromManifest(func(w *world) {
			w.relate(state.Joined)
			w.till().Via = cidrs("203.0.113.0/24")
		}), "pass", nil},
		{"another user", fromManifest(func(w *world) {
			w.relate(state.Joined)
			w.till().ConsumeAs = "bob"
		}), "warn", says("consumed as admin")},
		{"connections that may not be read", fromManifest((*world).consumeOnly), "unknown", nil},
	})
}

func TestRemovalImpact(t *testing.T) {
	removing := func(goal plan.Goal, setup func(*world)) func(*world) {
		return func(w *world) {
			w.goal = goal
			w.relate(state.Joined)
			setup(w)
		}
	}
	testRules(t, "removal-impact", []rule{
		{"a shared SAAS stays", removing(plan.Remove, func(w *world) {
			link(w.shop, state.Joined, "kiosk:db", "ledger-db:database")
			w.connect(w.shop.UUID, state.Joined)
		}), "pass", nil},
		{"an offer goes", removing(plan.RemoveOffers, func(w *world) {
			w.offer().Users = append(w.offer().Users, juju.Grant{User: "bob", Access: juju.OfferConsume}, juju.Grant{User: juju.Everyone, Access: juju.OfferRead})
		}), "warn", says("grants: bob=consume\n")},
		{"someone else keeps it", removing(plan.RemoveOffers, func(w *world) { w.connect("elsewhere", state.Joined) }), "warn", says("from model elsewhere")},
		{"its application consumes", removing(plan.RemoveOffers, func(w *world) {
			w.store.Status.Value.SAAS["keys"] = state.SAAS{Name: "keys"}
			link(w.store, state.Joined, "ledger-db:vault", "keys:kv")
		}), "warn, warn", says("itself consumes keys")},
		{"a connection has outlived its relation", removing(plan.Remove, func(w *world) { w.shop.Status.Value.Relations = nil }), "warn",
			says("juju remove-relation -m north:admin/store 7")},
		{"the controllers cannot talk", removing(plan.Remove, func(w *world) { w.consume(fault(state.SAASNoPath, "timed out")) }), "warn",
			says("# juju remove-saas -m south:admin/shop ledger-db --force")},
		{"the offering controller is down", removing(plan.Remove, func(w *world) {
			w.north.Fault = state.FaultOf(&state.Fault{Kind: state.Unreachable, Message: "timed out"})
			delete(w.snapshot.Targets, w.store.Ref)
		}), "warn", says("north does not answer")},
	})
}
