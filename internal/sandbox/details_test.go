package sandbox_test

import "testing"

func TestDetailsForAUserWhoMayNotConsume(t *testing.T) {
	forUser := func(name string) object {
		return object{"offer-urls": object{"offer-urls": list("admin/store.db-ro", "admin/store.db")}, "user-tag": "user-" + name}
	}
	for version, withoutRead := range map[string]string{"3.6": "not found", "4.0": "macaroon"} {
		results := start(t, related, version).login("north").call("ApplicationOffers.GetConsumeDetails", forUser("eve"))
		results.at("results.0").has(withoutRead)
		results.at("results.1").has("macaroon", "!error")
	}
}

func TestJuju4ListsNoDisabledUser(t *testing.T) {
	for version, want := range map[string]string{"3.6": `"eve"`, "4.0": `!"eve"`} {
		north := start(t, related, version).login("north")
		north.call("UserManager.DisableUser", entities("user-eve")).ok()
		north.listOffers("db").ok().has(want)
	}
}
