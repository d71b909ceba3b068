package check

import (
	"strings"
	"testing"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

const (
	localAPI    = "https://127.0.0.1:16443"
	routableAPI = "https://k8s.example.test:6443"
)

// swap has the consuming side provide.
func swap(w *world) {
	deploy(w.store, "ledger-db", db)
	deploy(w.shop, "till", database)
}

func speak(w *world, name string) {
	w.store.Charms["ledger-db"].Value.Endpoints[0].Interface, w.shop.Charms["till"].Value.Endpoints[0].Interface = name, name
}

func TestSecretBackend(t *testing.T) {
	microk8s := func(w *world) { onKubernetes(w.store, "one", localAPI) }
	ownCluster := func(w *world) {
		w.hideNorth()
		onKubernetes(w.store, "one", routableAPI)
	}
	vault := func(endpoint string) func(*world) {
		return func(w *world) {
			w.store.SecretBackend.Value = "safe"
			w.north.SecretBackends = state.Know([]state.SecretBackend{{Name: "safe", Type: "vault", Endpoint: endpoint}})
		}
	}
	testRules(t, "secret-backend", []rule{
		{"in the controller", func(*world) {}, "pass", nil},
		{"a routable cluster", func(w *world) { onKubernetes(w.store, "one", routableAPI) }, "pass", nil},
		{"loopback", microk8s, "fail class", says(localAPI,
			"juju model-defaults -c north --cloud k8s secret-backend=internal\n    juju model-config -m north:admin/store --reset secret-backend")},
		{"on 4.0", func(w *world) {
			microk8s(w)
			w.north.Version = juju.Version{Major: 4}
		}, "fail class", says("# juju add-secret-backend -c north", "# juju model-secret-backend -m north:admin/store NAME")},
		{"the in-cluster address", func(w *world) { onKubernetes(w.store, "one", "https://10.96.0.1:443") }, "fail class", says("cluster IP")},
		{"an unlisted interface", both(microk8s, func(w *world) { speak(w, "home-made") }), "warn class", nil},
		{"one that sometimes has secrets", both(microk8s, func(w *world) { speak(w, "oauth") }), "warn class", nil},
		{"one that has none", both(microk8s, func(w *world) { speak(w, "http") }), "", nil},
		{"a Vault that is there is the fix", both(vault("https://vault.example.test:8200"), func(w *world) {
			microk8s(w)
			w.store.SecretBackend.Value = "auto"
		}), "fail class", says("\n    juju model-config -m north:admin/store secret-backend=safe")},
		{"machines under the cluster's controller", both(ownCluster, oneController), "fail class", says("inside its cluster")},
		{"another controller's machines", ownCluster, "pass", nil},
		{"but not on early releases", both(ownCluster, func(w *world) { w.north.Version = juju.Version{Major: 3, Minor: 2} }), "fail class", nil},
		{"machines beside a cluster that was added", both(oneController, func(w *world) { onKubernetes(w.store, "one", routableAPI) }), "pass", nil},
		{"loopback serves the controller's own pods", func(w *world) {
			microk8s(w)
			oneController(w)
			onKubernetes(w.shop, "one", localAPI)
		}, "pass", nil},
		{"and no other's, even in that cluster", func(w *world) {
			microk8s(w)
			onKubernetes(w.shop, "one", localAPI)
		}, "fail class", nil},
		{"a cluster address serves the whole cluster", func(w *world) {
			onKubernetes(w.store, "one", "https://kubernetes.default.svc")
			onKubernetes(w.shop, "one", localAPI)
		}, "pass", nil},
		{"which the consumer may be in", func(w *world) {
			onKubernetes(w.store, "one", "https://kubernetes.default.svc")
			onKubernetes(w.shop, "", localAPI)
		}, "warn class", says("may not reach")},
		{"2.9 has no secrets", func(w *world) {
			microk8s(w)
			w.south.Version = juju.Version{Major: 2, Minor: 9}
		}, "", nil},
		{"a routable Vault", vault("https://vault.example.test:8200"), "pass", nil},
		{"a Vault in some cluster", vault("https://vault.kms.svc.cluster.local:8200"), "fail class", says("backend safe")},
		{"a Vault with a short name", vault("https://vault:8200"), "warn class", nil},
		{"the cloud may not be read", func(w *world) {
			microk8s(w)
			as(w.north, "ops")
			w.north.Clouds["k8s"] = state.Missing[state.Cloud](errDenied)
		}, "unknown", says("juju grant-cloud -c north ops add-model k8s")},
	})
}

func TestSecretDirection(t *testing.T) {
	testRules(t, "secret-direction", []rule{
		{"the provider is offered", func(*world) {}, "pass", nil},
		{"the requirer is offered", swap, "fail", says("juju-xrel plan south:admin/shop.till:database north:admin/store.ledger-db:db")},
		{"with secrets sometimes", both(swap, func(w *world) { speak(w, "oauth") }), "warn", nil},
		{"4.0 allows it", both(swap, func(w *world) { w.south.Version = juju.Version{Major: 4} }), "pass", nil},
		{"the requirer owns the secret, and is offered", both(swap, func(w *world) { speak(w, "opencti_connector") }), "pass", nil},
		{"or consumes", func(w *world) { speak(w, "opencti_connector") }, "fail", nil},
		{"with no secrets", func(w *world) {
			swap(w)
			speak(w, "http")
		}, "", nil},
	})
}

func TestIngress(t *testing.T) {
	restrict := func(w *world) { w.store.IngressAllow.Value = cidrs("198.51.100.0/24") }
	closed := func(a *state.Application) { a.Units[0].Ports = nil }
	testRules(t, "ingress", []rule{
		{"no firewall", func(w *world) { change(w.store, "ledger-db", closed) }, "pass", nil},
		{"a unit outside the allow-list", restrict, "fail", says("juju model-config -m north:admin/store saas-ingress-allow=198.51.100.0/24,10.0.0.5/32")},
		{"before 3.2", func(w *world) {
			restrict(w)
			w.north.Version.Minor = 1
		}, "fail", says("set-firewall-rule")},
		{"via outranks egress-subnets", func(w *world) {
			restrict(w)
			w.till().Via, w.shop.Config.Value.EgressSubnets = cidrs("198.51.100.128/25"), cidrs("203.0.113.0/24")
		}, "pass", nil},
		{"a subnet that only overlaps", func(w *world) {
			restrict(w)
			w.shop.Config.Value.EgressSubnets = cidrs("198.51.100.0/23")
		}, "fail", nil},
		{"Kubernetes may announce nothing", func(w *world) {
			restrict(w)
			onKubernetes(w.shop, "one", routableAPI)
			w.till().Via = cidrs("203.0.113.0/24")
		}, "warn", nil},
		{"a provider announces nothing", func(w *world) {
			restrict(w)
			swap(w)
		}, "pass", nil},
		{"the list was narrowed under an existing relation", func(w *world) {
			restrict(w)
			w.relate(state.Joined).Ingress = cidrs("203.0.113.7/32")
		}, "warn", says("203.0.113.7/32")},
		{"private addresses to another cloud", func(w *world) { onCloud(w.store) }, "warn", says("--via")},
		{"with via", func(w *world) {
			onCloud(w.store)
			w.till().Via = cidrs("203.0.113.0/24")
		}, "pass", nil},
		{"no port", func(w *world) {
			onCloud(w.store)
			onCloud(w.shop)
			change(w.store, "ledger-db", closed)
		}, "warn", says("no unit of ledger-db has opened a port")},
		{"no port on a consumer that provides", func(w *world) {
			swap(w)
			onCloud(w.shop)
			change(w.shop, "till", closed)
		}, "warn", says("no unit of till")},
		{"via cannot be changed", func(w *world) {
			w.relate(state.Joined).Ingress = cidrs("10.0.0.5/32")
			w.till().Via = cidrs("203.0.113.0/24")
		}, "warn", says("only when a relation is made")},
		{"the list may not be read", (*world).consumeOnly, "unknown", nil},
		{"no address yet to hold against the allow-list", func(w *world) {
			w.store.IngressAllow.Value = cidrs("198.51.100.0/24")
			change(w.shop, "till", func(a *state.Application) { a.Units[0].Address = "" })
		}, "unknown", says("till has no address yet")},
		{"ports that a reader cannot tie to the offer", func(w *world) {
			onCloud(w.store)
			onCloud(w.shop)
			w.reader()
		}, "unknown", says("has opened a port", "admin access")},
		{"an unread allow-list does not pass with nothing to send", func(w *world) {
			w.relate(state.Joined)
			w.consumeOnly()
		}, "unknown", nil},
	})
}

func publish(m *topology.Model, application string, relation int, key, host string) {
	m.Received[application] = state.Know(append(m.Received[application].Value, state.Published{RelationID: relation, Key: key, Field: key, Host: host}))
}

func TestWorkloadAddress(t *testing.T) {
	inCluster := func(w *world) { onKubernetes(w.store, "one", routableAPI) }
	publishing := func(host string) func(*world) {
		return func(w *world) {
			inCluster(w)
			w.relate(state.Joined)
			publish(w.shop, "till", 0, "ingress-address", "10.0.0.5")
			publish(w.shop, "till", 0, "endpoints", host)
		}
	}
	behindIngress := func(name string) func(*world) {
		return func(w *world) {
			inCluster(w)
			speak(w, name)
			link(w.store, state.Joined, "ledger-db:ingress", "traefik:ingress").Interface = "ingress"
		}
	}
	local := func(key, host string) func(*world) {
		return func(w *world) {
			publish(w.store, "report", link(w.store, state.Joined, "ledger-db:database", "report:db").ID, key, host)
		}
	}
	serviceAt := func(address string) func(*world) {
		return func(w *world) { change(w.store, "ledger-db", func(a *state.Application) { a.Address = address }) }
	}
	onMachine := func(host string) func(*world) {
		return func(w *world) {
			w.relate(state.Joined)
			publish(w.shop, "till", 0, "endpoints", host)
		}
	}
	testRules(t, "workload-address", []rule{
		{"machines", func(*world) {}, "", nil},
		{"a provider in a cluster", inCluster, "warn", says("serve south:admin/shop.till, outside its cluster")},
		{"a requirer in a cluster", func(w *world) { onKubernetes(w.shop, "one", routableAPI) }, "", nil},
		{"a scraped consumer in a cluster", func(w *world) {
			swap(w)
			speak(w, "prometheus_scrape")
			onKubernetes(w.shop, "one", routableAPI)
		}, "warn", says("have that push")},
		{"behind an ingress", behindIngress("loki_push_api"), "pass", nil},
		{"which this endpoint does not use", behindIngress("pgsql"), "warn", says("no outside address for pgsql")},
		{"Loki's unused key", both(behindIngress("loki_push_api"), func(w *world) {
			w.relate(state.Joined)
			publish(w.shop, "till", 0, "endpoint", "10.77.43.57")
			publish(w.shop, "till", 0, "public_address", "loki-0.loki-endpoints.store.svc.cluster.local")
		}), "pass", nil},
		{"what others are given outranks the ingress", both(behindIngress("loki_push_api"), local("endpoint", "loki.store.svc.cluster.local")),
			"warn", says("juju config -m north:admin/store ledger-db")},
		{"and the lack of one", both(inCluster, local("endpoints", "db.example.test")), "pass", nil},
		{"a charm with a balancer of its own", both(local("hostname", "rabbit.store.svc.cluster.local"), func(w *world) {
			inCluster(w)
			speak(w, "rabbitmq")
		}), "pass", nil},
		{"a private balancer", both(publishing("10.206.54.242"), serviceAt("10.206.54.242")), "pass", nil},
		{"a cluster IP", both(publishing("10.152.183.40"), serviceAt("10.152.183.40")), "warn", says("(cluster IP)")},
		{"a pod IP that the host routes", both(oneHost("postgresql_client"), publishing("10.0.0.5")), "pass", nil},
		{"a machine's bare name", onMachine("juju-0a1b2c-5"), "warn", says("(machine's own name)")},
		{"its .lxd name", onMachine("juju-0a1b2c-5.lxd"), "warn", says("(machine's own name)")},
		{"loopback", onMachine("127.0.0.1"), "warn", says("(loopback address)")},
		{"link-local", onMachine("169.254.3.4"), "warn", says("(link-local address)")},
		{"a machine's IP", onMachine("10.0.0.5"), "pass", nil},
		{"the side that dials is not judged", both(onMachine("10.0.0.5"), func(w *world) { publish(w.store, "ledger-db", 7, "host", "localhost") }),
			"pass", nil},
		{"nor blamed on the other, where 4.0 shows its own data", both(onMachine("10.0.0.5"), func(w *world) {
			w.shop.Received["till"] = state.Know([]state.Published{{Own: true, Endpoint: "db", Key: "endpoints", Host: "localhost"}})
		}), "", nil},
		{"with a balancer", func(w *world) {
			inCluster(w)
			change(w.store, "ledger-db", func(a *state.Application) { a.Address = "198.51.100.20" })
		}, "pass", nil},
		{"an interface with no traffic", func(w *world) {
			inCluster(w)
			speak(w, "tls-certificates")
		}, "", nil},
		{"one cluster", func(w *world) {
			inCluster(w)
			onKubernetes(w.shop, "one", routableAPI)
		}, "pass", nil},
		{"a local relation shows a short name", func(w *world) {
			inCluster(w)
			onKubernetes(w.shop, "one", routableAPI)
			publish(w.store, "report", link(w.store, state.Joined, "ledger-db:database", "report:db").ID, "endpoints", "ledger-db-0.ledger-db-endpoints")
		}, "warn", says("(short name)", "must publish a full name")},
		{"a pod IP", publishing("10.0.0.5"), "warn", says("10.0.0.5 in endpoints (pod IP)")},
		{"a cluster name", publishing("ledger-db.store.svc.cluster.local"), "warn", says("cluster DNS name")},
		{"a usable name, beside Juju's own keys", publishing("db.example.test"), "pass", nil},
		{"a reader is not shown which application is offered", func(w *world) {
			onKubernetes(w.store, "one", localAPI)
			w.reader()
		}, "unknown", says("admin access")},
		{"unread relation data does not pass", func(w *world) {
			onKubernetes(w.store, "one", localAPI)
			onKubernetes(w.shop, "one", localAPI)
			w.relate(state.Joined)
			w.shop.Received["till"] = state.Missing[[]state.Published](errBroken)
		}, "unknown", nil},
	})
}

func TestPublished(t *testing.T) {
	w := newWorld()
	onKubernetes(w.store, "one", routableAPI)
	w.relate(state.Joined)
	publish(w.shop, "till", 0, "endpoints", "ledger-db.store.svc.cluster.local")
	publish(w.shop, "till", 1, "uris", "other.store.svc.cluster.local")
	for _, offering := range []*topology.Model{w.store, nil} {
		near, far := w.plan(t).Relations()[0].Ends()
		text := words(Published(w.snapshot.Link(w.shop, near, far, w.offer().URL, offering).UnusableAddresses()))
		if !strings.Contains(text, "warn workload-address north:admin/store.ledger-db") || !strings.Contains(text, "in endpoints") || strings.Contains(text, "uris") {
			t.Errorf("got %s", text)
		}
	}
}

func TestVersionSkew(t *testing.T) {
	pair := func(north, south string) func(*world) {
		return func(w *world) {
			w.north.Version, _ = juju.ParseVersion(north)
			w.south.Version, _ = juju.ParseVersion(south)
		}
	}
	testRules(t, "version-skew", []rule{
		{"one major", pair("3.1.8", "3.6.14"), "pass", nil},
		{"two", pair("3.6.14", "4.0.12"), "warn", says("north runs Juju 3.6.14 and south runs 4.0.12")},
		{"2.9", pair("2.9.47", "3.6.14"), "warn", says("no secrets")},
		{"a bad release", pair("3.6.14", "3.6.18"), "warn", says("No release is known", "issues/21993")},
		{"its fault is in secrets", both(pair("3.6.14", "3.6.18"), func(w *world) { speak(w, "http") }), "pass", nil},
		{"both have it", pair("3.6.18", "3.6.18"), "warn", says("north runs Juju 3.6.18 and south runs Juju 3.6.18")},
		{"2.9 with no use for secrets", both(pair("2.9.47", "3.6.14"), func(w *world) { speak(w, "http") }), "warn", says("stay joining")},
		{"a fix in another series", pair("2.9.47", "3.1.8"), "warn", says("migrate south:admin/shop")},
		{"one that is bad only with 3", pair("4.0.3", "4.0.3"), "pass", nil},
		{"is said once", pair("3.6.14", "4.0.3"), "warn", says("issues/22081")},
		{"a newer one", pair("4.1.0", "4.0.12"), "warn", says("newer than any")},
		{"behind JAAS the model's counts", func(w *world) { w.north.JAAS, w.store.Version = true, juju.Version{Major: 4, Patch: 12} }, "warn", nil},
		{"pasting upgrades nothing", pair("3.4.1", "3.6.14"), "warn", says("# juju upgrade-controller -c north")},
		{"behind JAAS", both(pair("3.4.1", "3.6.14"), func(w *world) { w.north.JAAS = true }), "warn", says("the controller of north:admin/store runs", "operators of JAAS")},
	})
}
