package sandbox

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"juju-xrel/internal/sandbox/params"
)

var ubuntuBase = params.Base{Name: "ubuntu", Channel: "22.04/stable"}

func detailed(status, info string, since time.Time) params.DetailedStatus {
	return params.DetailedStatus{Status: status, Info: info, Since: &since}
}

// statusLife is life as FullStatus gives it, where alive is left unsaid before 4.0.
func (m *model) statusLife(dying bool) string {
	if !dying && !m.dqlite() {
		return ""
	}
	return life(dying)
}

// series is a field that only 2.9 has.
func (m *model) series() string {
	if m.host.release.major == 2 {
		return "jammy"
	}
	return ""
}

func (m *model) status() (status, info string) {
	switch {
	case m.spec.Dying:
		return "destroying", ""
	case m.spec.Migrating:
		return "busy", "migrating: " + migrationPhase
	}
	return "available", ""
}

const migrationPhase = "exporting model"

func (r *request) fullStatus(p params.StatusParams) (*params.FullStatus, error) {
	if err := r.needs(levelRead); err != nil {
		return nil, err
	}
	m := r.model
	if len(p.Patterns) > 0 && m.dqlite() {
		return nil, coded(codeNotImplemented, "patterns are not implemented")
	}
	status, info := m.status()
	out := &params.FullStatus{
		Model: params.ModelStatus{
			Name: m.name, Type: m.kind(), CloudTag: "cloud-" + m.cloud.name, Region: m.cloud.Region,
			Version: m.host.release.String(), ModelStatus: detailed(status, info, m.created),
		},
		Machines: m.machineStatuses(), Applications: map[string]params.ApplicationStatus{}, Offers: map[string]params.OfferStatus{},
		RemoteApplications: map[string]params.RemoteApplicationStatus{}, ControllerTimestamp: m.now,
	}
	if !m.dqlite() {
		out.Model.MeterStatus, out.Model.SLA = &params.MeterStatus{}, "unsupported"
	}
	for name, a := range m.applications {
		if a.shown(p.Patterns) {
			out.Applications[name] = a.fullStatus()
		}
	}
	for name, s := range m.saas {
		if s.shown(p.Patterns) {
			out.RemoteApplications[name] = s.fullStatus()
		}
	}
	for name, o := range m.offers {
		if m.allows(r.user.name, levelAdmin) && o.app.shown(p.Patterns) {
			out.Offers[name] = o.fullStatus()
		}
	}
	for _, rel := range m.relations {
		// Relations made by the consumers of this model's offers are left out.
		if rel.offer == nil && slices.ContainsFunc(rel.ends, func(e end) bool { return e.shown(p.Patterns) }) {
			out.Relations = append(out.Relations, rel.fullStatus())
		}
	}
	return out, nil
}

func (p *party) shown(patterns []string) bool {
	return len(patterns) == 0 || slices.ContainsFunc(patterns, func(pattern string) bool {
		pattern, _, _ = strings.Cut(pattern, "/")
		matched, _ := path.Match(pattern, p.name)
		return matched
	})
}

// related lists, by endpoint, the applications and SAASes that p is related to.
func (p *party) related() map[string][]string {
	related := map[string][]string{}
	for _, r := range p.relations {
		if name := r.own(p).endpoint.name; r.offer == nil {
			related[name] = append(related[name], r.other(p).name)
		}
	}
	return related
}

func (m *model) machineStatuses() map[string]params.MachineStatus {
	out := map[string]params.MachineStatus{}
	for i, machine := range m.machines {
		s := params.MachineStatus{
			ID: machine.id, InstanceID: fmt.Sprintf("juju-%s-%s", m.uuid[len(m.uuid)-6:], machine.id), IPAddresses: machine.addresses,
			AgentStatus: detailed("started", "", m.created), InstanceStatus: detailed("running", "", m.created),
			ModificationStatus: detailed("idle", "", m.created), Series: m.series(), Base: ubuntuBase, Jobs: []string{"JobHostUnits"},
		}
		if len(machine.addresses) > 0 {
			s.DNSName = machine.addresses[0]
		}
		if m == m.host.controllerModel() && i < m.host.nodes() {
			s.Jobs, s.HasVote, s.WantsVote = append(s.Jobs, "JobManageModel"), true, true
		}
		out[machine.id] = s
	}
	return out
}

func (a *application) fullStatus() params.ApplicationStatus {
	m := a.model
	status, info := a.workload()
	out := params.ApplicationStatus{
		Charm: a.charmURL(), Series: m.series(), Base: ubuntuBase, Exposed: a.spec.Exposed, Life: m.statusLife(a.dying),
		Relations: a.related(), Status: detailed(status, info, m.created), EndpointBindings: bindings(a.endpoints),
	}
	if !m.dqlite() {
		out.MeterStatuses = &none{}
	}
	if m.cloud.kubernetes() {
		out.Scale, out.PublicAddress = len(a.ownUnits), a.serviceIP
	}
	if a.subordinate {
		// Its units are listed under its principals' units, and not here.
		for _, principal := range a.principals() {
			out.SubordinateTo = append(out.SubordinateTo, principal.name)
		}
		return out
	}
	out.Units = map[string]params.UnitStatus{}
	for _, u := range a.ownUnits {
		out.Units[u.name] = a.unitStatus(u)
	}
	for _, r := range a.relations {
		if other := r.other(&a.party).app; other != nil && other.subordinate && r.scope() == scopeContainer {
			for _, u := range other.units() {
				if host, ok := out.Units[u.principal]; ok {
					host.Subordinates[u.name] = other.unitStatus(u)
				}
			}
		}
	}
	return out
}

// unitStatus shows a failed hook as Juju does: on the workload, with the agent idle.
func (a *application) unitStatus(u unit) params.UnitStatus {
	m := a.model
	status, info := a.unitWorkload(u)
	out := params.UnitStatus{
		AgentStatus: detailed("idle", "", m.created), WorkloadStatus: detailed(status, info, m.created),
		OpenedPorts: a.ports, Leader: u.name == a.name+"/0", Subordinates: map[string]params.UnitStatus{},
	}
	if failed, r := a.failedHook(u); r != nil {
		out.WorkloadStatus.Data.RelationID = new(r.id)
	} else if activity := a.activity(u); activity != "" && failed == "" {
		out.AgentStatus = detailed("executing", activity, m.now)
	}
	out.AgentStatus.Version, out.AgentStatus.Life = m.host.release.String(), m.statusLife(a.dying)
	if m.cloud.kubernetes() {
		out.Address, out.ProviderID = u.address, strings.Replace(u.name, "/", "-", 1)
	} else if out.PublicAddress = u.address; !a.subordinate {
		out.Machine = u.machine
	}
	return out
}

// fullStatus gives the local name as the offer's, and no UUID, as Juju does.
func (s *saas) fullStatus() params.RemoteApplicationStatus {
	status, info := s.status()
	out := params.RemoteApplicationStatus{
		OfferURL: s.url, OfferName: s.name, Life: s.model.statusLife(s.dying), Relations: s.related(), Status: detailed(status, info, s.since),
	}
	for _, e := range s.endpoints {
		out.Endpoints = append(out.Endpoints, s.model.remoteEndpoint(e))
	}
	return out
}

func (o *offer) fullStatus() params.OfferStatus {
	out := params.OfferStatus{
		OfferName: o.name, ApplicationName: o.app.name, Charm: o.app.charmURL(),
		Endpoints: map[string]params.RemoteEndpoint{}, TotalConnectedCount: len(o.connections),
	}
	for _, e := range o.endpoints {
		e.Limit = 0
		out.Endpoints[e.name] = o.model.remoteEndpoint(e)
	}
	for _, c := range o.connections {
		if c.status == statusJoined {
			out.ActiveConnectedCount++
		}
	}
	return out
}

// fullStatus has no field for life: a dying relation looks like any other.
func (r *relation) fullStatus() params.RelationStatus {
	out := params.RelationStatus{
		ID: r.id, Key: r.key(), Interface: r.ends[0].endpoint.Interface, Scope: r.scope(), Status: detailed(r.status, r.message, r.since),
	}
	for _, e := range r.ends {
		out.Endpoints = append(out.Endpoints, params.EndpointStatus{
			Application: e.name, Name: e.endpoint.name, Role: string(e.endpoint.role), Subordinate: e.app != nil && e.app.subordinate,
		})
	}
	return out
}
