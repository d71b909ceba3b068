package sandbox_test

import (
	"testing"
)

func TestSecretsWithinOneController(t *testing.T) {
	for _, c := range []struct{ controller, store, shop, want string }{
		{"microk8s", "microk8s", "microk8s", "!fault"},
		{"k8s", "k8s", "maas", "10.152.183.1:443"},
		{"k8s", "k8s", "eks", "10.152.183.1:443"},
		{"maas", "k8s", "maas", "!fault"},
		{"maas", "microk8s", "microk8s", "127.0.0.1:16443"},
	} {
		start(t, `
controllers:
  north:
    cloud: %s
    models:
      store: {cloud: %s, applications: {ledger-db: }, offers: {db: "ledger-db:database"}}
      shop: {cloud: %s, applications: {till: }, saas: {db: "north:store.db"}, relations: [till db]}`,
			c.controller, c.store, c.shop).has(c.want)
	}
}

func TestEarlyJuju3SendsEveryoneToTheClusterAddress(t *testing.T) {
	const inCluster, endpoint = "10.152.183.1:443", "127.0.0.1:16443"
	for version, want := range map[string]string{"3.1.7": inCluster, "3.1.8": endpoint, "3.2.4": inCluster, "3.3.2": endpoint} {
		start(t, secretsInKubernetes, version).has(want)
	}
}

func TestInternalCannotBeSetOnAModel(t *testing.T) {
	store := start(t, secretsInKubernetes, "3.6").login("north:store")
	store.call("ModelConfig.ModelSet", object{"config": object{"secret-backend": "internal"}}).fails(`secret backend "internal" not found`)
	store = start(t, secretsInKubernetes, "4.0").login("north:store")
	for _, name := range []string{"internal", "kubernetes", "store-local"} {
		store.call("ModelConfig.SetModelSecretBackend", object{"secret-backend-name": name}).has(`"code":"not valid"`)
	}
}

func TestDataPlatformSharesSecretsOnRequest(t *testing.T) {
	const estate = `
controllers:
  north:
    models:
      shop: {applications: {ledger-db: , till: %s}, relations: [till ledger-db]}`
	shownTo := func(unit, till string) reply {
		return start(t, estate, till).login("north:shop").call("Application.UnitsInfo", entities("unit-"+unit+"-0"))
	}
	shownTo("till", "{}").has(`"secret-user":"secret://`)
	// The requirer's unit keeps a copy of the provider's data.
	shownTo("ledger-db", "{}").has(`"requested-secrets":`, `\"secret-user\":\"secret://`)
	shownTo("till", "{relation-data: {db: {application: {database: sales}}}}").has(`"password":`, "!secret://")
}
