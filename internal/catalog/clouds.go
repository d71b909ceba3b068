package catalog

import (
	"net/netip"
	"slices"
)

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

// InDefaultServiceRange reports whether an IP is one that a distribution of Kubernetes gives to Services by default.
func InDefaultServiceRange(ip netip.Addr) bool {
	ranges := []string{
		"10.152.183.0/24", // MicroK8s and Canonical Kubernetes
		"10.96.0.0/12",    // kubeadm, and EKS in a network outside 10.0.0.0/8
		"10.43.0.0/16",    // K3s and RKE2
		"172.20.0.0/16",   // EKS
		"172.30.0.0/16",   // OpenShift
		"34.118.224.0/20", // GKE
	}
	return slices.ContainsFunc(ranges, func(cidr string) bool { return netip.MustParsePrefix(cidr).Contains(ip) })
}

// IsBuiltInCloud reports whether Juju reads a Kubernetes cloud from the cluster's own files,
// so that it cannot be updated.
func IsBuiltInCloud(name string) bool { return name == "microk8s" }

// AddsCloudWithoutForce reports whether a controller on one type of cloud takes a machine cloud of another type
// without --force.
func AddsCloudWithoutForce(controllers, added string) bool {
	taken := map[string][]string{
		"kubernetes": {"lxd", "maas", "openstack"},
		"lxd":        {"lxd", "maas", "openstack"},
		"maas":       {"maas", "openstack"},
		"openstack":  {"openstack"},
	}
	return slices.Contains(taken[controllers], added)
}
