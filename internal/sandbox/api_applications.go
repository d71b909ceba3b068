package sandbox

import (
	"maps"
	"net"
	"strconv"
	"strings"

	"juju-xrel/internal/sandbox/params"
)

func (m *model) application(name string) (*application, error) {
	if m.applications[name] == nil {
		return nil, coded(codeNotFound, "application %q not found", name)
	}
	return m.applications[name], nil
}

func (r *request) applicationsInfo(p params.Entities) (params.Results[params.Result[params.ApplicationInfo]], error) {
	return lookUp(p.Entities, func(e params.Entity) (*params.ApplicationInfo, error) {
		name, err := untag("application", e.Tag)
		if err != nil {
			return nil, err
		}
		a, err := r.model.application(name)
		if err != nil {
			return nil, err
		}
		return &params.ApplicationInfo{
			Tag: e.Tag, Charm: a.charm, Principal: !a.subordinate, Exposed: a.spec.Exposed, Life: life(a.dying), EndpointBindings: bindings(a.endpoints),
		}, nil
	}), r.needsGrantFromJuju4(levelRead)
}

func (r *request) charmURLOrigin(p params.ApplicationGet) (params.CharmURLOrigin, error) {
	a, err := r.model.application(p.Application)
	if err != nil {
		return params.CharmURLOrigin{Error: wireError(err)}, r.needs(levelRead)
	}
	origin := params.CharmOrigin{Source: "charm-hub", Type: "charm", ID: uuidOf("charm", a.charm), Risk: "stable"}
	return params.CharmURLOrigin{URL: a.charmURL(), CharmOrigin: origin}, r.needs(levelRead)
}

func (r *request) charmInfo(p params.CharmURL) (*params.Charm, error) {
	for _, a := range r.model.applications {
		if a.charmURL() != p.URL {
			continue
		}
		byRole := map[role]map[string]params.CharmRelation{provider: {}, requirer: {}, peer: {}}
		for _, e := range a.endpoints {
			if !e.implicit() {
				byRole[e.role][e.name] = e.charmRelation()
			}
		}
		return &params.Charm{Revision: charmRevision, URL: p.URL, Meta: params.CharmMeta{
			Name: a.charm, Subordinate: a.subordinate, Provides: byRole[provider], Requires: byRole[requirer], Peers: byRole[peer],
		}}, r.needsGrant(levelRead)
	}
	return nil, coded(codeNotFound, "charm %q not found", p.URL)
}

func unitTag(name string) string { return "unit-" + strings.Replace(name, "/", "-", 1) }

// unitsByTag takes a unit's tag or an application's.
func (m *model) unitsByTag(tag string) (*application, []unit, error) {
	if name, err := untag("application", tag); err == nil {
		a, err := m.application(name)
		if err != nil {
			return nil, nil, err
		}
		return a, a.units(), nil
	}
	id, err := untag("unit", tag)
	if err != nil {
		return nil, nil, err
	}
	if dash := strings.LastIndex(id, "-"); dash >= 0 {
		id = id[:dash] + "/" + id[dash+1:]
	}
	a, u, err := m.unit(id)
	return a, []unit{u}, err
}

// unit finds "application/N" or "application/leader". The first unit leads.
func (m *model) unit(name string) (*application, unit, error) {
	appName, number, _ := strings.Cut(name, "/")
	if a := m.applications[appName]; a != nil {
		for i, u := range a.units() {
			if u.name == name || i == 0 && number == "leader" {
				return a, u, nil
			}
		}
	}
	return nil, unit{}, coded(codeNotFound, "unit %q not found", name)
}

// unitsInfo gives one result for each unit, so an application's tag may give several or none.
func (r *request) unitsInfo(p params.Entities) (out params.Results[params.Result[params.UnitInfo]], err error) {
	for _, e := range p.Entities {
		a, units, err := r.model.unitsByTag(e.Tag)
		if err != nil {
			out.Results = append(out.Results, params.Result[params.UnitInfo]{Error: wireError(err)})
			continue
		}
		data := a.received()
		for _, u := range units {
			info := &params.UnitInfo{
				Tag: unitTag(u.name), Machine: u.machine, OpenedPorts: a.ports, PublicAddress: u.address,
				Charm: a.charmURL(), Leader: u.name == a.name+"/0", Life: life(a.dying), RelationData: data,
			}
			if r.model.cloud.kubernetes() {
				info.Address, info.PublicAddress = u.address, ""
			}
			out.Results = append(out.Results, params.Result[params.UnitInfo]{Result: info})
		}
	}
	return out, r.needsGrantFromJuju4(levelRead)
}

// received is what the other ends of an application's relations have written.
func (a *application) received() []params.EndpointRelationData {
	var all []params.EndpointRelationData
	for _, r := range a.relations {
		other := r.other(&a.party)
		d := params.EndpointRelationData{
			RelationID: r.id, Endpoint: r.own(&a.party).endpoint.name, RelatedEndpoint: other.endpoint.name, CrossModel: other.app == nil,
			ApplicationData: map[string]string{}, UnitRelationData: map[string]params.RelationData{},
		}
		writer := other
		if r.twin != nil {
			writer = r.twin.local()
		}
		if writer.app != nil && r.stage > stageJoined && !r.suspended {
			d.ApplicationData = writer.databag(a.model.host.release)
			for i, u := range writer.app.units() {
				d.UnitRelationData[other.name+"/"+strconv.Itoa(i)] = params.RelationData{InScope: true, UnitData: writer.unitDatabag(u)}
			}
		}
		all = append(all, d)
	}
	return all
}

func (e end) databag(reader release) map[string]string {
	data := map[string]string{}
	if given, ok := e.app.spec.RelationData[e.endpoint.name]; ok {
		maps.Copy(data, given.Application)
		return data
	}
	if host := e.published(); host != "" {
		port := "80"
		if len(e.app.ports) > 0 {
			port, _, _ = strings.Cut(e.app.ports[0], "/")
		}
		data["endpoints"] = net.JoinHostPort(host, port)
	}
	if e.endpoint.Secrets && reader.major > 2 && e.model.host.release.major > 2 {
		data["secret-user"] = "secret://" + e.model.uuid + "/" + uuidOf("secret", e.name)[:8]
	} else if e.endpoint.role == provider {
		data["password"] = e.model.dataPassword
	}
	return data
}

// unitDatabag is what Juju itself writes, whether or not the charm uses it, and what the scenario adds.
func (e end) unitDatabag(u unit) map[string]string {
	address := u.address
	if e.model.cloud.kubernetes() {
		address = e.app.serviceIP
	}
	data := map[string]string{"ingress-address": address, "private-address": address, "egress-subnets": hostSubnet(address)}
	given := e.app.spec.RelationData[e.endpoint.name]
	maps.Copy(data, given.Unit)
	maps.Copy(data, given.Units[u.number])
	return data
}
