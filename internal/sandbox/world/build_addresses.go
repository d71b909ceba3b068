package world

import (
	"cmp"
	"fmt"
	"slices"

	"juju-xrel/internal/sandbox/netaddr"
	"juju-xrel/internal/sandbox/params"
	"juju-xrel/internal/sandbox/scenario"
)

func (c *Controller) addAddresses() error {
	specs := slices.Clone(c.spec.Addresses)
	if c.Cloud.IsKubernetes() {
		specs = c.serviceAddresses(specs)
	} else if c.spec.ServiceType != "" || c.spec.ClusterIP.Value != "" {
		return fmt.Errorf("cloud %s is not Kubernetes, so it has no service", c.Cloud.Name)
	} else if len(specs) == 0 {
		specs = []scenario.Address{{}}
	}
	for i, spec := range specs {
		spec.Value = cmp.Or(spec.Value, netaddr.CountUp("192.0.2.10", c.index))
		a, err := c.addAddress(spec, netaddr.APIPort)
		if err != nil {
			return err
		}
		if c.Cloud.IsKubernetes() && c.ServiceType != scenario.ServiceExternal && i == 0 {
			a.Internal = true
		}
	}
	if c.Cloud.IsKubernetes() && slices.ContainsFunc(c.Addresses, func(a *Address) bool {
		return a.Scope == params.ScopePublic && a.Type() == "ipv4" && a.Advertise == ""
	}) {
		// Juju keeps only the best public tier of a Service's addresses.
		for _, a := range c.Addresses {
			if a.Scope == params.ScopePublic && a.Type() != "ipv4" {
				a.Advertise = scenario.ToNobody
			}
		}
	}
	if public := c.spec.PublicDNSAddress; public.Value != "" {
		public.Advertise = scenario.ToNobody
		a, err := c.addAddress(public, netaddr.APIPort)
		if err != nil {
			return err
		}
		c.Settings["public-dns-address"] = a.String()
	}
	return nil
}

// serviceAddresses lists a Service's addresses, with any cluster IP first.
func (c *Controller) serviceAddresses(outer []scenario.Address) []scenario.Address {
	c.ServiceType = scenario.ServiceCluster
	if slices.Contains([]string{"ec2", "gce", "azure", "openstack", "maas"}, c.Cloud.HostCloud) {
		c.ServiceType = scenario.ServiceLoadBalancer
	}
	c.ServiceType = cmp.Or(c.spec.ServiceType, c.ServiceType)
	ip := c.spec.ClusterIP
	ip.Value = cmp.Or(ip.Value, netaddr.CountUp("10.152.183.10", c.index))
	ip.Scope = cmp.Or(ip.Scope, params.ScopeCloud)
	name := scenario.Address{
		Value:     "controller-service.controller-" + c.Name + ".svc.cluster.local",
		Scope:     params.ScopeCloud,
		Advertise: scenario.ToAgents,
	}
	if c.Release.IsJuju4() {
		// The name still resolves, and 4.0 tells nobody of it.
		name.Advertise = scenario.ToNobody
	}
	inner, usual := []scenario.Address{ip, name}, netaddr.CountUp("198.51.100.10", c.index)
	switch c.ServiceType {
	case scenario.ServiceLoadBalancer:
		if !c.Release.IsJuju4() {
			inner[0].Advertise = cmp.Or(ip.Advertise, scenario.ToAgents)
		}
	case scenario.ServiceExternal:
		inner, usual = inner[1:], c.Name+".example.test"
	case scenario.ServiceCluster:
	}
	if len(outer) == 0 && c.ServiceType != scenario.ServiceCluster {
		outer = []scenario.Address{{}}
	}
	for i, a := range outer {
		outer[i].Value, outer[i].Scope = cmp.Or(a.Value, usual), cmp.Or(a.Scope, params.ScopePublic)
		if c.ServiceType == scenario.ServiceCluster {
			outer[i].Advertise = cmp.Or(a.Advertise, scenario.ToNobody)
		}
	}
	return append(inner, outer...)
}
