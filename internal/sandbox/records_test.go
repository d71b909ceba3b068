package sandbox_test

import "testing"

func TestAskingForAMigratedModelWritesARecord(t *testing.T) {
	r := start(t, `controllers: {north: {models: {store: {migrated-from: south}}}, south: {users: {bob: {password: pw}}}}`)
	r.has("!record")
	asked := entities("model-" + r.ModelUUID("north:store"))
	r.login("south", "bob").call("Controller.ControllerAPIInfoForModels", asked).ok().has("192.0.2.10:17070")
	r.has("south record north 192.0.2.10:17070")
}
