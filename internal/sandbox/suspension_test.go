package sandbox_test

import "testing"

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
