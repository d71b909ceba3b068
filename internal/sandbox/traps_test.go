package sandbox_test

import (
	"testing"
	"time"

	"juju-xrel/internal/sandbox"
)

// related has one relation across two controllers of one release.
const related = `
delays: {remove: 1s}
controllers:
  north:
    version: %[1]q
    users: {bob: {password: pw}, eve: {password: pw}, ops: {password: pw}}
    models:
      store:
        access: {ops: admin, eve: read}
        applications: {ledger-db: , postgresql: , grafana-agent: }
        offers:
          db: {application: ledger-db, endpoints: [database], grant: {bob: consume, eve: read}}
          db-ro: ledger-db:database
      other: {applications: {ledger-db: }, offers: {db: "ledger-db:database"}}
  south:
    version: %[1]q
    models:
      shop:
        applications: {till: , kiosk: till, frontend: }
        saas: {db: {offer: "north:store.db", user: bob}}
        relations: [till db]`

func TestOfferingAgain(t *testing.T) {
	r := start(t, related, "3.6")
	north := r.login("north")
	r.offer(north, "db", "ledger-db", "metrics").fails(`item [] cannot update application offer "db": application endpoint "database" has active consumers`)
	r.offer(north, "db-ro", "ledger-db", "metrics").ok()
	r.offer(north, "db", "postgresql", "database").ok()
	r.has("offer db-ro ledger-db:metrics\n", "offer db postgresql:database", "db grant bob consume")
	r.offer(north, "xx", "nothing", "database").fails("item [not found] getting offered application")
	r.offer(north, "xx", "grafana-agent", "juju-info").fails("can only offer endpoints with global scope")
	r.offer(r.login("north", "eve"), "xx", "ledger-db", "database").fails("item [unauthorized access]")
	north.listOffers("db").ok().has(`"db-ro"`)

	r = start(t, related, "4.0.12")
	r.offer(r.login("north"), "db", "ledger-db", "database").fails("item [bad request]")

	r = start(t, related, "4.0.13")
	north = r.login("north")
	r.offer(north, "db", "ledger-db", "database").ok()
	r.offer(north, "db", "ledger-db", "database", "metrics").fails("item [bad request]")
	north.call("ApplicationOffers.Offer", object{"Offers": list(object{}, object{})}).fails("call [] expected exactly one offer, got 2")
	north.listOffers("d.*").fails("not valid")
}

func TestGrantsAndWhoSeesWhat(t *testing.T) {
	r := start(t, related, "3.6")
	north, bob, eve := r.login("north"), r.login("north", "bob"), r.login("north", "eve")
	north.access("grant", "bob", "read").fails(`item [] user already has "read" access or greater`)
	north.access("grant", "nobody", "read").fails("does not exist locally")
	north.access("grant", "carol@example.test", "consume").ok()
	bob.access("grant", "eve", "consume").fails("permission denied")
	bob.listOffers("").fails("call [unauthorized access]")
	bob.call("ApplicationOffers.ApplicationOffers", object{"offer-urls": list("admin/store.db")}).ok().has("!connections", "!eve")
	bob.details("admin/store.db-ro").fails("item [not found]")
	bob.details("store.db").fails(`call [not found] model "bob/store" not found`)
	bob.details("north:admin/store.db").fails("item [not supported]")
	bob.call("ApplicationOffers.GetConsumeDetails", object{"user-tag": "user-bob"}).fails("call [unauthorized access]")
	bob.call("UserManager.UserInfo", entities("user-nobody")).fails("permission denied")
	eve.details("admin/store.db").has("permission denied", "external-controller", "!macaroon")
	r.login("north:store", "eve").status().at("offers").has("{}")
	r.login("north:store", "eve").relate("ledger-db", "postgresql").fails("call [unauthorized access]")

	// Revoking a level that was never held raises the user to the one below it.
	r.login("north", "ops").access("revoke", "eve", "admin").ok()
	r.has("db grant eve consume")
}

func TestLosingConsumeSuspendsAndGrantingDoesNotResume(t *testing.T) {
	r := start(t, related, "3.6")
	north, store := r.login("north"), r.login("north:store")
	id := north.listOffers("db").ok().at("results.0.connections.0.relation-id").value
	resume := object{"args": list(object{"relation-id": id, "suspended": false})}
	north.access("revoke", "bob", "consume").ok()
	r.has("db:database suspended", "bob suspended", "!discharge")
	r.wait(3 * time.Minute)
	r.has("third party refused discharge")
	store.call("Application.SetRelationsSuspended", resume).fails("does not have consume permission")
	north.access("grant", "bob", "consume").ok()
	r.has("db:database suspended", "!discharge")
	r.login("south:shop").call("Application.SetRelationsSuspended", object{"args": list(object{"relation-id": 0})}).fails("not associated with an offer")
	store.call("Application.SetRelationsSuspended", resume).ok()
	r.has("db:database joined\n", "bob joined")
}

func TestConsumingAgain(t *testing.T) {
	for _, c := range []struct{ version, url, alias, failure, state string }{
		{"3.6", "store.db", "db", "", "saas db north:admin/store.db "},
		{"3.6", "store.db", "books", "", "saas books"},
		{"3.6", "store.db-ro", "db", "", "saas db north:admin/store.db "},
		{"3.6", "other.db", "db", "from a different model already exists", "!other.db"},
		{"3.6", "store.db", "till", "local application with same name already exists", "!saas till"},
		{"4.0", "store.db", "books", "", "!saas books"},
		{"4.0", "store.db-ro", "db", `application "db" already exists`, "!store.db-ro"},
	} {
		r := start(t, related, c.version)
		details := r.login("north").details(c.url)
		details.at("results.0.external-controller").value.(object)["addrs"] = list("203.0.113.9:17070")
		r.login("south:shop").consume(details, c.alias).fails(c.failure)
		// Refused or not, the call has replaced the record that all models share.
		r.has(c.state, "south record north 203.0.113.9:17070")
	}
}

func TestRelateErrors(t *testing.T) {
	r := start(t, related, "3.6")
	shop := r.login("south:shop")
	shop.relate("till", "nothing").fails(`call [not found] application "nothing" not found`)
	shop.relate("frontend", "db").fails("call [] no relations found")
	shop.relate("db", "till").fails(`call [already exists] cannot add relation "till:db db:database"`)
	shop.relate("kiosk", "db", "0.0.0.0/0").fails(`CIDR "0.0.0.0/0" not allowed`)
	shop.relate("kiosk", "db", "192.0.2.1").fails("invalid CIDR")
	shop.unrelate("kiosk", "db", false).fails(`call [not found] relation matching "kiosk db" not found`)
	shop.call("Block.SwitchBlockOn", object{"type": "BlockChange", "message": "frozen"}).ok()
	shop.relate("kiosk", "db").fails("call [operation is blocked] frozen")
	shop.unrelate("till", "db", false).fails("operation is blocked")
	shop.call("Block.SwitchBlockOff", object{"type": "BlockChange"}).ok()
	shop.unrelate("till", "db", false).ok()
	shop.relate("till", "db").fails("is dying, but not yet removed")
	shop.removeSAAS("db").ok()
	shop.consume(r.login("north").details("store.db"), "").fails("exists but is terminating")

	r = start(t, `
charms: {both: {requires: {one: postgresql_client, two: postgresql_client}}}
controllers: {south: {models: {shop: {applications: {both: , ledger-db: }}}}}`)
	shop = r.login("south:shop")
	shop.relate("both", "ledger-db").fails(`could refer to "both:one ledger-db:database"; "both:two ledger-db:database"`)
	shop.relate("both:one", "ledger-db", "192.0.2.0/24").fails("call [not supported]")
}

func TestOfferedLimitFailsOnlyInTheLog(t *testing.T) {
	r := start(t, `
controllers:
  north: {models: {store: {applications: {backend: , console: }, offers: {db: "backend:admin"}, relations: [backend console]}}}
  south: {models: {shop: {applications: {console: }}}}`)
	north, shop := r.login("north"), r.login("south:shop")
	shop.consume(north.details("store.db"), "").ok()
	shop.relate("console", "db").ok()
	shop.status().has(`"joined"`, `"limit":0`, "!error", "!exceed")
	north.listOffers("").ok().has("!connections", `"limit":0`)
	r.has("backend:admin would exceed its maximum relation limit of 1")
	r.login("north:store").unrelate("backend", "console", false).ok()
	r.has("!fault", "connection south:admin/shop")
}

func TestOverlappingAddRelationsRace(t *testing.T) {
	const scenario = `
controllers:
  north: {models: {store: {applications: {ledger-db: }, offers: {db: "ledger-db:database", ro: "ledger-db:database"}}}}
  south: {models: {shop: {applications: {till: , sysbench: }, saas: {db: "north:store.db", ro: "north:store.ro"}}}}`
	together := func(first, second []any) map[string]sandbox.RelatedState {
		r := start(t, scenario)
		shop, arrived, release := r.login("south:shop"), make(chan bool), make(chan bool)
		r.Intercept(func(sandbox.Call) sandbox.Fault { arrived <- true; <-release; return sandbox.Fault{} })
		for _, endpoints := range [][]any{first, second} {
			shop.send("Application.AddRelation", object{"endpoints": endpoints})
			<-arrived
		}
		close(release)
		shop.receive().ok()
		shop.receive().ok()
		if stats := r.Stats()["south"]; !stats.Overlapped || stats.PeakCalls != 2 {
			t.Errorf("got %+v", stats)
		}
		return r.State().Models["south:admin/shop"].Relations
	}
	if got := together(list("sysbench", "db"), list("sysbench", "ro")); len(got) != 2 {
		t.Errorf("the limit of 1 held: %v", got)
	}
	if got := together(list("sysbench", "db"), list("till", "db")); len(got) != 1 {
		t.Errorf("no relation was lost: %v", got)
	}

	r := start(t, scenario)
	shop := r.login("south:shop")
	shop.relate("sysbench", "db").ok()
	shop.relate("sysbench", "ro").fails("call [quota limit exceeded]")
	shop.relate("till", "db").ok()
	if r.has("till:db db:database joined"); r.Stats()["south"].Overlapped {
		t.Error("calls in turn count as overlapping")
	}
}

func TestRemovingAnOfferBehindItsConsumers(t *testing.T) {
	r := start(t, related, "3.6")
	north, shop := r.login("north"), r.login("south:shop")
	r.RemakeOffer("north:store.db")
	r.wait(time.Second)
	r.has("terminated offer has been removed", "!relation")
	shop.relate("till", "db").fails("remote offer db is terminated")
	shop.consume(north.details("store.db"), "").ok()
	shop.relate("till", "db").ok()
	r.has("!terminated", "!fault")

	r = start(t, related, "4.0")
	r.login("north").removeOffer(true).ok()
	r.wait(time.Second)
	r.has("!saas", "!relation")
	r.login("south:shop").removeSAAS("db").ok()
}

func TestRemovalWithoutTheOtherSide(t *testing.T) {
	for force, meanwhile := range map[bool]string{false: "joined dying", true: "!relation"} {
		r := start(t, related, "3.6")
		north, shop := r.login("north"), r.login("south:shop")
		r.Cut("south", "north")
		shop.unrelate("till", "db", force).ok()
		r.wait(time.Minute)
		r.has(meanwhile, "api connection open timed out")
		north.removeOffer(false).fails("offer has 1 relation")
		r.Mend("south", "north")
		r.wait(2 * time.Second)
		north.removeOffer(false).ok()
		r.has("!relation")
	}
}

func TestFailedHookHoldsARemoval(t *testing.T) {
	r := start(t, related, "3.6")
	r.FailHook("south:shop.till", "db-relation-broken")
	r.has("!fault")
	r.login("south:shop").unrelate("till", "db", false).ok()
	r.wait(time.Minute)
	r.has("joined dying", `hook failed: "db-relation-broken"`)
	r.MendHook("south:shop.till")
	r.wait(time.Second)
	r.has("!relation", "!connection")
}

func TestUpdaterOverwritesASubstituteAddress(t *testing.T) {
	const scenario = `
delays: {updater: 5s}
controllers:
  north:
    cloud: k8s
    addresses: [203.0.113.9]
    models: {store: {applications: {ledger-db: }, offers: {db: "ledger-db:database"}}}
  south: {models: {shop: {applications: {till: }}}}`
	for _, public := range []string{"", "203.0.113.9:17070"} {
		r := start(t, scenario)
		north, shop := r.login("north"), r.login("south:shop")
		north.call("Controller.ConfigSet", object{"config": object{"public-dns-address": public}}).ok()
		details := north.details("store.db")
		details.has(`["10.152.183.10:17070","controller-service.controller-north.svc.cluster.local:17070"]`)
		details.at("results.0.external-controller").value.(object)["addrs"] = list("203.0.113.9:17070")
		shop.consume(details, "").ok()
		r.wait(5 * time.Second)
		shop.relate("till", "db").ok()
		stored := r.login("south").call("Controller.ControllerAPIInfoForModels", entities("model-"+r.ModelUUID("north:store"))).ok()
		if public != "" {
			stored.has(`["203.0.113.9:17070","10.152.183.10:17070"]`)
			r.has("!fault")
			continue
		}
		stored.has(`["10.152.183.10:17070"]`)
		r.has("admin active", "connection south", "fault=creating remote secret client")
		r.Cut("south", "north")
		r.Mend("south", "north")
		r.has("error cannot connect to external controller")
	}
}
