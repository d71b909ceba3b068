package sandbox_test

import (
	"testing"
	"time"
)

// twoOffers has an application that uses two offers of one model, and another that shares a SAAS with it.
const twoOffers = `
controllers:
  north:
    version: %q
    users: {bob: login}
    models:
      store:
        applications: {ledger-db: , postgresql: }
        offers:
          db: {application: ledger-db, endpoints: [database], grant: {bob: consume}}
          pg: postgresql:database
  south:
    version: %q
    models:
      shop:
        applications: {till: , kiosk: till}
        saas: {db: {offer: "north:store.db", user: bob}, pg: "north:store.pg"}
        relations: [{between: till db, state: %q}, till pg, kiosk pg]`

func TestASecondSAASEndsTheApplicationsOtherRelationsToThatModel(t *testing.T) {
	for _, c := range []struct {
		version  string
		saasGoes bool
		want     string
	}{
		{"2.9", true, "!till:db pg:database"},
		{"3.6", true, "!till:db pg:database"},
		{"3.6", false, "till:db pg:database joined\n"},
		{"4.0", true, "till:db pg:database joined\n"},
	} {
		r := start(t, twoOffers, c.version, c.version, "")
		shop := r.login("south:shop")
		shop.unrelate("till", "db", false).ok()
		if c.saasGoes {
			shop.removeSAAS("db").ok()
		}
		shop.consume(r.login("north").details("store.db"), "").ok()
		r.has("till:db pg:database joined\n")
		shop.relate("till", "db").ok()
		r.has(c.want, "till:db db:database joined\n", "kiosk:db pg:database joined\n")
	}
}

func TestASecondNameForAnOfferIsASecondSAAS(t *testing.T) {
	r := start(t, twoOffers, "3.6", "3.6", "")
	shop := r.login("south:shop")
	shop.consume(r.login("north").details("store.db"), "again").ok()
	shop.relate("kiosk", "again").ok()
	r.has("!kiosk:db pg:database", "till:db pg:database joined\n")
}

func TestARemadeOfferCountsItsSAASesAfresh(t *testing.T) {
	r := start(t, twoOffers, "3.6", "3.6", "")
	r.RemakeOffer("north:store.db")
	shop := r.login("south:shop")
	shop.removeSAAS("db").ok()
	shop.consume(r.login("north").details("store.db"), "").ok()
	shop.relate("till", "db").ok()
	r.has("till:db pg:database joined\n", "till:db db:database joined\n")
}

func TestASuspendedRelationLeavesItsConnection(t *testing.T) {
	for _, version := range []string{"2.9", "3.6", "4.0"} {
		r := start(t, twoOffers, version, version, "suspended")
		shop := r.login("south:shop")
		shop.unrelate("till", "db", false).ok()
		r.wait(time.Hour)
		r.has("!till:db db:database", "offer db connection south:admin/shop database bob suspended")
		r.login("north").removeOffer(false).fails("cannot delete")
		shop.relate("till", "db").ok()
		r.has("till:db db:database suspended")
	}
}

func TestAResumedRelationLeavesCleanly(t *testing.T) {
	r := start(t, twoOffers, "3.6", "3.6", "suspended")
	resume := object{"args": list(object{"relation-id": r.connectionID(), "suspended": false})}
	r.login("north:store").call("Application.SetRelationsSuspended", resume).ok()
	r.login("south:shop").unrelate("till", "db", false).ok()
	r.has("!offer db connection")
}

func (r *rig) connectionID() int {
	return r.State().Models["north:admin/store"].Offers["db"].Connections[0].ID
}

func (r *rig) removeConnection(force bool) {
	r.t.Helper()
	request := object{"relation-id": r.connectionID(), "force": force}
	r.login("north:store").call("Application.DestroyRelation", request).ok()
}

func TestTheOfferingModelRemovesASuspendedRelationBefore4(t *testing.T) {
	r := start(t, twoOffers, "3.6", "3.6", "suspended")
	r.removeConnection(false)
	r.has("!offer db connection", "!till:db db:database")

	r = start(t, twoOffers, "4.0", "4.0", "suspended")
	r.removeConnection(true)
	r.has("offer db connection", "till:db db:database")
}

func TestAConnectionWithNoConsumerGoesOnlyByForce(t *testing.T) {
	const leftover = `
controllers:
  north:
    version: %q
    models:
      store:
        applications: {ledger-db: }
        offers: {db: {application: ledger-db, endpoints: [database], connections: [{}]}}`
	r := start(t, leftover, "3.6")
	r.removeConnection(false)
	r.wait(time.Hour)
	r.has("connection elsewhere")
	r.removeConnection(true)
	r.has("!connection")

	r = start(t, leftover, "4.0")
	r.removeConnection(true)
	r.has("connection elsewhere")
	r.login("north").removeOffer(true).ok()
	r.has("!connection")
}

func TestRemovingOneRelationOfASharedSAASOn4(t *testing.T) {
	for version, deserted := range map[string]bool{
		"3.6": false, "4.0.0": false, "4.0.14": true, "4.0.15": true, "4.0.16": false,
	} {
		r := start(t, twoOffers, "3.6", version, "")
		shop := r.login("south:shop")
		shop.unrelate("till", "pg", false).ok()
		units := shop.call("Application.UnitsInfo", entities("unit-kiosk-0")).ok()
		if deserted {
			r.has("kiosk:db pg:database joined deserted\n", "till:db db:database joined\n")
			units.has("!pg/0")
		} else {
			r.has("!deserted")
		}
	}
}

func TestRemovingEvenAReadGrantSuspendsBefore4(t *testing.T) {
	const throughEveryone = `
controllers:
  north:
    version: %q
    models:
      store:
        applications: {ledger-db: }
        offers:
          db: {application: ledger-db, endpoints: [database], grant: {everyone@external: consume, eve@example.test: read}}
  south:
    models:
      shop:
        applications: {till: }
        saas: {db: {offer: "north:store.db", user: eve@example.test}}
        relations: [till db]`
	for version, want := range map[string]string{"2.9": "suspended", "3.6": "suspended", "4.0": "joined"} {
		r := start(t, throughEveryone, version)
		r.login("north").access("revoke", "eve@example.test", "read").ok()
		r.wait(time.Hour)
		r.has("till:db db:database " + want)
	}
}

func TestAnOfferInUseThatListsNobodyIsRemovedWithoutForce(t *testing.T) {
	r := start(t, twoOffers, "3.6", "3.6", "unlisted")
	north := r.login("north")
	r.has("till:db db:database joined\n", "!offer db connection")
	north.listOffers("db").ok().has("!connections")
	r.login("north:store").status().at("offers.db").has(`"total-connected-count":0`)
	north.removeOffer(false).ok()
	r.has("!till:db db:database", "terminated")
}
