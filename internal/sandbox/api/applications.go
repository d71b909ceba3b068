package api

import (
	"strconv"
	"strings"

	"juju-xrel/internal/sandbox/naming"
	"juju-xrel/internal/sandbox/params"
	"juju-xrel/internal/sandbox/permission"
	"juju-xrel/internal/sandbox/release"
	"juju-xrel/internal/sandbox/world"
)

func (r *request) applicationsInfo(p params.Entities) (params.Results[params.Result[params.ApplicationInfo]], error) {
	return lookUp(p.Entities, func(e params.Entity) (*params.ApplicationInfo, error) {
		name, err := naming.ParseTag("application", e.Tag)
		if err != nil {
			return nil, err
		}
		a, err := r.model.FindApplication(name)
		if err != nil {
			return nil, err
		}
		return &params.ApplicationInfo{
			Tag: e.Tag, Charm: a.Charm, Principal: !a.Subordinate,
			Exposed: a.Spec.Exposed, Life: world.Life(a.Dying), EndpointBindings: bindings(a.Endpoints),
		}, nil
	}), r.needsGrantFromJuju4(permission.Read)
}

func (r *request) charmURLOrigin(p params.ApplicationGet) (params.CharmURLOrigin, error) {
	a, err := r.model.FindApplication(p.Application)
	if err != nil {
		return params.CharmURLOrigin{Error: params.WireError(err)}, r.needs(permission.Read)
	}
	origin := params.CharmOrigin{
		Source: "charm-hub",
		Type:   "charm",
		ID:     naming.UUIDOf("charm", a.Charm),
		Risk:   "stable",
	}
	return params.CharmURLOrigin{URL: a.CharmURL(), CharmOrigin: origin}, r.needs(permission.Read)
}

func (r *request) charmInfo(p params.CharmURL) (*params.Charm, error) {
	for _, a := range r.model.Applications {
		if a.CharmURL() != p.URL {
			continue
		}
		byRole := map[world.Role]map[string]params.CharmRelation{world.Provider: {}, world.Requirer: {}, world.Peer: {}}
		for _, e := range a.Endpoints {
			if !e.Implicit() {
				byRole[e.Role][e.Name] = charmRelation(e)
			}
		}
		charm := &params.Charm{Revision: world.CharmRevision, URL: p.URL, Meta: params.CharmMeta{
			Name: a.Charm, Subordinate: a.Subordinate, Provides: byRole[world.Provider],
			Requires: byRole[world.Requirer], Peers: byRole[world.Peer],
		}}
		if !a.NoManifest {
			charm.Manifest = &params.CharmManifest{Bases: []params.CharmBase{{Name: "ubuntu", Channel: "22.04/stable"}}}
		}
		return charm, r.needsGrant(permission.Read)
	}
	return nil, params.Errorf(params.CodeNotFound, "charm %q not found", p.URL)
}

// unitsByTag takes a unit's tag or an application's.
func unitsByTag(m *world.Model, tag string) (*world.Application, []world.Unit, error) {
	if name, err := naming.ParseTag("application", tag); err == nil {
		a, err := m.FindApplication(name)
		if err != nil {
			return nil, nil, err
		}
		return a, a.Units(), nil
	}
	id, err := naming.ParseTag("unit", tag)
	if err != nil {
		return nil, nil, err
	}
	if dash := strings.LastIndex(id, "-"); dash >= 0 {
		id = id[:dash] + "/" + id[dash+1:]
	}
	a, u, err := m.FindUnit(id)
	return a, []world.Unit{u}, err
}

// unitsInfo gives one result for each unit, so an application's tag may give several or none.
func (r *request) unitsInfo(p params.Entities) (out params.Results[params.Result[params.UnitInfo]], err error) {
	for _, e := range p.Entities {
		a, units, err := unitsByTag(r.model, e.Tag)
		if err != nil {
			out.Results = append(out.Results, params.Result[params.UnitInfo]{Error: params.WireError(err)})
			continue
		}
		data := relationData(a)
		for _, u := range units {
			info := &params.UnitInfo{
				Tag: naming.UnitTag(u.Name), Machine: u.Machine, OpenedPorts: a.Ports, PublicAddress: u.Address,
				Charm: a.CharmURL(), Leader: u.Name == a.Name+"/0", Life: world.Life(a.Dying), RelationData: data,
			}
			if r.model.Cloud.IsKubernetes() {
				info.Address, info.PublicAddress = u.Address, ""
			}
			out.Results = append(out.Results, params.Result[params.UnitInfo]{Result: info})
		}
	}
	return out, r.needsGrantFromJuju4(permission.Read)
}

// relationData is an application's relations as UnitsInfo gives them. Before 4.0 both bags are the other
// side's. On 4.0 the application bag is its own, and before 4.0.12 so are the unit bags.
func relationData(a *world.Application) []params.EndpointRelationData {
	version := a.Model.Controller.Release
	var all []params.EndpointRelationData
	for _, r := range a.Relations {
		own, other := r.Own(&a.Participant), r.Other(&a.Participant)
		d := params.EndpointRelationData{
			RelationID: r.ID, Endpoint: own.Endpoint.Name, RelatedEndpoint: other.Endpoint.Name,
			CrossModel:      other.App == nil && !version.IsJuju4(),
			ApplicationData: map[string]string{}, UnitRelationData: map[string]params.RelationData{},
		}
		far := other
		if r.Counterpart != nil {
			far = r.Counterpart.Local()
		}
		applicationWriter, applicationReader := far, own
		unitWriter, unitReader, unitPrefix := far, own, other.Name
		if version.IsJuju4() {
			applicationWriter, applicationReader = own, far
		}
		if version.IsJuju4() && !version.AtLeast(release.New(4, 0, 12)) {
			unitWriter, unitReader, unitPrefix = own, far, own.Name
		}
		written := r.Stage > world.StageJoined && !r.Suspended
		if written && applicationWriter.App != nil {
			d.ApplicationData = applicationWriter.Databag(applicationReader)
		}
		departed := r.Deserted && unitWriter.App != a
		if written && unitWriter.App != nil && !departed {
			for _, u := range unitWriter.App.Units() {
				name := unitPrefix + "/" + strconv.Itoa(u.Number)
				data := unitWriter.UnitDatabag(u, unitReader)
				d.UnitRelationData[name] = params.RelationData{InScope: true, UnitData: data}
			}
		}
		all = append(all, d)
	}
	return all
}
