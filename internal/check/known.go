package check

import (
	"slices"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/state"
)

// What charm metadata and version numbers do not say. These tables are meant to grow.

// secretInterfaces lists those whose provider hands its requirer a Juju secret.
// Each has a README under interfaces/ in
// https://github.com/canonical/charm-relation-interfaces.
func secretInterfaces() []string {
	return []string{
		// Credentials in secret-user, through the data_interfaces library.
		"etcd_client", "kafka_client", "mongodb_client", "mysql_client", "opensearch_client", "postgresql_client",
		"ldap",             // bind_password_secret
		"oauth",            // client_secret_id
		"openfga",          // token_secret_id
		"wazuh_api_client", // secret-user
		"zookeeper",        // secret-user
	}
}

func sharesSecrets(name string) bool { return slices.Contains(secretInterfaces(), name) }

// isIngress reports whether the requirer of an interface gets an address
// outside its cluster. Most are described in the repository above.
func isIngress(name string) bool {
	return slices.Contains([]string{"ingress", "ingress_per_unit", "nginx-route", "traefik_route"}, name)
}

// dataOnly reports whether an interface does all its work in relation data, so
// that neither workload dials the other. Most are described in the repository above.
func dataOnly(name string) bool {
	return slices.Contains([]string{
		state.JujuInfo, "certificate_transfer", "grafana_dashboard", "tls-certificates",
		// An integrator passes on the address of a service that runs elsewhere.
		"s3", "saml", "smtp",
	}, name)
}

// badRelease is a Juju release with a reported fault in cross-model relations.
type badRelease struct {
	version juju.Version
	// mixed limits the fault to a pair with another major version.
	mixed         bool
	fault, source string
}

func badReleases() []badRelease {
	return []badRelease{
		{juju.Version{Major: 3, Minor: 6, Patch: 18}, false, "to lose secret grants across models, which fails hooks with SecretNotFoundError", "https://github.com/juju/juju/issues/21993"},
		{juju.Version{Major: 4, Minor: 0, Patch: 3}, true, "to leave relations with Juju 3 joining for ever", "https://github.com/juju/juju/issues/22081"},
	}
}

// managesFirewall reports whether Juju keeps security groups on a type of cloud.
// Elsewhere it opens and closes nothing.
func managesFirewall(provider string) bool {
	return slices.Contains([]string{"azure", "ec2", "gce", "openstack"}, provider)
}

// isClusterAPI reports whether an IP is where Kubernetes serves its API to pods
// by default: the first address of the service range of MicroK8s and Canonical
// Kubernetes, of kubeadm, or of K3s.
func isClusterAPI(host string) bool {
	return slices.Contains([]string{"10.152.183.1", "10.96.0.1", "10.43.0.1"}, host)
}
