package sandbox_test

import (
	"crypto/tls"
	"crypto/x509"
	"slices"
	"strings"
	"testing"
	"time"

	"juju-xrel/internal/sandbox"
)

func TestRelationDataAndServiceAddress(t *testing.T) {
	r := start(t, `
controllers:
  north:
    cloud: eks
    models:
      store:
        applications:
          backend:
            units: 2
            service-address: 172.16.1.201
            publishes: cluster-ip
            relation-data:
              website: {application: {url: "http://front/"}, unit: {port: 80}, units: {1: {port: 81}}}
        offers: {web: "backend:website"}
  south: {models: {shop: {applications: {frontend: }, saas: {web: "north:store.web"}, relations: [frontend web]}}}`)
	data := r.login("south:shop").call("Application.UnitsInfo", entities("unit-frontend-0")).ok()
	data = data.at("results.0.result.relation-data.0")
	data.at("ApplicationData").has(`{"url":"http://front/"}`)
	data.at("unit-relation-data.web/0").has(`"port":"80"`, `"ingress-address":"172.16.1.201"`)
	data.at("unit-relation-data.web/1").has(`"port":"81"`)
	r.login("north:store").status().at("applications.backend.public-address").has("172.16.1.201")
	r.has("!traffic")
}

func TestOneUnitOfSeveralFails(t *testing.T) {
	r := start(t, `
controllers:
  south:
    models:
      shop:
        applications:
          backend: {units: 2, status: active, unit-states: {1: {status: waiting, message: standby}}}
          frontend: {units: 2, unit-states: {1: {fail-hook: backend-relation-changed}}}
        relations: [frontend backend]`)
	shop := r.login("south:shop")
	applications := shop.status().at("applications")
	applications.at("backend.status").has("active")
	applications.at("backend.units.backend/1.workload-status").has("waiting", "standby")
	applications.at("frontend.status").has("hook failed")
	applications.at("frontend.units.frontend/0").has("!hook failed")
	related := r.State().Models["south:admin/shop"].Relations["frontend:backend backend:website"]
	if related.Fault != "" || !slices.Equal(related.FailedUnits, []string{"frontend/1"}) {
		t.Errorf("got %+v", related)
	}
	r.MendHook("south:shop.frontend")
	shop.status().has("!hook failed", "standby")
}

const certified = `
controllers:
  north: {%s, models: {store: {applications: {backend: }, offers: {web: "backend:website"}}}}
  south: {%s, models: {shop: {applications: {frontend: }, saas: {web: "north:store.web"}, relations: [frontend web]}}}`

func TestBadCertificatesShowAtTheNextDial(t *testing.T) {
	for _, c := range []struct{ north, south, want string }{
		{"<<: {}", "records: {north: {wrong-ca: true}}", "signed by unknown authority"},
		{"certificate-lifetime: 1m", "<<: {}", "certificate has expired"},
	} {
		r := start(t, certified, c.north, c.south)
		r.wait(time.Hour)
		r.has("!x509")
		r.Cut("south", "north")
		r.Mend("south", "north")
		r.has(c.want)
	}
}

func TestClientsSeeAnExpiredCertificate(t *testing.T) {
	contact := start(t, certified, "certificate-lifetime: -24h", "<<: {}").Contact("north")
	config := &tls.Config{RootCAs: x509.NewCertPool(), ServerName: "juju-apiserver"}
	config.RootCAs.AppendCertsFromPEM([]byte(contact.CACert))
	_, err := (&tls.Dialer{Config: config}).DialContext(t.Context(), "tcp", contact.Addr)
	if err == nil || !strings.Contains(err.Error(), "expired") {
		t.Errorf("got %v", err)
	}
}

func TestHangs(t *testing.T) {
	r := start(t, `controllers: {south: {models: {stuck: {hangs: [Client.FullStatus]}, shop: }}}`)
	stuck := r.login("south:stuck")
	stuck.send("Client.FullStatus", nil)
	stuck.call("Block.List", nil).ok().has("results")
	r.login("south:shop").status().has(`"shop"`)
	r.DropConnections("south")
	stuck.receive().fails("dropped")
}

func TestOddReplies(t *testing.T) {
	r := start(t, related, "3.6")
	north := r.login("north")
	for want, fault := range map[string]sandbox.Fault{
		`{"user-models":null}`: sandbox.NullLists(),
		`{"user-models":[]}`:   sandbox.EmptyLists(),
		`{"other":1}`:          sandbox.Respond(`{"other":1}`),
	} {
		r.Intercept(func(sandbox.Call) sandbox.Fault { return fault })
		north.call("ModelManager.ListModels", object{"tag": "user-admin"}).ok().has(want)
	}
}
