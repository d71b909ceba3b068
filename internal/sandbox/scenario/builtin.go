package scenario

// BuiltinClouds are the clouds that a scenario may name without describing them.
func BuiltinClouds() map[string]Cloud {
	return map[string]Cloud{
		"lxd":       {Type: "lxd", Region: "localhost"},
		"maas":      {Type: "maas", Endpoint: "http://maas.example.test:5240/MAAS"},
		"manual":    {Type: "manual"},
		"aws":       {Type: "ec2", Region: "eu-west-1"},
		"google":    {Type: "gce", Region: "europe-west1"},
		"azure":     {Type: "azure", Region: "westeurope"},
		"openstack": {Type: "openstack", Endpoint: "https://keystone.example.test:5000/v3"},
		"microk8s": {
			Type:      Kubernetes,
			Region:    "localhost",
			HostCloud: "microk8s",
			Endpoint:  "https://127.0.0.1:16443",
		},
		"k8s": {Type: Kubernetes, Endpoint: "https://k8s.example.test:6443"},
		"eks": {Type: Kubernetes, Region: "eu-west-1", HostCloud: "ec2", Endpoint: "https://eks.example.test"},
		"gke": {Type: Kubernetes, Region: "europe-west1", HostCloud: "gce", Endpoint: "https://gke.example.test"},
	}
}

const Kubernetes = "kubernetes"

// BuiltinCharms are the charms that a scenario may deploy without describing
// them. Those named after real charms keep only a few of their endpoints.
func BuiltinCharms() map[string]Charm {
	type endpoints = map[string]Endpoint
	postgresql := func(publishes string) Charm {
		return Charm{
			Provides: endpoints{
				"database":         {Interface: "postgresql_client", Secrets: true, Publishes: publishes},
				"db":               {Interface: "pgsql", Publishes: publishes},
				"metrics-endpoint": {Interface: "prometheus_scrape", Publishes: publishes},
			},
			Requires: endpoints{
				"certificates": {Interface: "tls-certificates", Limit: 1, Optional: true},
				"ingress":      {Interface: "ingress", Limit: 1, Optional: true},
			},
			Peers: endpoints{"database-peers": {Interface: "postgresql_peers"}},
			Ports: []string{"5432/tcp"},
		}
	}
	return map[string]Charm{
		"postgresql":     postgresql("unit-address"),
		"postgresql-k8s": postgresql("cluster-name"),
		"sysbench": {Requires: endpoints{
			"postgresql": {Interface: "postgresql_client", Limit: 1},
			"mysql":      {Interface: "mysql_client", Limit: 1},
		}},
		"ledger-db": {
			Provides: endpoints{
				"database": {Interface: "postgresql_client", Secrets: true, Publishes: "unit-address"},
				"metrics":  {Interface: "prometheus_scrape", Publishes: "unit-address"},
			},
			Ports: []string{"5432/tcp"},
		},
		"till": {Requires: endpoints{"db": {Interface: "postgresql_client"}}},
		"backend": {
			Provides: endpoints{
				"website": {Interface: "http", Publishes: "unit-address"},
				"admin":   {Interface: "http-admin", Limit: 1, Publishes: "unit-address"},
			},
			Ports: []string{"8080/tcp"},
		},
		"frontend": {Requires: endpoints{"backend": {Interface: "http"}}},
		"console":  {Requires: endpoints{"admin": {Interface: "http-admin"}}},
		"prometheus-k8s": {
			Provides: endpoints{
				"receive-remote-write": {Interface: "prometheus_remote_write", Publishes: "cluster-name"},
			},
			Requires: endpoints{
				"metrics-endpoint": {Interface: "prometheus_scrape"},
				"ingress":          {Interface: "ingress_per_unit", Limit: 1},
			},
			Ports: []string{"9090/tcp"},
		},
		"exporter": {
			Provides: endpoints{"metrics-endpoint": {Interface: "prometheus_scrape", Publishes: "unit-address"}},
			Ports:    []string{"9100/tcp"},
		},
		"grafana-agent": {Subordinate: true, Requires: endpoints{
			"juju-info":         {Interface: "juju-info", Scope: "container"},
			"send-remote-write": {Interface: "prometheus_remote_write"},
		}},
		"traefik-k8s": {
			Provides: endpoints{"ingress": {Interface: "ingress"}, "ingress-per-unit": {Interface: "ingress_per_unit"}},
			Ports:    []string{"80/tcp", "443/tcp"},
		},
		"ubuntu":          {},
		"juju-controller": {Provides: endpoints{"dashboard": {Interface: "juju-dashboard"}}},
	}
}
