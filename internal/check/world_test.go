package check

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"testing"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
)

// world is a snapshot and a request under construction. It starts as the
// plainest healthy case: two machine controllers, on which north's store is to
// offer ledger-db:database to till in south's shop.
type world struct {
	snapshot     *juju.Snapshot
	north, south *juju.Controller
	store, shop  *juju.Model
	request      juju.Request
	goal         plan.Goal
}

const (
	northAddress = "192.0.2.10:17070"
	clusterIP    = "10.152.183.10:17070"
	clusterName  = "controller-service.controller-north.svc.cluster.local:17070"
)

var (
	errDenied   = &juju.Error{Kind: juju.PermissionDenied, Message: "permission denied"}
	errNotFound = &juju.Error{Kind: juju.NotFound, Message: "not found"}
	errBroken   = &juju.Error{Message: "database is locked"}

	database = juju.Endpoint{Name: "database", Role: juju.Provider, Interface: "postgresql_client"}
	db       = juju.Endpoint{Name: "db", Role: juju.Requirer, Interface: "postgresql_client"}
	metrics  = juju.Endpoint{Name: "metrics", Role: juju.Provider, Interface: "prometheus_scrape"}
)

func newWorld() *world {
	w := &world{snapshot: &juju.Snapshot{Store: map[string]juju.UUID{}, Controllers: map[string]*juju.Controller{}, Targets: map[juju.ModelRef]juju.Target{}}}
	w.north, w.south = w.controller("north", "192.0.2.10"), w.controller("south", "192.0.2.11")
	w.store, w.shop = w.model(w.north, "store"), w.model(w.south, "shop")
	deploy(w.store, "ledger-db", database, metrics)
	deploy(w.shop, "till", db)
	w.south.Records[w.store.UUID] = juju.Fact[juju.ExternalController]{Err: errNotFound}
	w.request.Offers = []juju.OfferRequest{{URL: juju.OfferURL{Model: w.store.Ref, Name: "ledger-db"}}}
	w.want(w.shop, "till")
	return w
}

func (w *world) controller(name, host string) *juju.Controller {
	address := juju.Address{Host: host, Port: 17070, Scope: "public"}
	c := &juju.Controller{
		Name:     name,
		Login:    juju.Login{UUID: juju.UUID(name), Version: juju.Version{Major: 3, Minor: 6, Patch: 14}, User: "admin", Superuser: true, Addresses: []juju.Address{address}},
		Provider: "lxd",
		Config:   juju.Know(juju.ControllerConfig{Name: name, APIPort: 17070}),
		Models:   juju.Know([]juju.ModelSummary{}),
		Users:    map[string]juju.Fact[juju.User]{},
		Clouds:   map[string]juju.Fact[juju.Cloud]{},
		Records:  map[juju.UUID]juju.Fact[juju.ExternalController]{},
		Dials:    map[string]juju.Dial{address.String(): {Stage: juju.DialOK}},
	}
	w.snapshot.Store[name], w.snapshot.Controllers[name] = c.UUID, c
	c.Own = w.model(c, "controller")
	return c
}

func (w *world) model(c *juju.Controller, name string) *juju.Model {
	m := &juju.Model{
		ModelSummary: juju.ModelSummary{
			Ref: juju.ModelRef{Controller: c.Name, Owner: "admin", Name: name}, UUID: juju.UUID(c.Name + "-" + name),
			IsController: name == "controller", Cloud: "lxd", Provider: "lxd", Access: juju.ModelAdmin,
		},
		Controller:    c,
		Listed:        true,
		Status:        juju.Know(juju.Status{Applications: map[string]juju.Application{}, SAAS: map[string]juju.SAAS{}, Offers: map[string]int{}}),
		Charms:        map[string]juju.Fact[juju.Charm]{},
		Config:        juju.Know(juju.ModelConfig{}),
		Blocks:        juju.Know([]juju.Block{}),
		Received:      map[string]juju.Fact[[]juju.Published]{},
		Offers:        juju.Know([]juju.Offer{}),
		Details:       map[string]juju.Fact[juju.ConsumeDetails]{},
		Members:       juju.Know(map[string]juju.ModelAccess{"admin": juju.ModelAdmin}),
		SecretBackend: juju.Know("auto"),
		IngressAllow:  juju.Know(cidrs("0.0.0.0/0", "::/0")),
	}
	c.Models.Value = append(c.Models.Value, m.ModelSummary)
	w.snapshot.Targets[m.Ref] = juju.Target{Model: m}
	return m
}

func cidrs(texts ...string) []netip.Prefix { return lists.Map(texts, netip.MustParsePrefix) }

func deploy(m *juju.Model, name string, endpoints ...juju.Endpoint) {
	m.Charms[name] = juju.Know(juju.Charm{Endpoints: slices.Clone(endpoints)})
	m.Status.Value.Applications[name] = juju.Application{Name: name, Units: []juju.Unit{{Name: name + "/0", Address: "10.0.0.5", Ports: []string{"5432/tcp"}}}}
}

func change(m *juju.Model, name string, edit func(*juju.Application)) {
	application := m.Status.Value.Applications[name]
	edit(&application)
	m.Status.Value.Applications[name] = application
}

func limit(m *juju.Model, application string, n int) {
	m.Charms[application].Value.Endpoints[0].Limit = n
}

// want adds a consumer to the request.
func (w *world) want(m *juju.Model, application string) *juju.ConsumerRequest {
	offer := w.asked()
	offer.Consumers = append(offer.Consumers, juju.ConsumerRequest{Application: juju.ApplicationRef{Model: m.Ref, Name: application}})
	return &offer.Consumers[len(offer.Consumers)-1]
}

func (w *world) asked() *juju.OfferRequest { return &w.request.Offers[0] }

func (w *world) till() *juju.ConsumerRequest { return &w.asked().Consumers[0] }

// kiosk adds a second consumer in shop.
func (w *world) kiosk() *juju.ConsumerRequest {
	deploy(w.shop, "kiosk", db)
	return w.want(w.shop, "kiosk")
}

// offer makes the requested offer exist.
func (w *world) offer() *juju.Offer {
	if offer := w.store.Offer("ledger-db"); offer != nil {
		return offer
	}
	offered := w.store.Charms["ledger-db"].Value.Endpoints[0]
	offered.Limit = 0
	w.store.Offers.Value = append(w.store.Offers.Value, juju.Offer{
		URL: juju.OfferURL{Model: w.store.Ref, Name: "ledger-db"}, UUID: "offer", Application: "ledger-db", Admin: true, Endpoints: []juju.Endpoint{offered},
		Users: []juju.Grant{{User: "admin", Access: juju.OfferAdmin}}, Connections: juju.Know([]juju.Connection{}),
	})
	w.store.Status.Value.Offers["ledger-db"] = 0
	w.advertise(w.north.Estimate().Addresses...)
	return w.offer()
}

// advertise gives the offer real consume details.
func (w *world) advertise(addresses ...string) {
	w.offer()
	w.store.Details["ledger-db"] = juju.Know(juju.ConsumeDetails{Controller: juju.ExternalController{Addresses: addresses, CACert: "ca"}})
}

// consume makes the SAAS exist.
func (w *world) consume(edits ...func(*juju.SAAS)) {
	saas := juju.SAAS{Name: "ledger-db", URL: w.offer().URL, Endpoints: w.offer().Endpoints, Status: "active"}
	for _, edit := range edits {
		edit(&saas)
	}
	w.shop.Status.Value.SAAS[saas.Name] = saas
}

func fault(fault juju.SAASFault, message string) func(*juju.SAAS) {
	return func(s *juju.SAAS) { s.Fault, s.Status, s.Message = fault, "error", message }
}

func link(m *juju.Model, status juju.RelationStatus, a, b string) *juju.Relation {
	end := func(text string) juju.RelationEnd {
		application, endpoint, _ := strings.Cut(text, ":")
		return juju.RelationEnd{Application: application, Endpoint: endpoint}
	}
	relations := &m.Status.Value.Relations
	*relations = append(*relations, juju.Relation{ID: len(*relations), Ends: []juju.RelationEnd{end(a), end(b)}, Status: status})
	return &(*relations)[len(*relations)-1]
}

func (w *world) connect(from juju.UUID, status juju.RelationStatus) *juju.Connection {
	connections := &w.offer().Connections.Value
	*connections = append(*connections, juju.Connection{Model: from, RelationID: 7 + len(*connections), User: "admin", Endpoint: "database", Status: status})
	return &(*connections)[len(*connections)-1]
}

// relate makes till's relation exist on both sides.
func (w *world) relate(status juju.RelationStatus) *juju.Connection {
	w.consume()
	link(w.shop, status, "till:db", "ledger-db:database")
	return w.connect(w.shop.UUID, status)
}

// onKubernetes moves a model to a cluster whose API is at endpoint.
func onKubernetes(m *juju.Model, cluster juju.ClusterID, endpoint string) {
	m.Kubernetes, m.Cloud, m.Provider = true, "k8s", "kubernetes"
	m.Controller.Clouds["k8s"] = juju.Know(juju.Cloud{Type: "kubernetes", Endpoint: endpoint, Cluster: cluster})
}

// clusterOnly moves a controller into a cluster, with no way in from outside.
func clusterOnly(c *juju.Controller, cluster juju.ClusterID, ip string) {
	c.Models.Value[0].Kubernetes, c.Models.Value[0].Cloud, c.Provider = true, "k8s", "kubernetes"
	c.Addresses, c.Dials = []juju.Address{{Host: ip, Port: 17070, Scope: "local-cloud"}}, nil
	c.Tunnel = &juju.Tunnel{Namespace: "controller-" + c.Name, Cluster: cluster, Service: juju.Know(juju.Service{Type: "ClusterIP", ClusterIP: ip})}
}

func (w *world) hideNorth() { clusterOnly(w.north, "one", juju.HostOf(clusterIP)) }

func onCloud(m *juju.Model) { m.Cloud, m.Provider = "aws", "ec2" }

func as(c *juju.Controller, user string) { c.User, c.Superuser = user, false }

// consumeOnly leaves bob with nothing on north but consume on the offer.
func (w *world) consumeOnly() {
	offer := w.offer()
	offer.Admin, offer.Application, offer.Connections = false, "", juju.Fact[[]juju.Connection]{}
	offer.Users = []juju.Grant{{User: "bob", Access: juju.OfferConsume}}
	as(w.north, "bob")
	w.north.Models.Value = nil
	*w.store = juju.Model{
		ModelSummary: juju.ModelSummary{Ref: w.store.Ref, UUID: w.store.UUID}, Controller: w.north,
		Status: juju.Fact[juju.Status]{Err: errDenied}, Offers: w.store.Offers, Details: w.store.Details,
	}
}

// reader leaves bob with read access to the model, which does not show an offer's application.
func (w *world) reader() {
	offer := w.offer()
	offer.Admin, offer.Application, offer.Connections = false, "", juju.Fact[[]juju.Connection]{}
	offer.Users = []juju.Grant{{User: "bob", Access: juju.OfferConsume}}
	as(w.north, "bob")
	w.store.Access = juju.ModelRead
	w.store.Status.Value = w.store.Status.Value.Trim(nil)
}

func (w *world) probe(results map[string]juju.DialStage) {
	w.south.Probes = map[string]juju.Fact[juju.Dial]{}
	for address, stage := range results {
		w.south.Probes[address] = juju.Know(juju.Dial{Stage: stage})
	}
}

func (w *world) stored(addresses ...string) {
	w.south.Records[w.store.UUID] = juju.Know(juju.ExternalController{Addresses: addresses})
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
		return fmt.Sprintf("%s %s %s\n  %s\n  %s\n    %s", f.Status, f.ID, f.Subject, f.Detail, f.Why, strings.Join(f.Fix, "\n    "))
	}), "\n")
}

func testRules(t *testing.T, id juju.CheckID, rules []rule) {
	t.Helper()
	for _, r := range rules {
		t.Run(r.summary, func(t *testing.T) {
			w := newWorld()
			r.setup(w)
			findings := lists.Filter(Run(w.snapshot, w.plan(t)), func(f Finding) bool { return f.ID == id })
			text := words(findings)
			t.Log("\n" + text)
			if got := verdicts(findings); got != r.want {
				t.Errorf("got %q, want %q", got, r.want)
			}
			for _, part := range r.says {
				if !strings.Contains(text, part) {
					t.Errorf("the findings lack %q", part)
				}
			}
			for _, f := range findings {
				if f.Subject == "" || f.Detail == "" || f.Status != Pass && (f.Why == "" || len(f.Fix) == 0) || strings.Contains(text, "%!") {
					t.Errorf("a finding is incomplete: %+v", f)
				}
			}
		})
	}
}
