package check

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"testing"

	"juju-xrel/internal/finding"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// world is a snapshot and a request under construction. It starts as the
// plainest healthy case: two machine controllers, on which north's store is to
// offer ledger-db:database to till in south's shop.
type world struct {
	snapshot     *topology.Graph
	north, south *topology.Controller
	store, shop  *topology.Model
	request      manifest.Request
	goal         plan.Goal
}

const (
	northAddress = "192.0.2.10:17070"
	clusterIP    = "10.152.183.10:17070"
	clusterName  = "controller-service.controller-north.svc.cluster.local:17070"
)

var (
	errDenied   = &state.Fault{Kind: state.PermissionDenied, Message: "permission denied"}
	errNotFound = &state.Fault{Kind: state.NotFound, Message: "not found"}
	errBroken   = &state.Fault{Message: "database is locked"}

	database = state.Endpoint{Name: "database", Role: state.Provider, Interface: "postgresql_client"}
	db       = state.Endpoint{Name: "db", Role: state.Requirer, Interface: "postgresql_client"}
	metrics  = state.Endpoint{Name: "metrics", Role: state.Provider, Interface: "prometheus_scrape"}
)

func newWorld() *world {
	w := &world{snapshot: &topology.Graph{Store: map[string]juju.UUID{}, Controllers: map[string]*topology.Controller{}, Targets: map[juju.ModelRef]topology.Target{}}}
	w.north, w.south = w.controller("north", "192.0.2.10"), w.controller("south", "192.0.2.11")
	w.store, w.shop = w.model(w.north, "store"), w.model(w.south, "shop")
	deploy(w.store, "ledger-db", database, metrics)
	deploy(w.shop, "till", db)
	w.south.Records[w.store.UUID] = state.Missing[state.ExternalController](errNotFound)
	w.request.Offers = []manifest.OfferRequest{{URL: juju.OfferURL{Model: w.store.Ref, Name: "ledger-db"}}}
	w.want(w.shop, "till")
	return w
}

func (w *world) controller(name, host string) *topology.Controller {
	address := state.Address{Host: host, Port: 17070, Scope: "public"}
	c := &topology.Controller{Controller: state.Controller{
		Name:     name,
		Login:    state.Login{UUID: juju.UUID(name), Version: juju.Version{Major: 3, Minor: 6, Patch: 14}, User: "admin", Superuser: true, Addresses: []state.Address{address}},
		Provider: "lxd",
		Config:   state.Know(state.ControllerConfig{Name: name, APIPort: 17070}),
		Models:   state.Know([]state.ModelSummary{}),
		Users:    map[string]state.Fact[state.User]{},
		Clouds:   map[string]state.Fact[state.Cloud]{},
		Records:  map[juju.UUID]state.Fact[state.ExternalController]{},
		Dials:    map[string]state.Dial{address.String(): {Stage: state.DialOK}},
	}}
	w.snapshot.Store[name], w.snapshot.Controllers[name] = c.UUID, c
	c.Own = w.model(c, "controller")
	return c
}

func (w *world) model(c *topology.Controller, name string) *topology.Model {
	m := &topology.Model{Controller: c, Model: state.Model{
		ModelSummary: state.ModelSummary{
			Ref: juju.ModelRef{Controller: c.Name, Owner: "admin", Name: name}, UUID: juju.UUID(c.Name + "-" + name),
			IsController: name == "controller", Cloud: "lxd", Provider: "lxd", Access: juju.ModelAdmin,
		},
		Presence:      state.Present,
		Listed:        true,
		Status:        state.Know(state.Status{Applications: map[string]state.Application{}, SAAS: map[string]state.SAAS{}, Offers: map[string]int{}}),
		Charms:        map[string]state.Fact[state.Charm]{},
		Config:        state.Know(state.ModelConfig{}),
		Blocks:        state.Know([]state.Block{}),
		Received:      map[string]state.Fact[[]state.Published]{},
		Offers:        state.Know([]state.Offer{}),
		Details:       map[string]state.Fact[state.ExternalController]{},
		Members:       state.Know(map[string]juju.ModelAccess{"admin": juju.ModelAdmin}),
		SecretBackend: state.Know("auto"),
		IngressAllow:  state.Know(cidrs("0.0.0.0/0", "::/0")),
	}}
	c.Models.Value = append(c.Models.Value, m.ModelSummary)
	w.snapshot.Targets[m.Ref] = topology.Target{Model: m}
	w.snapshot.Models = append(w.snapshot.Models, m)
	w.snapshot.Views = w.snapshot.Models
	return m
}

func cidrs(texts ...string) []netip.Prefix { return lists.Map(texts, netip.MustParsePrefix) }

func deploy(m *topology.Model, name string, endpoints ...state.Endpoint) {
	m.Charms[name] = state.Know(state.Charm{Endpoints: slices.Clone(endpoints)})
	m.Status.Value.Applications[name] = state.Application{Name: name, Units: []state.Unit{{Name: name + "/0", Address: "10.0.0.5", Ports: []string{"5432/tcp"}}}}
}

func change(m *topology.Model, name string, edit func(*state.Application)) {
	application := m.Status.Value.Applications[name]
	edit(&application)
	m.Status.Value.Applications[name] = application
}

func limit(m *topology.Model, application string, n int) {
	m.Charms[application].Value.Endpoints[0].Limit = n
}

// want adds a consumer to the request.
func (w *world) want(m *topology.Model, application string) *manifest.ConsumerRequest {
	offer := w.asked()
	offer.Consumers = append(offer.Consumers, manifest.ConsumerRequest{Application: juju.ApplicationRef{Model: m.Ref, Name: application}})
	return &offer.Consumers[len(offer.Consumers)-1]
}

func (w *world) asked() *manifest.OfferRequest { return &w.request.Offers[0] }

func (w *world) till() *manifest.ConsumerRequest { return &w.asked().Consumers[0] }

// kiosk adds a second consumer in shop.
func (w *world) kiosk() *manifest.ConsumerRequest {
	deploy(w.shop, "kiosk", db)
	return w.want(w.shop, "kiosk")
}

// offer makes the requested offer exist.
func (w *world) offer() *state.Offer {
	if offer := w.store.Offer("ledger-db"); offer != nil {
		return offer
	}
	offered := w.store.Charms["ledger-db"].Value.Endpoints[0]
	offered.Limit = 0
	w.store.Offers.Value = append(w.store.Offers.Value, state.Offer{
		URL: juju.OfferURL{Model: w.store.Ref, Name: "ledger-db"}, UUID: "offer", Application: "ledger-db", Admin: true, Endpoints: []state.Endpoint{offered},
		Users: []juju.Grant{{User: "admin", Access: juju.OfferAdmin}}, Connections: state.Know([]state.Connection{}),
	})
	w.store.Status.Value.Offers["ledger-db"] = 0
	w.advertise(w.north.Estimate().Addresses...)
	return w.offer()
}

// advertise gives the offer real consume details.
func (w *world) advertise(addresses ...string) {
	w.offer()
	w.store.Details["ledger-db"] = state.Know(state.ExternalController{Addresses: addresses, CACert: "ca"})
}

// consume makes the SAAS exist.
func (w *world) consume(edits ...func(*state.SAAS)) {
	saas := state.SAAS{Name: "ledger-db", URL: w.offer().URL, Endpoints: w.offer().Endpoints, Status: "active"}
	for _, edit := range edits {
		edit(&saas)
	}
	w.shop.Status.Value.SAAS[saas.Name] = saas
}

func fault(fault state.SAASFault, message string) func(*state.SAAS) {
	return func(s *state.SAAS) { s.Fault, s.Status, s.Message = fault, "error", message }
}

func link(m *topology.Model, status state.RelationStatus, a, b string) *state.Relation {
	end := func(text string) state.RelationEnd {
		application, endpoint, _ := strings.Cut(text, ":")
		return state.RelationEnd{Application: application, Endpoint: endpoint}
	}
	relations := &m.Status.Value.Relations
	*relations = append(*relations, state.Relation{ID: len(*relations), Ends: []state.RelationEnd{end(a), end(b)}, Status: status})
	return &(*relations)[len(*relations)-1]
}

func (w *world) connect(from juju.UUID, status state.RelationStatus) *state.Connection {
	connections := &w.offer().Connections.Value
	*connections = append(*connections, state.Connection{Model: from, RelationID: 7 + len(*connections), User: "admin", Endpoint: "database", Status: status})
	return &(*connections)[len(*connections)-1]
}

// relate makes till's relation exist on both sides.
func (w *world) relate(status state.RelationStatus) *state.Connection {
	w.consume()
	link(w.shop, status, "till:db", "ledger-db:database")
	return w.connect(w.shop.UUID, status)
}

// onKubernetes moves a model to a cluster whose API is at endpoint.
func onKubernetes(m *topology.Model, cluster state.ClusterID, endpoint string) {
	m.Kubernetes, m.Cloud, m.Provider = true, "k8s", "kubernetes"
	m.Controller.Clouds["k8s"] = state.Know(state.Cloud{Type: "kubernetes", Endpoint: endpoint, Cluster: cluster})
}

// clusterOnly moves a controller into a cluster, with no way in from outside.
func clusterOnly(c *topology.Controller, cluster state.ClusterID, ip string) {
	c.Models.Value[0].Kubernetes, c.Models.Value[0].Cloud, c.Provider = true, "k8s", "kubernetes"
	c.Addresses, c.Dials = []state.Address{{Host: ip, Port: 17070, Scope: "local-cloud"}}, nil
	c.Tunnel = state.Tunnel{APIHost: "https://127.0.0.1:16443", Namespace: "controller-" + c.Name, Cluster: cluster, Service: state.Know(state.Service{Type: "ClusterIP", ClusterIP: ip})}
}

func (w *world) hideNorth() { clusterOnly(w.north, "one", state.HostOf(clusterIP)) }

func onCloud(m *topology.Model) { m.Cloud, m.Provider = "aws", "ec2" }

func as(c *topology.Controller, user string) { c.User, c.Superuser = user, false }

// consumeOnly leaves bob with nothing on north but consume on the offer.
func (w *world) consumeOnly() {
	offer := w.offer()
	offer.Admin, offer.Application, offer.Connections = false, "", state.Fact[[]state.Connection]{}
	offer.Users = []juju.Grant{{User: "bob", Access: juju.OfferConsume}}
	as(w.north, "bob")
	w.north.Models.Value = nil
	*w.store = topology.Model{Controller: w.north, Model: state.Model{
		ModelSummary: state.ModelSummary{Ref: w.store.Ref, UUID: w.store.UUID},
		Status:       state.Missing[state.Status](errDenied), Offers: w.store.Offers, Details: w.store.Details,
	}}
}

// reader leaves bob with read access to the model, which does not show an offer's application.
func (w *world) reader() {
	offer := w.offer()
	offer.Admin, offer.Application, offer.Connections = false, "", state.Fact[[]state.Connection]{}
	offer.Users = []juju.Grant{{User: "bob", Access: juju.OfferConsume}}
	as(w.north, "bob")
	w.store.Access = juju.ModelRead
	for name, application := range w.store.Status.Value.Applications {
		application.Units = nil
		w.store.Status.Value.Applications[name] = application
	}
}

func (w *world) probe(results map[string]state.DialStage) {
	w.south.Probes = map[string]state.Fact[state.Dial]{}
	for address, stage := range results {
		w.south.Probes[address] = state.Know(state.Dial{Stage: stage})
	}
}

func (w *world) stored(addresses ...string) {
	w.south.Records[w.store.UUID] = state.Know(state.ExternalController{Addresses: addresses, CACert: "ca"})
}

func (w *world) plan(t testing.TB) *plan.Plan {
	t.Helper()
	p, err := plan.Make(w.request, w.snapshot, w.goal)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// rule is one case of a check.
type rule struct {
	summary string
	setup   func(*world)
	// want is the status of each finding, with its evidence and "ignored" if it has them.
	want string
	// says lists parts of the findings' words.
	says []string
}

func says(parts ...string) []string { return parts }

func verdicts(findings []Finding) string {
	return strings.Join(lists.Map(findings, func(f Finding) string {
		verdict := strings.TrimSpace(f.Status.String() + " " + string(f.Evidence))
		if f.Ignored {
			verdict += " ignored"
		}
		return verdict
	}), ", ")
}

func words(findings []Finding) string {
	return strings.Join(lists.Map(findings, func(f Finding) string {
		return fmt.Sprintf("%s %s %s\n  %s\n  %s\n    %s", f.Status, f.ID, f.Subject, f.Detail, f.Why, strings.Join(f.FixLines(), "\n    "))
	}), "\n")
}

func testRules(t *testing.T, id finding.ID, rules []rule) {
	t.Helper()
	for _, r := range rules {
		t.Run(r.summary, func(t *testing.T) {
			w := newWorld()
			r.setup(w)
			findings := lists.Filter(Run(w.snapshot, w.plan(t)), func(f Finding) bool { return f.ID == id && !f.Skipped })
			text := words(findings)
			t.Log("\n" + text)
			if got := verdicts(findings); got != r.want {
				t.Errorf("got %q, want %q", got, r.want)
			}
			holdToDeclaredFacts(t, w, id)
			for _, part := range r.says {
				if !strings.Contains(text, part) {
					t.Errorf("the findings lack %q", part)
				}
			}
			for _, f := range findings {
				if f.Subject == "" || f.Detail == "" || f.Status != Pass && (f.Why == "" || len(f.FixLines()) == 0) || strings.Contains(text, "%!") {
					t.Errorf("a finding is incomplete: %+v", f)
				}
			}
		})
	}
}
