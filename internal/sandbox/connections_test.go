package sandbox_test

import "testing"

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
