package sandbox_test

import (
	"encoding/base64"
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"
)

// stored reads a file of the client store. A cookie jar is YAML too.
func (r *rig) stored(name string) reply {
	r.t.Helper()
	out := reply{t: r.t}
	data, err := os.ReadFile(filepath.Join(r.StoreDir(), name))
	if err == nil {
		err = yaml.Unmarshal(data, &out.value)
	}
	if err != nil {
		r.t.Fatal(err)
	}
	return out
}

func (r *rig) macaroons(controller string) []any { return r.cookie(controller, 0) }

func (r *rig) cookie(controller string, index int) []any {
	r.t.Helper()
	data, err := base64.StdEncoding.DecodeString(r.stored("cookies/" + controller + ".json").at(strconv.Itoa(index) + ".Value").value.(string))
	if err != nil {
		r.t.Fatal(err)
	}
	return list(json.RawMessage(data))
}

func TestPasswordLoginAndWhatFollows(t *testing.T) {
	r := start(t, `
controllers:
  north: {users: {bob: {password: pw}, off: {password: pw, disabled: true}}, models: {store: , moving: {migrating: true}}}
  strict: {version: 3.3.0, users: {bob: {password: pw}}}
  old: {version: "2.9", cloud: k8s, models: {store: }}`)
	login := func(target, user, password string) reply {
		return r.open(target, nil).call("Admin.Login", object{"auth-tag": "user-" + user, "credentials": password})
	}
	login("north", "bob", "wrong").fails("[unauthorized access] invalid entity name or password")
	login("north", "off", "pw").fails("invalid entity name or password")
	login("north:store", "bob", "pw").fails("[unauthorized access] permission denied")
	login("north", "bob", "pw").ok().has(`"controller-access":"login"`, `"192.0.2.10"`, "local-machine", "ApplicationOffers", `!"Client"`)

	for controller, failure := range map[string]string{"strict": "[incompatible client]", "north": ""} {
		c := r.open(controller, nil)
		c.call("Pinger.Ping", nil).fails("[not implemented]")
		c.adopt(c.call("Admin.Login", object{"auth-tag": "user-bob", "credentials": "pw", "client-version": "4.0-beta1"}))
		c.call("ModelManager.ListModels", object{"tag": "user-bob"}).ok()
		c.call("Controller.ControllerConfig", nil).fails(failure)
	}

	c := r.login("north")
	c.versions["Client"], c.versions["Cloud"] = 8, 99
	c.call("Client.FullStatus", nil).fails("not supported for controller API connection")
	c.call("Cloud.Cloud", nil).fails("[not implemented] unknown version")
	c.call("Controller.DestroyController", nil).fails("[not implemented]")
	r.login("old:store").call("FirewallRules.ListFirewallRules", nil).fails("not supported on container models")
	c = r.login("north:moving")
	c.status().at("model.model-status").has("migrating")
	c.call("Block.List", nil).fails("[model migration in progress]")
}

func TestCookieLogin(t *testing.T) {
	r := start(t, `
controllers:
  north: {client: {user: bob, login: cookie}}
  south: {client: {login: cookie, credential: expired}}`)
	r.stored("accounts.yaml").has("!password")
	r.stored("cookies/north.json").at("0.Domain").has(r.Contact("north").UUID)
	r.open("north", nil).call("Admin.Login", object{"auth-tag": "user-bob", "macaroons": r.macaroons("north")}).ok().has("user-bob", "facades")
	r.open("north", nil).call("Admin.Login", object{"auth-tag": "user-admin", "macaroons": r.macaroons("north")}).fails("permission denied")
	c := r.open("south", nil)
	c.call("Admin.Login", object{"auth-tag": "user-admin", "macaroons": r.macaroons("south")}).ok().has("discharge-required", "!facades")
	c.call("Admin.Login", object{"auth-tag": "user-admin", "credentials": r.Contact("south").Password}).ok().has("facades")
}

func TestMigratedModelRedirects(t *testing.T) {
	r := start(t, `controllers: {north: , east: {models: {store: {migrated-from: north}}}}`)
	uuid := r.ModelUUID("east:store")
	r.stored("models.yaml").at("controllers.north").has(uuid)
	refusal := r.open("north:"+uuid, nil).call("Admin.Login", object{"auth-tag": "user-admin", "credentials": r.Contact("north").Password})
	refusal.fails("[redirection required]")
	reply{t: t, value: refusal.frame["error-info"]}.has(r.Contact("east").UUID, "BEGIN CERTIFICATE", "192.0.2.10")

	r.RemakeModel("east:store")
	r.open("east:"+uuid, nil).call("Admin.Login", object{"auth-tag": "user-admin", "credentials": r.Contact("east").Password}).fails("[model not found]")
}

const jaas = `
jaas: {jaas: {controllers: [north, south], dangling-offers: [alice@example.test/store.old], %s}}
controllers:
  north: {models: {store: {applications: {ledger-db: }}}}
  south: {version: "4.0", models: {shop: {applications: {till: }}}}`

func (r *rig) jaasLogin(target, version string) (*client, reply) {
	c := r.open(target, http.Header{"X-Juju-Clientversion": {version}})
	c.versions["Admin"] = 4
	return c, c.call("Admin.LoginWithSessionToken", object{"session-token": r.stored("accounts.yaml").at("controllers.jaas.access-token").value})
}

func TestJAAS(t *testing.T) {
	for public, want := range map[string]string{"north.example.test": "db:database joined\n", "192.0.2.10": "doesn't contain any IP SANs"} {
		r := start(t, jaas, "public-addresses: {north: "+public+"}")
		r.stored("controllers.yaml").has(`"oidc-login":true`, "jaas.example.test:443", "!north")
		r.open("jaas", nil).call("Admin.Login", nil).fails("JIMM does not support login from old clients")
		_, refused := r.jaasLogin("jaas:shop", "")
		refused.fails("[not supported]")
		front, login := r.jaasLogin("jaas", "4.0.0")
		login.has(`"server-version":"3.6.14"`, "!servers")
		front.adopt(login)
		shop, login := r.jaasLogin("jaas:shop", "4.0.0")
		shop.adopt(login)

		r.offer(front, "db", "ledger-db", "database").ok()
		r.offer(front, "db", "ledger-db", "database").fails("[already exists]")
		r.offer(front, "old", "ledger-db", "database").fails("[already exists]")
		front.call("ApplicationOffers.DestroyOffers", object{"offer-urls": list("store.old")}).fails("[not found]")
		details := front.details("store.db")
		details.has(`"ca-cert":""`, public)
		shop.consume(details, "").ok()
		shop.relate("till", "db").ok()
		r.has(want)
	}
}

func TestOtherJAASLogins(t *testing.T) {
	r := start(t, jaas, "client: {credential: expired}")
	c, refused := r.jaasLogin("jaas", "")
	refused.fails("[session token invalid]")
	c.call("Admin.LoginDevice", nil).ok().has("verification-uri")
	token := c.call("Admin.GetDeviceSessionToken", nil).ok().at("session-token").value
	c.call("Admin.LoginWithSessionToken", object{"session-token": token}).ok().has("user-alice@example.test")

	r = start(t, strings.Replace(jaas, "alice@example.test/", "", 1), "client: {login: client-credentials}")
	c = r.open("jaas", nil)
	c.versions["Admin"] = 4
	_, secret, _ := strings.Cut(strings.Join(r.Env(), "\n"), "JUJU_CLIENT_SECRET=")
	c.call("Admin.LoginWithClientCredentials", object{"client-id": "xrel", "client-secret": "wrong"}).fails("[unauthorized access]")
	c.call("Admin.LoginWithClientCredentials", object{"client-id": "xrel", "client-secret": secret}).ok().has("xrel@serviceaccount")

	r = start(t, jaas, "redirects: true")
	login := object{"macaroons": r.macaroons("jaas")}
	c = r.open("jaas:store", nil)
	c.call("Admin.Login", login).fails("[redirection required]")
	c.call("Admin.RedirectInfo", nil).ok().has("192.0.2.10", "BEGIN CERTIFICATE")
	r.open("north:store", nil).call("Admin.Login", login).ok().has("discharge-required")
	r.stored("cookies/jaas.json").at("1.Domain").has("192.0.2.10")
	r.open("north:store", nil).call("Admin.Login", object{"macaroons": r.cookie("jaas", 1)}).ok().has(`"model-access":"admin"`)
}
