package catalog

import "slices"

// ManagesFirewall reports whether Juju keeps security groups on a type of cloud.
// Elsewhere it opens and closes nothing.
func ManagesFirewall(provider string) bool {
	return slices.Contains([]string{"azure", "ec2", "gce", "openstack"}, provider)
}

// IsClusterAPI reports whether an IP is where Kubernetes serves its API to pods
// by default: the first address of the service range of MicroK8s and Canonical
// Kubernetes, of kubeadm, or of K3s.
func IsClusterAPI(host string) bool {
	return slices.Contains([]string{"10.152.183.1", "10.96.0.1", "10.43.0.1"}, host)
}
