package sandbox_test

import "testing"

func TestInternalCannotBeSetOnAModel(t *testing.T) {
	store := start(t, secretsInKubernetes, "3.6").login("north:store")
	store.call("ModelConfig.ModelSet", object{"config": object{"secret-backend": "internal"}}).fails(`secret backend "internal" not found`)
	store = start(t, secretsInKubernetes, "4.0").login("north:store")
	for _, name := range []string{"internal", "kubernetes", "store-local"} {
		store.call("ModelConfig.SetModelSecretBackend", object{"secret-backend-name": name}).has(`"code":"not valid"`)
	}
}
