package sandbox_test

import "testing"

// secretsInKubernetes has a relation whose secret is behind a loopback address.
const secretsInKubernetes = `
controllers:
  north:
    version: %q
    cloud: microk8s
    service-type: loadbalancer
    users: {bob: {password: pw}}
    models: {store: {applications: {ledger-db: }, offers: {db: "ledger-db:database"}}}
  south: {models: {shop: {applications: {till: }, saas: {db: "north:store.db"}, relations: [till db]}}}`

func TestInternalBackendArrivesThroughADefault(t *testing.T) {
	defaults := object{"config": list(object{"cloud-tag": "cloud-microk8s", "config": object{"secret-backend": "internal"}})}
	for version, afterwards := range map[string]string{"3.6": "!fault", "4.0": "127.0.0.1:16443"} {
		r := start(t, secretsInKubernetes, version)
		north := r.login("north")
		r.login("north", "bob").call("ModelManager.SetModelDefaults", defaults).fails("permission denied")
		north.call("ModelManager.SetModelDefaults", defaults).ok()
		north.call("ModelManager.ModelDefaultsForClouds", entities("cloud-microk8s")).ok().has(`"controller":"internal"`)
		r.has("127.0.0.1:16443")
		r.login("north:store").call("ModelConfig.ModelUnset", object{"keys": list("secret-backend")}).ok()
		r.has(afterwards)
		unset := object{"keys": list(object{"cloud-tag": "cloud-microk8s", "keys": list("secret-backend")})}
		north.call("ModelManager.UnsetModelDefaults", unset).ok()
		north.call("ModelManager.ModelDefaultsForClouds", entities("cloud-microk8s")).ok().has("!internal")
		r.has(afterwards)
	}
}

func TestOtherWaysToAReachableBackend(t *testing.T) {
	r := start(t, secretsInKubernetes, "3.6")
	vault := object{"name": "safe", "backend-type": "vault", "config": object{"endpoint": "https://v.example.test"}}
	r.login("north").call("SecretBackends.AddSecretBackends", object{"args": list(vault)}).ok()
	r.login("north").call("SecretBackends.AddSecretBackends", object{"args": list(vault)}).fails("already exists")
	r.login("north:store").call("ModelConfig.ModelSet", object{"config": object{"secret-backend": "safe"}}).ok()
	r.has("!fault")

	r = start(t, secretsInKubernetes, "4.0")
	cloud := object{"name": "microk8s", "cloud": object{"type": "kubernetes", "endpoint": "https://192.0.2.7:16443"}}
	r.login("north").call("Cloud.UpdateCloud", object{"clouds": list(cloud)}).ok()
	r.has("!fault")
}

func TestManagingUsers(t *testing.T) {
	for _, version := range releases {
		r := start(t, related, version)
		north, bob := r.login("north"), r.login("north", "bob")
		bob.call("Cloud.Cloud", entities("cloud-lxd")).fails("not found")
		grant := object{"user-tag": "user-bob", "cloud-tag": "cloud-lxd", "action": "grant", "access": "add-model"}
		north.call("Cloud.ModifyCloudAccess", object{"changes": list(grant)}).ok()
		bob.call("Cloud.Cloud", entities("cloud-lxd")).ok()
		bob.call("UserManager.DisableUser", entities("user-eve")).fails("permission denied")
		north.call("UserManager.DisableUser", entities("user-admin")).fails("controller owner")
		north.call("UserManager.DisableUser", entities("user-eve")).ok()
		north.call("UserManager.UserInfo", entities("user-eve")).has(`"disabled":true`)
		north.call("UserManager.EnableUser", entities("user-eve")).ok()
		r.login("north", "eve")
		north.call("UserManager.RemoveUser", entities("user-eve")).ok()
		north.call("UserManager.UserInfo", entities("user-eve")).fails("not found")
		r.has("!grant eve ")
	}
}

func TestMendingUnits(t *testing.T) {
	const scenario = `
controllers:
  north: {cloud: aws, models: {store: {applications: {backend: {ports: []}}, offers: {web: "backend:website"}}}}
  south:
    version: %q
    cloud: %s
    models:
      shop:
        applications: {frontend: {units: 0, fail-hook: backend-relation-changed}}
        saas: {web: "north:store.web"}
        relations: [frontend web]`
	for _, version := range releases {
		for _, cloud := range []string{"lxd", "k8s"} {
			r := start(t, scenario, version, cloud)
			shop := r.login("south:shop")
			r.has("web:website joining")
			added := shop.call("Application.AddUnits", object{"application": "frontend", "num-units": 1})
			if cloud == "k8s" {
				added.fails("not supported")
				scale := object{"application-tag": "application-frontend", "scale-change": 1}
				added = shop.call("Application.ScaleApplications", object{"applications": list(scale)})
			}
			added.ok()
			r.has("web:website joined", "hook failed")
			resolved := object{"tags": entities("unit-frontend-0"), "retry": true}
			shop.call("Application.ResolveUnitErrors", resolved).ok()
			shop.call("Application.ResolveUnitErrors", resolved).fails("not in an error state")
			r.has("!fault", "no open port")
			open := object{"commands": "open-port 80/tcp", "applications": list("backend")}
			r.login("north:store").call("Action.Run", open).ok()
			r.has("!traffic")
		}
	}
}

func TestOnlyTheControllerModelsProxyIsUsed(t *testing.T) {
	r := start(t, related, "3.6")
	proxy := object{"config": object{"juju-https-proxy": "http://proxy.example.test:3128"}}
	for _, step := range []struct{ model, want string }{{"shop", "!Forbidden"}, {"controller", "Forbidden"}} {
		r.login("south:"+step.model).call("ModelConfig.ModelSet", proxy).ok()
		r.Cut("south", "north")
		r.Mend("south", "north")
		r.has(step.want)
	}
}

func TestSubnetSettingsThatAreRefused(t *testing.T) {
	store := start(t, related, "3.6").login("north:store")
	store.call("ModelConfig.ModelSet", object{"config": object{"egress-subnets": "0.0.0.0/0"}}).fails("not allowed")
	store.call("ModelConfig.ModelSet", object{"config": object{"saas-ingress-allow": ""}}).fails("empty")
}
