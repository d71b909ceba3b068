package sandbox

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"
)

// countUp returns the address n places after first.
func countUp(first string, n int) string {
	ip := netip.MustParseAddr(first)
	for range n {
		ip = ip.Next()
	}
	return ip.String()
}

func (c *controller) addAddresses() error {
	specs := slices.Clone(c.spec.Addresses)
	if c.cloud.kubernetes() {
		specs = c.serviceAddresses(specs)
	} else if c.spec.ServiceType != "" || c.spec.ClusterIP.Value != "" {
		return fmt.Errorf("cloud %s is not Kubernetes, so it has no service", c.cloud.name)
	} else if len(specs) == 0 {
		specs = []Address{{}}
	}
	for i, spec := range specs {
		spec.Value = cmp.Or(spec.Value, countUp("192.0.2.10", c.index))
		a, err := c.addAddress(spec, apiPort)
		if err != nil {
			return err
		}
		if c.cloud.kubernetes() && c.serviceType != ServiceExternal && i == 0 {
			a.internal = true
		}
	}
	if c.cloud.kubernetes() && slices.ContainsFunc(c.addresses, func(a *address) bool {
		return a.Scope == scopePublic && a.kind() == "ipv4" && a.Advertise == ""
	}) {
		// Juju keeps only the best public tier of a Service's addresses.
		for _, a := range c.addresses {
			if a.Scope == scopePublic && a.kind() != "ipv4" {
				a.Advertise = ToNobody
			}
		}
	}
	if public := c.spec.PublicDNSAddress; public.Value != "" {
		public.Advertise = ToNobody
		a, err := c.addAddress(public, apiPort)
		if err != nil {
			return err
		}
		c.settings["public-dns-address"] = a.String()
	}
	return nil
}

// serviceAddresses lists a Service's addresses, with any cluster IP first.
func (c *controller) serviceAddresses(outer []Address) []Address {
	c.serviceType = ServiceCluster
	if slices.Contains([]string{"ec2", "gce", "azure", "openstack", "maas"}, c.cloud.HostCloud) {
		c.serviceType = ServiceLoadBalancer
	}
	c.serviceType = cmp.Or(c.spec.ServiceType, c.serviceType)
	ip := c.spec.ClusterIP
	ip.Value, ip.Scope = cmp.Or(ip.Value, countUp("10.152.183.10", c.index)), cmp.Or(ip.Scope, scopeCloud)
	name := Address{Value: "controller-service.controller-" + c.name + ".svc.cluster.local", Scope: scopeCloud, Advertise: ToAgents}
	if c.release.dqlite() {
		// The name still resolves, and 4.0 tells nobody of it.
		name.Advertise = ToNobody
	}
	inner, usual := []Address{ip, name}, countUp("198.51.100.10", c.index)
	switch c.serviceType {
	case ServiceLoadBalancer:
		if !c.release.dqlite() {
			inner[0].Advertise = cmp.Or(ip.Advertise, ToAgents)
		}
	case ServiceExternal:
		inner, usual = inner[1:], c.name+".example.test"
	case ServiceCluster:
	}
	if len(outer) == 0 && c.serviceType != ServiceCluster {
		outer = []Address{{}}
	}
	for i, a := range outer {
		outer[i].Value, outer[i].Scope = cmp.Or(a.Value, usual), cmp.Or(a.Scope, scopePublic)
		if c.serviceType == ServiceCluster {
			outer[i].Advertise = cmp.Or(a.Advertise, ToNobody)
		}
	}
	return append(inner, outer...)
}
