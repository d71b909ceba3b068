package sandbox_test

import "testing"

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
