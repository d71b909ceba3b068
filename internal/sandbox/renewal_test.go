package sandbox_test

import (
	"testing"
	"time"
)

func TestWhoseMacaroonIsRenewed(t *testing.T) {
	const kept, lost = "db:database joined\n", "db:database suspended fault=watching status for offer"
	for _, c := range []struct{ version, user, want string }{
		{"3.1", "modeladmin", kept},
		{"3.6", "modeladmin", lost},
		{"4.0", "modeladmin", lost},
		{"3.1", "controlleradmin", lost},
		{"3.6", "controlleradmin", kept},
		{"3.6", "root", kept},
		{"3.6", "bob", kept},
		{"2.9", "disabled", lost},
	} {
		r := start(t, `
controllers:
  north:
    version: %[1]q
    users: {root: superuser, disabled: {disabled: true}}
    models:
      controller: {access: {controlleradmin: admin}}
      store:
        access: {modeladmin: admin}
        applications: {ledger-db: }
        offers: {db: {application: ledger-db, endpoints: [database], grant: {bob: consume, disabled: consume}}}
  south:
    version: %[1]q
    models:
      shop:
        applications: {till: }
        saas: {db: {offer: "north:store.db", user: %[2]s, state: renewed}}
        relations: [till db]`, c.version, c.user)
		r.wait(3*time.Minute - time.Second)
		r.has(kept)
		r.wait(time.Second)
		r.has(c.want, c.user+" joined")
	}
}

func TestDisablingAUserSuspendsTheConsumingSide(t *testing.T) {
	for version, saas := range map[string]string{"3.6": "error", "4.0": "active"} {
		r := start(t, related, version)
		north, shop := r.login("north"), r.login("south:shop")
		north.call("UserManager.DisableUser", entities("user-bob")).ok()
		r.has("!fault")
		r.wait(3 * time.Minute)
		shop.status().at("relations.0.status").has("suspended", "ffer permission revoked")
		shop.status().at("remote-applications.db.status.status").has(saas)
		north.call("UserManager.EnableUser", entities("user-bob")).ok()
		r.has("db:database joined\n")
	}
}
