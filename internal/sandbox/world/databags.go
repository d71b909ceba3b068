package world

import (
	"encoding/json"
	"maps"
	"net"
	"slices"
	"strings"

	"juju-xrel/internal/sandbox/naming"
	"juju-xrel/internal/sandbox/netaddr"
)

// The data platform's library has habits of its own. Its provider shares secrets only if the requirer lists them
// under requestedSecrets, and each end keeps under lastSeen a copy of what the other wrote.
const (
	requestedSecrets = "requested-secrets"
	lastSeen         = "data"
)

var dataPlatformInterfaces = []string{
	"etcd_client", "kafka_client", "mongodb_client", "mysql_client", "opensearch_client", "postgresql_client",
}

func (e End) usesDataPlatform() bool {
	return slices.Contains(dataPlatformInterfaces, e.Endpoint.Interface)
}

// hasSecrets is true of an end that is not in the scenario, which is taken to be up to date.
func (e End) hasSecrets() bool { return e.App == nil || e.Model.Controller.Release.Major > 2 }

func (e End) sharesSecretWith(reader End) bool {
	if !e.Endpoint.Secrets || !e.hasSecrets() || !reader.hasSecrets() {
		return false
	}
	if e.Endpoint.Role != Provider || !e.usesDataPlatform() || reader.App == nil {
		return true
	}
	given, isGiven := reader.App.Spec.RelationData[reader.Endpoint.Name]
	return !isGiven || given.Application[requestedSecrets] != ""
}

// Databag is the application data that an end writes for the other.
func (e End) Databag(reader End) map[string]string {
	data := e.ownData(reader)
	if e.Endpoint.Role == Provider {
		e.keepCopy(data, reader)
	}
	return data
}

func (e End) ownData(reader End) map[string]string {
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
	if e.sharesSecretWith(reader) {
		data["secret-user"] = e.secretURI()
	} else if e.Endpoint.Role == Provider {
		data["password"] = e.Model.dataPassword
	}
	if e.Endpoint.Role == Requirer && e.usesDataPlatform() && reader.sharesSecretWith(e) {
		data[requestedSecrets] = `["username", "password", "tls", "tls-ca", "uris"]`
	}
	return data
}

// secretURI names the owner's model, and ends in an ID of twenty characters.
func (e End) secretURI() string {
	id := strings.ReplaceAll(naming.UUIDOf("secret", e.Name), "-", "")[:20]
	return "secret://" + e.Model.UUID + "/" + id
}

// keepCopy adds the other end's application data, with any secret's URI, to a bag that the sandbox makes up.
func (e End) keepCopy(data map[string]string, other End) {
	_, given := e.App.Spec.RelationData[e.Endpoint.Name]
	if given || !e.usesDataPlatform() || other.App == nil {
		return
	}
	if text, err := json.Marshal(other.ownData(e)); err == nil {
		data[lastSeen] = string(text)
	}
}

// UnitDatabag is what Juju itself writes, whether or not the charm uses it, and what the charm adds.
func (e End) UnitDatabag(u Unit, reader End) map[string]string {
	address := u.Address
	if e.Model.Cloud.IsKubernetes() {
		address = e.App.ServiceIP
	}
	data := map[string]string{
		"ingress-address": address,
		"private-address": address,
		"egress-subnets":  netaddr.HostSubnet(address),
	}
	if e.Endpoint.Role == Requirer {
		e.keepCopy(data, reader)
	}
	given := e.App.Spec.RelationData[e.Endpoint.Name]
	maps.Copy(data, given.Unit)
	maps.Copy(data, given.Units[u.Number])
	return data
}
