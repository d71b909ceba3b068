package sandbox_test

import "testing"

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
