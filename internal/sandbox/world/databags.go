package world

import (
	"maps"
	"net"
	"strings"

	"juju-xrel/internal/sandbox/naming"
	"juju-xrel/internal/sandbox/netaddr"
	"juju-xrel/internal/sandbox/release"
)

func (e End) Databag(reader release.Release) map[string]string {
	data := map[string]string{}
	if given, ok := e.App.Spec.RelationData[e.Endpoint.Name]; ok {
		maps.Copy(data, given.Application)
		return data
	}
	if host := e.published(); host != "" {
		port := "80"
		if len(e.App.Ports) > 0 {
			port, _, _ = strings.Cut(e.App.Ports[0], "/")
		}
		data["endpoints"] = net.JoinHostPort(host, port)
	}
	if e.Endpoint.Secrets && reader.Major > 2 && e.Model.Controller.Release.Major > 2 {
		data["secret-user"] = "secret://" + e.Model.UUID + "/" + naming.UUIDOf("secret", e.Name)[:8]
	} else if e.Endpoint.Role == Provider {
		data["password"] = e.Model.dataPassword
	}
	return data
}

// UnitDatabag is what Juju itself writes, whether or not the charm uses it, and what the scenario adds.
func (e End) UnitDatabag(u Unit) map[string]string {
	address := u.Address
	if e.Model.Cloud.IsKubernetes() {
		address = e.App.ServiceIP
	}
	data := map[string]string{
		"ingress-address": address,
		"private-address": address,
		"egress-subnets":  netaddr.HostSubnet(address),
	}
	given := e.App.Spec.RelationData[e.Endpoint.Name]
	maps.Copy(data, given.Unit)
	maps.Copy(data, given.Units[u.Number])
	return data
}
