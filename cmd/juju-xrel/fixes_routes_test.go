package main

import (
	"strings"
	"testing"
)

// twoModels gives north's store with ledger-db, and south's shop with till and kiosk. Each
// argument holds further keys for the controller or the model, as flow YAML with a trailing comma.
func twoModels(north, store, south, shop string) string {
	return `
controllers:
  north: {version: VERSION, ` + north + ` models: {store: {` + store + ` applications: {ledger-db: }}}}
  south: {version: VERSION, ` + south + ` models: {shop: {` + shop + ` applications: {till: , kiosk: till}}}}
`
}

const (
	planTill      = "plan north:store.ledger-db south:shop.till"
	planKiosk     = "plan north:store.ledger-db south:shop.kiosk"
	ledgerOffered = `offers: {ledger-db: "ledger-db:database"},`
	tillRelated   = `saas: {ledger-db: "north:store.ledger-db"}, relations: ["till:db ledger-db"],`
)

var releasesWithSecrets = []string{"3.1", "3.4", "3.6", "4.0"}

func applyTill(t *testing.T, r *rig) { r.xrel(t, 0, "apply -y north:store.ledger-db south:shop.till") }

func TestFixesOfRoutes(t *testing.T) {
	const (
		forwarder = `addresses: [north, {value: 203.0.113.9, advertise: nobody}],`
		proxied   = `
controllers:
  north: {version: VERSION, models: {store: {applications: {ledger-db: }}}}
  south:
    version: VERSION
    models:
      controller: {config: {KEY: "http://squid.example.test:3128"}}
      shop: {applications: {till: }}
`
	)
	testFixes(t, []fixCase{
		{
			name: "advertise a reachable address", scenario: twoModels(forwarder, "", "", ""),
			command: planTill, check: "dns-reachability", status: "fail",
			uncomment: "public-dns-address", fill: strings.NewReplacer("HOST", "203.0.113.9"), then: applyTill,
		},
		{
			name:     "advertise a balancer",
			scenario: twoModels(`cloud: k8s, addresses: [{value: 203.0.113.9, advertise: nobody}],`, "cloud: maas,", "cloud: maas,", ""),
			command:  planTill, check: "controller-service-type", status: "fail",
			// The sandbox cannot bootstrap, so only the second way is taken.
			uncomment: "public-dns-address", fill: strings.NewReplacer("HOST", "203.0.113.9", "juju bootstrap", "# juju bootstrap"),
			then: applyTill,
		},
		{
			name:     "keep a stored forwarder",
			scenario: twoModels(forwarder, "", `records: {north: {addresses: ["203.0.113.9:17070"], models: ["north:store"]}},`, ""),
			command:  planTill, check: "controller-record", status: "fail", then: applyTill,
		},
		{
			name:     "refresh a stored address",
			scenario: twoModels("", ledgerOffered, `records: {north: {addresses: ["192.0.2.99:17070"]}},`, tillRelated),
			command:  planKiosk, check: "controller-record", status: "warn",
		},
		{
			name:     "refresh a stored CA",
			scenario: twoModels("", ledgerOffered, `records: {north: {wrong-ca: true}},`, tillRelated),
			command:  planKiosk, check: "controller-record", status: "fail",
		},
		{
			name:     "refresh the record of a SAAS that has lost its connection",
			scenario: twoModels("", ledgerOffered, `records: {north: {addresses: ["192.0.2.99:17070"]}},`, tillRelated),
			before: func(_ *testing.T, r *rig) {
				r.Cut("south", "north")
				r.Mend("south", "north")
			},
			command: "status",
		},
		{
			name: "exempt from the proxy", scenario: strings.Replace(proxied, "KEY", "juju-https-proxy", 1),
			command: planTill, check: "http-proxy", status: "warn", then: applyTill,
		},
		{
			name: "exempt an IPv6 address, which no wildcard covers",
			scenario: strings.NewReplacer(
				"KEY", `juju-no-proxy: "*", juju-https-proxy`,
				"north: {", `north: {addresses: ["2001:db8::10"], `,
			).Replace(proxied),
			releases: []string{"3.6"}, command: planTill, check: "http-proxy", status: "warn", then: applyTill,
		},
		{
			name: "exempt by the older key", scenario: strings.Replace(proxied, "KEY", "https-proxy", 1),
			command: planTill, check: "http-proxy", status: "warn", then: applyTill,
		},
	})
}

func TestFixesOfSecrets(t *testing.T) {
	const (
		microk8s = "cloud: microk8s, service-type: loadbalancer,"
		bobOnEKS = "cloud: eks, client: {user: bob}, users: {admin: {access: superuser, password: " + adminPassword + "}},"
		vault    = `secret-backends: {safe: {type: vault, endpoint: "https://vault.example.test:8200"}},`
		hidden   = `secret-backends: {safe: {type: vault, endpoint: "https://vault.kms.svc.cluster.local:8200"}},`
		sunbeam  = `
controllers:
  north:
    version: VERSION
    cloud: eks
    models:
      store: {applications: {ledger-db: }}
      shop: {cloud: manual, applications: {till: }}
`
	)
	juju3 := []string{"3.1", "3.4", "3.6"}
	testFixes(t, []fixCase{
		{
			name: "keep them in the controller", releases: juju3, scenario: twoModels(microk8s, "", "", ""),
			command: planTill, check: "secret-backend", status: "fail", then: applyTill,
		},
		{
			name: "within one controller", releases: juju3, scenario: sunbeam,
			command: "plan north:store.ledger-db north:shop.till", check: "secret-backend", status: "fail",
			then: func(t *testing.T, r *rig) { r.xrel(t, 0, "apply -y north:store.ledger-db north:shop.till") },
		},
		{
			name: "use the Vault that is there", releases: releasesWithSecrets, scenario: twoModels(microk8s+vault, "", "", ""),
			command: planTill, check: "secret-backend", status: "fail", then: applyTill,
		},
		{
			name: "add a Vault", releases: []string{"4.0"}, scenario: twoModels(microk8s, "", "", ""),
			command: planTill, check: "secret-backend", status: "fail", then: applyTill,
			uncomment: "^# juju .*secret-backend",
			fill:      strings.NewReplacer("NAME", "safe", "URL", "https://vault.example.test:8200", "TOKEN", "s.example-token"),
		},
		{
			name: "leave a Vault that is out of reach", releases: releasesWithSecrets,
			scenario: twoModels(hidden, "secret-backend: safe,", "", ""),
			command:  planTill, check: "secret-backend", status: "fail", then: applyTill,
		},
		{
			name: "be shown the cloud", releases: []string{"3.4", "3.6", "4.0"},
			scenario: twoModels(bobOnEKS, "access: {bob: admin},", "", ""),
			command:  planTill, check: "secret-backend", status: "unknown", adminOf: "north",
		},
		{
			name: "swap the sides", releases: juju3, scenario: twoModels("", "", "", ""),
			command: "plan south:shop.till north:store.ledger-db", check: "secret-direction", status: "fail",
			then: applyTill, after: planTill,
		},
	})
}

func TestFixesOfTraffic(t *testing.T) {
	const (
		allowList = "ingress-allow: [198.51.100.0/24],"
		egress    = "config: {egress-subnets: 203.0.113.7/32},"
		workloads = `
charms:
  quiet: {provides: {website: http}}
controllers:
  north: {version: VERSION, cloud: CLOUD, models: {store: {applications: {APPLICATIONS}}}}
  south: {version: VERSION, cloud: aws, models: {shop: {applications: {frontend: , grafana-agent: , till: }}}}
`
	)
	on := func(cloud, applications string) string {
		return strings.NewReplacer("CLOUD", cloud, "APPLICATIONS", applications).Replace(workloads)
	}
	testFixes(t, []fixCase{
		{
			name: "admit a subnet", scenario: twoModels("", allowList, "", egress),
			command: planTill, check: "ingress", status: "fail", then: applyTill,
		},
		{
			name: "make a refused relation again", releases: []string{"2.9", "3.1", "3.6"},
			scenario: twoModels("", allowList+ledgerOffered, "", egress+tillRelated),
			command:  "status", then: applyTill,
		},
		{
			name: "open a port", scenario: on("aws", "quiet: "),
			command: "plan north:store.quiet south:shop.frontend", check: "ingress", status: "warn",
			uncomment: "open-port", fill: strings.NewReplacer("PORT", "80"),
		},
		{
			name: "relate an ingress", scenario: on("eks", "prometheus-k8s: , traefik-k8s: "),
			command: "plan north:store.prometheus-k8s south:shop.grafana-agent:send-remote-write", check: "workload-address", status: "warn",
			uncomment: "^# juju relate", fill: strings.NewReplacer("INGRESS", "traefik-k8s"),
		},
		{
			name: "list the options", scenario: on("eks", "quiet: "),
			command: "plan north:store.quiet south:shop.frontend", check: "workload-address", status: "warn", looksOnly: true,
		},
	})
}
