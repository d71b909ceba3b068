package api

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"juju-xrel/internal/sandbox/params"
	"juju-xrel/internal/sandbox/permission"
	"juju-xrel/internal/sandbox/world"
)

var ubuntuBase = params.Base{Name: "ubuntu", Channel: "22.04/stable"}

func detailed(status, info string, since time.Time) params.DetailedStatus {
	return params.DetailedStatus{Status: status, Info: info, Since: &since}
}

// statusLife is life as FullStatus gives it, where alive is left unsaid before 4.0.
func statusLife(m *world.Model, dying bool) string {
	if !dying && !m.IsJuju4() {
		return ""
	}
	return world.Life(dying)
}

// seriesField is a field that only 2.9 has.
func seriesField(m *world.Model) string {
	if m.Controller.Release.Major == 2 {
		return "jammy"
	}
	return ""
}

func (r *request) fullStatus(p params.StatusParams) (*params.FullStatus, error) {
	if err := r.needs(permission.Read); err != nil {
		return nil, err
	}
	m := r.model
	if len(p.Patterns) > 0 && m.IsJuju4() {
		return nil, params.Errorf(params.CodeNotImplemented, "patterns are not implemented")
	}
	status, info := m.Status()
	out := &params.FullStatus{
		Model: params.ModelStatus{
			Name: m.Name, Type: m.Kind(), CloudTag: "cloud-" + m.Cloud.Name, Region: m.Cloud.Region,
			Version: m.Controller.Release.String(), ModelStatus: detailed(status, info, m.Created),
		},
		Machines:     machineStatuses(m),
		Applications: map[string]params.ApplicationStatus{}, Offers: map[string]params.OfferStatus{},
		RemoteApplications: map[string]params.RemoteApplicationStatus{}, ControllerTimestamp: m.Now,
	}
	if !m.IsJuju4() {
		out.Model.MeterStatus, out.Model.SLA = &params.MeterStatus{}, "unsupported"
	}
	for name, a := range m.Applications {
		if matchesPatterns(&a.Participant, p.Patterns) {
			out.Applications[name] = applicationStatus(a)
		}
	}
	for name, s := range m.SAAS {
		if matchesPatterns(&s.Participant, p.Patterns) {
			out.RemoteApplications[name] = saasStatus(s)
		}
	}
	for name, o := range m.Offers {
		if m.Allows(r.user.Name, permission.Admin) && matchesPatterns(&o.App.Participant, p.Patterns) {
			out.Offers[name] = offerStatus(o)
		}
	}
	matches := func(e world.End) bool { return matchesPatterns(e.Participant, p.Patterns) }
	for _, rel := range m.Relations {
		// Relations made by the consumers of this model's offers are left out.
		if rel.Offer == nil && slices.ContainsFunc(rel.Ends, matches) {
			out.Relations = append(out.Relations, relationStatus(rel))
		}
	}
	return out, nil
}

func matchesPatterns(p *world.Participant, patterns []string) bool {
	return len(patterns) == 0 || slices.ContainsFunc(patterns, func(pattern string) bool {
		pattern, _, _ = strings.Cut(pattern, "/")
		matched, _ := path.Match(pattern, p.Name)
		return matched
	})
}

// relatedByEndpoint lists, by endpoint, the applications and SAASes that p is related to.
func relatedByEndpoint(p *world.Participant) map[string][]string {
	related := map[string][]string{}
	for _, r := range p.Relations {
		if name := r.Own(p).Endpoint.Name; r.Offer == nil {
			related[name] = append(related[name], r.Other(p).Name)
		}
	}
	return related
}

func machineStatuses(m *world.Model) map[string]params.MachineStatus {
	out := map[string]params.MachineStatus{}
	for i, machine := range m.Machines {
		s := params.MachineStatus{
			ID: machine.ID, InstanceID: fmt.Sprintf("juju-%s-%s", m.UUID[len(m.UUID)-6:], machine.ID),
			IPAddresses: machine.Addresses,
			AgentStatus: detailed("started", "", m.Created), InstanceStatus: detailed("running", "", m.Created),
			ModificationStatus: detailed("idle", "", m.Created),
			Series:             seriesField(m), Base: ubuntuBase, Jobs: []string{"JobHostUnits"},
		}
		if len(machine.Addresses) > 0 {
			s.DNSName = machine.Addresses[0]
		}
		if m == m.Controller.ControllerModel() && i < m.Controller.Nodes() {
			s.Jobs, s.HasVote, s.WantsVote = append(s.Jobs, "JobManageModel"), true, true
		}
		out[machine.ID] = s
	}
	return out
}

func applicationStatus(a *world.Application) params.ApplicationStatus {
	m := a.Model
	status, info := a.Workload()
	out := params.ApplicationStatus{
		Charm: a.CharmURL(), Series: seriesField(m), Base: ubuntuBase,
		Exposed: a.Spec.Exposed, Life: statusLife(m, a.Dying),
		Relations: relatedByEndpoint(&a.Participant),
		Status:    detailed(status, info, m.Created), EndpointBindings: bindings(a.Endpoints),
	}
	if !m.IsJuju4() {
		out.MeterStatuses = &none{}
	}
	if m.Cloud.IsKubernetes() {
		out.Scale, out.PublicAddress = len(a.OwnUnits), a.ServiceIP
	}
	if a.Subordinate {
		// Its units are listed under its principals' units, and not here.
		for _, principal := range a.Principals() {
			out.SubordinateTo = append(out.SubordinateTo, principal.Name)
		}
		return out
	}
	out.Units = map[string]params.UnitStatus{}
	for _, u := range a.OwnUnits {
		out.Units[u.Name] = unitStatus(a, u)
	}
	for _, r := range a.Relations {
		if other := r.Other(&a.Participant).App; other != nil && other.Subordinate &&
			r.Scope() == params.ScopeContainer {
			for _, u := range other.Units() {
				if host, ok := out.Units[u.Principal]; ok {
					host.Subordinates[u.Name] = unitStatus(other, u)
				}
			}
		}
	}
	return out
}

// unitStatus shows a failed hook as Juju does: on the workload, with the agent idle.
func unitStatus(a *world.Application, u world.Unit) params.UnitStatus {
	m := a.Model
	status, info := a.UnitWorkload(u)
	out := params.UnitStatus{
		AgentStatus: detailed("idle", "", m.Created), WorkloadStatus: detailed(status, info, m.Created),
		OpenedPorts: a.Ports, Leader: u.Name == a.Name+"/0", Subordinates: map[string]params.UnitStatus{},
	}
	if failed, r := a.FailedHook(u); r != nil {
		out.WorkloadStatus.Data.RelationID = new(r.ID)
	} else if activity := a.Activity(u); activity != "" && failed == "" {
		out.AgentStatus = detailed("executing", activity, m.Now)
	}
	out.AgentStatus.Version, out.AgentStatus.Life = m.Controller.Release.String(), statusLife(m, a.Dying)
	if m.Cloud.IsKubernetes() {
		out.Address, out.ProviderID = u.Address, strings.Replace(u.Name, "/", "-", 1)
		return out
	}
	out.PublicAddress = u.Address
	if !a.Subordinate {
		out.Machine = u.Machine
	}
	return out
}

// saasStatus gives the local name as the offer's, and no UUID, as Juju does.
func saasStatus(s *world.SAAS) params.RemoteApplicationStatus {
	status, info := s.Status()
	out := params.RemoteApplicationStatus{
		OfferURL: s.URL, OfferName: s.Name, Life: statusLife(s.Model, s.Dying),
		Relations: relatedByEndpoint(&s.Participant), Status: detailed(status, info, s.Since),
	}
	if status == "terminated" && !s.Model.IsJuju4() {
		// Juju marks it dead to stop its worker, and keeps it until somebody removes it.
		out.Life = "dead"
	}
	for _, e := range s.Endpoints {
		out.Endpoints = append(out.Endpoints, s.Model.RemoteEndpoint(e))
	}
	return out
}

func offerStatus(o *world.Offer) params.OfferStatus {
	out := params.OfferStatus{
		OfferName: o.Name, ApplicationName: o.App.Name, Charm: o.App.CharmURL(),
		Endpoints: map[string]params.RemoteEndpoint{}, TotalConnectedCount: len(o.Connections),
	}
	for _, e := range o.Endpoints {
		e.Limit = 0
		out.Endpoints[e.Name] = o.Model.RemoteEndpoint(e)
	}
	for _, c := range o.Connections {
		if c.Status == params.StatusJoined {
			out.ActiveConnectedCount++
		}
	}
	return out
}

// relationStatus has no field for life: a dying relation looks like any other.
func relationStatus(r *world.Relation) params.RelationStatus {
	out := params.RelationStatus{
		ID: r.ID, Key: r.Key(), Interface: r.Ends[0].Endpoint.Interface,
		Scope: r.Scope(), Status: detailed(r.Status, r.Message, r.Since),
	}
	for _, e := range r.Ends {
		out.Endpoints = append(out.Endpoints, params.EndpointStatus{
			Application: e.Name, Name: e.Endpoint.Name,
			Role: string(e.Endpoint.Role), Subordinate: e.App != nil && e.App.Subordinate,
		})
	}
	return out
}
