package sandbox_test

import (
	"testing"
)

func TestJuju4AdvertisesNoClusterName(t *testing.T) {
	for version, want := range map[string]string{
		"3.6": `["10.152.183.10:17070","controller-service.controller-north.svc.cluster.local:17070","198.51.100.10:17070"]`,
		"4.0": `["10.152.183.10:17070","198.51.100.10:17070"]`,
	} {
		r := start(t, secretsInKubernetes, version)
		r.login("north").details("store.db").ok().has(want)
		asked := entities("model-" + r.ModelUUID("north:store"))
		r.login("north", "bob").call("Controller.ControllerAPIInfoForModels", asked).ok().has(want)
	}
}

func TestAskingForAMigratedModelWritesARecord(t *testing.T) {
	r := start(t, `controllers: {north: {models: {store: {migrated-from: south}}}, south: {users: {bob: {password: pw}}}}`)
	r.has("!record")
	asked := entities("model-" + r.ModelUUID("north:store"))
	r.login("south", "bob").call("Controller.ControllerAPIInfoForModels", asked).ok().has("192.0.2.10:17070")
	r.has("south record north 192.0.2.10:17070")
}

func TestUpdaterKeepsAFullerListFromJuju369(t *testing.T) {
	for version, want := range map[string]string{"3.6.8": "north 198.51.100.10:17070\n", "3.6.9": "north 10.152.183.10:17070,"} {
		start(t, `
controllers:
  north: {cloud: eks, models: {store: {applications: {backend: }, offers: {web: "backend:website"}}}}
  south: {version: %s, models: {shop: {saas: {web: "north:store.web"}}}}`, version).has("south record " + want)
	}
}
