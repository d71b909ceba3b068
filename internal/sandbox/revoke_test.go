package sandbox_test

import "testing"

func TestRevokingSetsALevel(t *testing.T) {
	for version, c := range map[string]struct{ ungranted, relation string }{
		"2.9": {"does not exist", "suspended"},
		"3.6": {"does not exist", "suspended"},
		"4.0": {"", "joined"},
	} {
		r := start(t, related, version)
		north := r.login("north")
		north.access("revoke", "eve", "admin").ok()
		north.access("revoke", "ops", "admin").fails(c.ungranted)
		north.access("revoke", "bob", "consume").ok()
		r.has("db grant eve consume", "!grant ops", "db grant bob read", "bob "+c.relation)
	}
}

func TestJIMMRevokesOnlyTheNamedLevel(t *testing.T) {
	r := start(t, `
jaas: {jaas: {controllers: [north], users: {alice@example.test: superuser}}}
controllers:
  north:
    models:
      admin/store:
        applications: {ledger-db: }
        offers: {db: {application: ledger-db, endpoints: [database], grant: {bob@example.test: consume}}}`)
	jaas := r.open("jaas", nil)
	jaas.versions["Admin"] = 4
	token := r.stored("accounts.yaml").at("controllers.jaas.access-token").value
	jaas.adopt(jaas.call("Admin.LoginWithSessionToken", object{"session-token": token}))
	jaas.access("revoke", "bob@example.test", "admin").ok()
	jaas.access("revoke", "bob@example.test", "read").fails("other relations")
	r.has("grant bob@example.test consume")
	jaas.access("revoke", "bob@example.test", "consume").ok()
	r.has("!grant bob")
}
