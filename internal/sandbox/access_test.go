package sandbox_test

import (
	"testing"
	"time"
)

func TestASuperuserNeedsAGrantOnTheModel(t *testing.T) {
	const denied = "permission denied"
	for version, unitsInfo := range map[string]string{"2.9": "", "3.6": "", "4.0": denied} {
		r := start(t, `
controllers:
  north: {version: %q, models: {store: {applications: {ledger-db: }, offers: {db: "ledger-db:database"}}, ops/shop: {applications: {till: }}}}`, version)
		north, shop := r.login("north"), r.login("north:ops/shop")
		charm := object{"url": shop.status().at("applications.till.charm").value}
		shop.call("ModelConfig.ModelGet", nil).ok()
		shop.call("Application.UnitsInfo", entities("unit-till-0")).fails(unitsInfo)
		shop.call("Charms.CharmInfo", charm).fails(denied)
		shop.call("Block.List", nil).fails(denied)
		shop.call("ModelConfig.ModelSet", object{"config": object{}}).fails(denied)
		shop.consume(north.details("store.db"), "").fails(denied)
		shop.relate("till", "db").fails(denied)

		model := "model-" + r.ModelUUID("north:ops/shop")
		grant := object{"user-tag": "user-admin", "action": "grant", "access": "write", "model-tag": model}
		north.call("ModelManager.ModifyModelAccess", object{"changes": list(grant)}).ok()
		shop.consume(north.details("store.db"), "").ok()
		shop.relate("till", "db").ok()
		north.call("ModelManager.ListModelSummaries", object{"user-tag": "user-admin"}).has(`"user-access":"write"`)
		if version == "4.0" {
			north.call("ModelManager.ListModelSummaries", object{"user-tag": "user-admin", "all": true}).has(`!"write"`)
		}
	}
}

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

func TestRevokingSuspendsWhateverEveryoneHolds(t *testing.T) {
	r := start(t, `
controllers:
  north:
    models:
      store:
        applications: {ledger-db: }
        offers:
          db: {application: ledger-db, endpoints: [database], grant: {bob@external: consume, everyone@external: consume}}
      shop:
        applications: {till: }
        saas: {db: {offer: "north:store.db", user: bob@external}}
        relations: [till db]`)
	r.login("north").access("revoke", "bob@external", "read").ok()
	r.has("bob@external suspended")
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
