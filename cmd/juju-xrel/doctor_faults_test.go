package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"

	"juju-xrel/internal/report"
)

// soundEstate has one healthy relation that passes a secret, on a release with no known fault.
const soundEstate = `
controllers:
  north:
    version: 3.6.9
    users: {bob: login}
    models:
      store:
        applications: {ledger-db: {charm: ledger-db}}
        offers: {ledger-db: {application: ledger-db, endpoints: [database], grant: {bob: consume}}}
  south:
    version: 3.6.9
    models:
      shop:
        applications: {till: {charm: till}}
        saas: {ledger-db: {offer: "north:store.ledger-db", user: bob}}
        relations: ["till:db ledger-db"]
`

// estateParts names the places in soundEstate that a case may change.
var estateParts = map[string]string{
	"north": "controllers north",
	"store": "controllers north models store",
	"db":    "controllers north models store applications ledger-db",
	"offer": "controllers north models store offers ledger-db",
	"south": "controllers south",
	"shop":  "controllers south models shop",
	"till":  "controllers south models shop applications till",
	"saas":  "controllers south models shop saas ledger-db",
	"all":   "controllers",
	"top":   "",
}

// estateWith starts soundEstate with some keys of its parts replaced, as in "north: {down: true}".
func estateWith(t *testing.T, changes string) *rig {
	t.Helper()
	var scenario yamlMap
	var parts map[string]yamlMap
	err := cmp.Or(yaml.Unmarshal([]byte(soundEstate), &scenario), yaml.Unmarshal([]byte("{"+changes+"}"), &parts))
	if err != nil {
		t.Fatal(err)
	}
	places := map[string]yamlMap{}
	for name := range parts {
		places[name] = scenario
		for key := range strings.FieldsSeq(estateParts[name]) {
			places[name] = places[name][key].(yamlMap)
		}
	}
	for name, keys := range parts {
		maps.Copy(places[name], keys)
	}
	return newRigOf(t, scenario)
}

// doctor runs that command whatever its verdict, and requires that it change nothing.
func (r *rig) doctor(t *testing.T, arguments string) (report.Doctor, result) {
	t.Helper()
	r.ResetCalls()
	got, err := r.run(t.Context(), nil, strings.Fields("doctor --format json --exit-code "+arguments)...)
	var document report.Doctor
	if err != nil || json.Unmarshal([]byte(got.stdout), &document) != nil {
		t.Fatalf("doctor %s: %v\n%s", arguments, err, got)
	}
	if sent := r.changes(); len(sent) > 0 && !strings.Contains(arguments, "--probe") {
		t.Errorf("doctor %s sent %v", arguments, sent)
	}
	return document, got
}

// complaintsOf gives a line for each finding that is no pass, and for all that was not read.
func complaintsOf(document report.Doctor) []string {
	var lines []string
	for _, c := range document.Checks {
		if c.Status != "pass" {
			lines = append(lines, fmt.Sprintf("%s %s: %s. %s", c.Status, c.ID, c.Detail, c.Why))
		}
	}
	for _, gap := range document.Unread {
		lines = append(lines, fmt.Sprintf("unread %s: %s", gap.Name, gap.Detail))
	}
	return lines
}

// requireComplaint takes "STATUS CHECK: WORDS", of which the words may stand anywhere in the finding.
func requireComplaint(t *testing.T, document report.Doctor, want string) {
	t.Helper()
	head, words, _ := strings.Cut(want, ": ")
	lines := complaintsOf(document)
	says := func(line string) bool { return strings.HasPrefix(line, head+":") && strings.Contains(line, words) }
	if !slices.ContainsFunc(lines, says) {
		t.Errorf("want %q, got:\n%s", want, strings.Join(lines, "\n"))
	}
}

func inState(state string) string {
	return `shop: {relations: [{between: "till:db ledger-db", state: ` + state + `}]}`
}

const (
	idle         = "shop: {relations: []}"
	held         = "saas: {state: held}"
	onKubernetes = "version: 3.6.9, cloud: k8s, service-type: loadbalancer"
)

// simulatedFaults has each fault that a scenario can hold. key is its word in the sandbox's manual.
// then is a juju command that is run on the estate.
// A case wants a finding, or else names the words with which doctor's page says that no client can see it.
var simulatedFaults = []struct{ key, changes, then, arguments, want, unseen string }{
	{key: "down", changes: "north: {down: true}", want: "unread north: "},
	{key: "down", changes: "north: {down: true}", arguments: "south", want: "fail relation-health: cannot reach north"},
	{key: "cannot-reach", changes: "south: {cannot-reach: [north]}", want: "fail relation-health: a firewall"},
	{key: "cannot-reach", changes: "south: {cannot-reach: [north]}, " + idle,
		want: "warn relation-health: has no relation"},
	{key: "held", changes: "south: {cannot-reach: [north]}, " + held, arguments: "--probe",
		want: "fail controller-record: cannot connect to any address"},
	{key: "held", changes: "south: {cannot-reach: [north]}, " + held, unseen: "A path that is cut under a connection"},
	{key: "service-type", changes: "north: {cloud: k8s, service-type: cluster}",
		want: "fail controller-service-type: cluster-only"},
	{key: "addresses", changes: "north: {addresses: [north-0]}", want: "fail dns-reachability: without a domain"},
	{key: "peers", changes: "north: {addresses: [{value: 192.0.2.9, peers: refused}]}", arguments: "--probe",
		want: "fail dns-reachability: connection refused"},
	{key: "records", changes: "south: {records: {north: {addresses: [192.0.2.99]}}}, " + held,
		want: "warn controller-record: has stored 192.0.2.99"},
	{key: "wrong-ca", changes: "south: {records: {north: {wrong-ca: true}}}, " + held,
		want: "warn controller-record: CA certificate"},
	{key: "certificate-lifetime", changes: "north: {certificate-lifetime: 72h}",
		want: "warn certificate: within 3 days"},
	{key: "certificate-lifetime", changes: "north: {certificate-lifetime: -1h}", want: "fail certificate: expired on"},
	{key: "certificate-lifetime", changes: "north: {certificate-lifetime: -1h}", arguments: "south:shop",
		want: "fail certificate: expired on"},
	{key: "proxy-allows",
		changes:   `south: {models: {controller: {config: {juju-https-proxy: "http://proxy.example.test:3128"}}}}`,
		arguments: "south", want: "warn http-proxy: proxy.example.test"},
	{key: "disabled", changes: "north: {users: {bob: {disabled: true}}}", want: "fail access: bob is disabled"},
	{key: "grant", changes: "offer: {grant: {}}, saas: {state: renewed}", want: "fail access: no longer has consume"},
	{key: "grant", changes: "offer: {grant: {}}, store: {access: {bob: admin}}", want: "fail access: holds no grant"},
	{key: "version", changes: "north: {version: 3.6.14}", want: "warn version-skew: rotated secret"},
	{key: "version", changes: "north: {version: 3.6.18}", want: "warn version-skew: 3.6.18"},
	{key: "version", changes: "south: {version: 4.0.3}", want: "warn version-skew: 4.0.3"},
	{key: "secret-backend", changes: "north: {cloud: microk8s, service-type: loadbalancer}",
		want: "fail secret-backend: 127.0.0.1"},
	{key: "unreachable",
		changes: `north: {secret-backends: {safe: {type: vault, endpoint: "https://vault.example.test",
		unreachable: true}}},
		store: {secret-backend: safe}`, want: "fail relation-health: backend safe"},
	{key: "secrets", changes: `store: {applications: {till: }, offers: {ledger-db: "till:db"}}, saas: {user: admin},
		shop: {applications: {db: ledger-db}, relations: ["db:database ledger-db"]}`,
		want: "fail secret-direction: consuming side"},
	{key: "ingress-allow",
		changes: "store: {ingress-allow: [198.51.100.0/24]}, shop: {config: {egress-subnets: 203.0.113.7/32}}",
		want:    "fail relation-health: 203.0.113.7/32"},
	{key: "nat",
		changes: "north: {cloud: aws}, db: {ports: [5432/tcp]}, shop: {nat: 203.0.113.7}, till: {address: 10.0.0.5}",
		want:    "warn ingress: NAT"},
	{key: "nat", unseen: "Traffic between workloads"},
	{key: "ingress-allow", changes: "shop: {config: {egress-subnets: 203.0.113.7/32}}",
		then: "model-config -m north:store saas-ingress-allow=198.51.100.0/24", want: "warn ingress: admits only"},
	{key: "ports", changes: "north: {cloud: aws}, db: {ports: []}", want: "warn ingress: opened a port"},
	{key: "publishes", changes: "north: {" + onKubernetes + "}, db: {publishes: cluster-name}",
		want: "warn workload-address: cluster.local"},
	{key: "blocks", changes: "shop: {blocks: {change: audit}}", want: "warn model-ready: audit"},
	{key: "dying", changes: "store: {dying: true}", want: "fail model-ready: being destroyed"},
	{key: "dying", changes: "db: {dying: true}", want: "fail model-ready: being removed"},
	{key: "dying", changes: "saas: {state: dying}", want: "warn saas-conflict: being removed"},
	{key: "dying", changes: inState("dying"), unseen: "A relation that is being removed"},
	{key: "migrating", changes: "store: {migrating: true}", want: "warn model-ready: being migrated"},
	{key: "migrated-from", changes: "all: {west: {}}, store: {migrated-from: west}, saas: {nickname: west, state: dying}",
		want: "warn saas-conflict: has migrated from west"},
	{key: "hangs", changes: "store: {hangs: [Client.FullStatus]}", arguments: "--call-timeout 1s",
		want: "unread north:admin/store: no answer"},
	{key: "units", changes: "till: {units: 0}", want: "fail relation-health: has no unit"},
	{key: "status", changes: "till: {status: blocked, message: no licence}", want: "warn workload-status: no licence"},
	{key: "unit-states", changes: "till: {units: 2, unit-states: {1: {fail-hook: install}}}",
		want: "warn workload-status: install"},
	{key: "fail-hook", changes: "db: {fail-hook: database-relation-changed}",
		want: "fail relation-health: ledger-db/0 failed"},
	{key: "busy-hook", changes: "till: {busy-hook: db-relation-changed}",
		want: "unknown relation-health: is running its"},
	{key: "new-relations", changes: "till: {new-relations: lost}", unseen: "A change that has not been tried"},
	{key: "limit",
		changes: `top: {charms: {ledger-db: {provides: {database: {interface: postgresql_client, limit: 1}}}}},
		shop: {applications: {till: , kiosk: till},
		relations: ["till:db ledger-db", {between: "kiosk:db ledger-db", state: one-sided}]}`,
		want: "fail endpoint-limit: takes 1 relation"},
	{key: "lingers", changes: "offer: {lingers: true}", unseen: "A change that has not been tried"},
	{key: "connections", changes: `offer: {connections: [{from: "south:shop", endpoint: database}]}`,
		want: "fail relation-health: offering side only"},
	{key: "connections", changes: "south: {client: {absent: true}}",
		want: "unknown relation-health: cannot see the consuming side"},
	{key: "connections", changes: "south: {client: {absent: true}}, " + inState("suspended"),
		want: "fail relation-health: is suspended"},
	{key: "connections", changes: "south: {client: {absent: true}}, north: {users: {bob: {disabled: true}}}",
		want: "fail access: disabled"},
	{key: "orphaned", changes: `offer: {connections: [{from: "south:shop", endpoint: database, orphaned: true}]}`,
		want: "unknown relation-health: does not list"},
	{key: "absent", changes: "north: {client: {absent: true}}", want: "unknown relation-health: consuming side only"},
	{key: "suspended", changes: inState("suspended"), want: "fail relation-health: suspended"},
	{key: "joining", changes: inState("joining"), want: "fail relation-health: still joining"},
	{key: "one-sided", changes: inState("one-sided"), want: "fail relation-health: consuming side only"},
	{key: "error", changes: inState("error"), want: "fail relation-health: in error"},
	{key: "terminated", changes: "saas: {state: terminated}", want: "fail saas-conflict: has been removed"},
	{key: "terminated", changes: "saas: {state: terminated}, " + idle, want: "fail saas-conflict: has been removed"},
	{key: "stale", changes: "saas: {state: stale}", want: "fail relation-health: earlier offer"},
	{key: "stale", changes: "saas: {state: stale}, " + idle, unseen: "An idle SAAS"},
	{key: "unremovable", changes: "saas: {state: unremovable}", unseen: "A change that has not been tried"},
	{key: "quiet", changes: "saas: {state: quiet}", unseen: "A SAAS that reports no status"},
	{key: "quirks", changes: "north: {quirks: [strict-grants, force-breaks-siblings, offer-removal-drops-secrets]}",
		unseen: "A change that has not been tried"},
	{key: "credential", changes: "north: {client: {credential: wrong}}", want: "unread north: password"},
	{key: "wrong-ca", changes: "north: {client: {wrong-ca: true}}", want: "unread north: CA"},
	{key: "tunnel", changes: "north: {cloud: microk8s, client: {tunnel: no-pod}}", want: "unread north: pod"},
	{key: "dangling-offers", changes: `all: {east: {models: {web: {applications: {backend: }}}}},
		top: {jaas: {cloud: {controllers: [east], dangling-offers: [alice@example.test/web.backend]}}}`,
		want: "warn offer-conflict: JAAS can keep its record"},
	{key: "public-addresses",
		changes: `top: {jaas: {cloud: {controllers: [north], public-addresses: {north: 192.0.2.10}}}},
		saas: {user: alice@example.test, offer: "north:store.ledger-db", nickname: cloud}`,
		want: "fail dns-reachability: no CA certificate"},
}

func TestDoctorNamesEachSimulatedFault(t *testing.T) {
	t.Parallel()
	page := strings.Join(strings.Fields(readText(t, filepath.Join(checkout, "docs/reference/doctor.md"))), " ")
	for _, fault := range simulatedFaults {
		t.Run(fault.key, func(t *testing.T) {
			t.Parallel()
			r := estateWith(t, fault.changes)
			if fault.then != "" {
				if got := r.juju(t.Context(), strings.Fields(fault.then)...); got.code != exitOK {
					t.Fatal(got)
				}
			}
			document, got := r.doctor(t, fault.arguments)
			switch {
			case fault.want != "":
				requireComplaint(t, document, fault.want)
			case !strings.Contains(page, "| "+fault.unseen):
				t.Errorf("the manual does not explain %q", fault.unseen)
			case len(complaintsOf(document)) > 0:
				t.Errorf("it can be seen after all: %v", complaintsOf(document))
			}
			if strings.HasPrefix(fault.want, "fail") && got.code == exitOK {
				t.Error("--exit-code gives 0")
			}
			if len(document.Unread) == 0 && fault.arguments == "" {
				requireRelationsExplained(t, document)
			}
		})
	}
}

// requireRelationsExplained holds doctor to what status says: no broken relation goes without a failure.
func requireRelationsExplained(t *testing.T, document report.Doctor) {
	t.Helper()
	broken := slices.ContainsFunc(document.Relations, func(r report.Relation) bool {
		return r.Health == "error" || r.Health == "suspended"
	})
	if broken && document.Checks[0].Status != "fail" {
		t.Errorf("a relation is broken, and the first finding is %+v", document.Checks[0])
	}
}
