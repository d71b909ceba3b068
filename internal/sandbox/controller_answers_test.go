package sandbox_test

import "testing"

func TestAModelWithNoRecordHasNoCodeOnJuju4(t *testing.T) {
	for version, want := range map[string][]string{
		"3.6.14": {`"code":"not found"`},
		"4.0.12": {"model not redirected", "!not found"},
	} {
		r := start(t, `controllers: {north: {models: {store: }}, south: {version: %s}}`, version)
		asked := entities("model-" + r.ModelUUID("north:store"))
		r.login("south").call("Controller.ControllerAPIInfoForModels", asked).has(want...)
	}
}

func TestThePublicNameIsNotValidated(t *testing.T) {
	north := start(t, `controllers: {north: {}}`).login("north")
	north.call("Controller.ConfigSet", object{"config": object{"public-dns-address": "north.example.test"}}).ok()
	north.call("Controller.ControllerConfig", nil).ok().has(`"north.example.test"`)
}

func TestAStoppedBackendFailsItsPing(t *testing.T) {
	r := start(t, `
controllers:
  north: {secret-backends: {safe: {endpoint: "http://192.0.2.77:8200", stopped: true}}}`)
	r.login("north").call("SecretBackends.ListSecretBackends", nil).has(`"status":"error"`, "backend not reachable")
}
