package sandbox_test

import "testing"

func TestSuspendedRelationsHoldASlotFromJuju4(t *testing.T) {
	for version, failure := range map[string]string{"3.6": "", "4.0": "maximum relation limit of 1"} {
		start(t, `
controllers:
  north: {models: {store: {applications: {ledger-db: }, offers: {db: "ledger-db:database", ro: "ledger-db:database"}}}}
  south:
    version: %q
    models:
      shop:
        applications: {sysbench: }
        saas: {db: "north:store.db", ro: "north:store.ro"}
        relations: [{between: sysbench db, state: suspended}]`, version).login("south:shop").relate("sysbench", "ro").fails(failure)
	}
}
