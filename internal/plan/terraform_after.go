package plan

import (
	"errors"
	"maps"
	"net/netip"
	"slices"

	"juju-xrel/internal/catalog"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/state"
	"juju-xrel/internal/terraform"
	"juju-xrel/internal/topology"
)

var errToBeChanged = errors.New("the plan changes the model's settings")

// projector works out the models as Terraform's new relations will find them.
type projector struct {
	*removals
	// changed holds a copy of each model that the plan alters.
	changed map[*topology.Model]*state.Model
	gone    map[topology.RelationKey]bool
}

func (r *removals) project() topology.Projection {
	p := &projector{removals: r, changed: map[*topology.Model]*state.Model{}, gone: maps.Clone(r.cut)}
	p.removeRelations()
	p.removeOffers()
	p.planOffers()
	p.removeLostSAASes()
	p.replaceTerminatedSAASes()
	p.changeApplications()
	p.reconfigureModels()
	p.addLocalRelations()
	var projection topology.Projection
	for _, model := range r.graph.Views {
		if changed := p.changed[model]; changed != nil {
			projection.Changed = append(projection.Changed, *changed)
		}
	}
	for _, c := range terraform.Made(r.file.Models) {
		projection.Planned = append(projection.Planned, c.After.Ref)
	}
	return projection
}

func (p *projector) edit(model *topology.Model) *state.Model {
	if p.changed[model] == nil {
		m := model.Model
		status := &m.Status.Value
		status.Applications, status.SAAS = maps.Clone(status.Applications), maps.Clone(status.SAAS)
		status.Relations, status.Offers = slices.Clone(status.Relations), maps.Clone(status.Offers)
		m.Offers.Value, m.Details = slices.Clone(m.Offers.Value), maps.Clone(m.Details)
		m.Charms = map[string]state.Fact[state.Charm]{}
		maps.Copy(m.Charms, model.Charms)
		p.changed[model] = &m
	}
	return p.changed[model]
}

// removeRelations takes out both ends of each relation that goes before the new ones are made.
func (p *projector) removeRelations() {
	for key := range p.fates {
		p.gone[key] = true
	}
	for _, c := range terraform.Destroyed(p.file.Relations) {
		for _, key := range p.keysBetween(c.Before.Model, c.Before.Consumer, c.Before.SAAS) {
			p.gone[key] = !c.CreateFirst || p.cut[key]
		}
	}
	if len(p.gone)+len(p.deleted)+len(p.destroyed)+len(p.lost) == 0 {
		return
	}
	for _, model := range p.graph.Views {
		for i := range model.Offers.Value {
			p.removeConnections(model, i)
		}
	}
	for _, model := range p.graph.Views {
		isGone := func(r state.Relation) bool { return p.gone[topology.RelationKey{Model: model.UUID, ID: r.ID}] }
		if slices.ContainsFunc(model.Status.Value.Relations, isGone) {
			status := &p.edit(model).Status.Value
			status.Relations = slices.DeleteFunc(status.Relations, isGone)
		}
	}
}

func (p *projector) removeConnections(model *topology.Model, index int) {
	offer := &model.Offers.Value[index]
	lost, removed := p.lost[nameInModel{model.UUID, offer.URL.Name}], 0
	for _, consumer := range p.useOf(model, offer, p.connectedModels(offer)).Consumers {
		goes := consumer.Fate != Stays && (consumer.Link == nil || p.gone[consumer.Link.Key()])
		if consumer.Connection != nil && (goes || lost) {
			p.gone[topology.RelationKey{Model: model.UUID, ID: consumer.Connection.RelationID}] = true
			removed++
		}
	}
	if removed == 0 {
		return
	}
	m := p.edit(model)
	m.Offers.Value[index].Connections.Value = lists.Filter(offer.Connections.Value, func(c state.Connection) bool {
		return !p.gone[topology.RelationKey{Model: model.UUID, ID: c.RelationID}]
	})
	if _, counted := m.Status.Value.Offers[offer.URL.Name]; counted {
		m.Status.Value.Offers[offer.URL.Name] -= removed
	}
}

func (p *projector) removeOffers() {
	for _, lost := range p.LostOffers {
		m, name := p.edit(lost.Offering), lost.Offer.URL.Name
		m.Offers.Value = slices.DeleteFunc(m.Offers.Value, func(o state.Offer) bool { return o.URL.Name == name })
		delete(m.Status.Value.Offers, name)
		delete(m.Details, name)
		for _, at := range lost.saas {
			all := p.edit(at.model).Status.Value.SAAS
			saas := all[at.name]
			saas.Fault = state.SAASTerminated
			all[at.name] = saas
			if !catalog.KeepsTerminatedSAAS(at.model.Release()) {
				delete(all, at.name)
			}
		}
	}
}

func (p *projector) planOffers() {
	for _, c := range terraform.Made(p.file.Offers) {
		if model := p.model(c.After.Model); model != nil && c.After.Unknown == "" {
			m := p.edit(model)
			m.PlannedOffers = append(m.PlannedOffers, c.After.Name)
		}
	}
}

func (p *projector) removeLostSAASes() {
	for _, d := range p.Deleted {
		if d.LosesSAAS {
			delete(p.edit(d.Model).Status.Value.SAAS, d.SAAS.Name)
		}
	}
}

// replaceTerminatedSAASes follows Juju, which makes way for a consume from the same offering model.
func (p *projector) replaceTerminatedSAASes() {
	for _, c := range terraform.Made(p.file.Relations) {
		model := p.model(c.After.Model)
		if model == nil || !catalog.KeepsTerminatedSAAS(model.Release()) {
			continue
		}
		status, name := &p.edit(model).Status.Value, c.After.SAAS.Application
		saas := status.SAAS[name]
		if saas.Fault == state.SAASTerminated && saas.URL.Model.Name == c.After.Offer.Model.Ref.Name {
			delete(status.SAAS, name)
			status.Relations = slices.DeleteFunc(status.Relations, func(r state.Relation) bool { return r.Uses(name, "") })
		}
	}
}

func (p *projector) changeApplications() {
	needed := p.applicationsOfAdditions()
	for _, c := range terraform.Destroyed(p.file.Applications) {
		if model := p.model(c.Before.Model); model != nil {
			delete(p.edit(model).Status.Value.Applications, c.Before.Name)
		}
	}
	for _, c := range p.file.Applications {
		newCharm := terraform.ChangesCharm(c)
		if !newCharm && !c.Action.Makes() {
			continue
		}
		model, name := p.model(c.After.Model), c.After.Name
		// Juju refuses a refresh that would break a relation, so the new charm matters only to new ones.
		if model == nil || c.Action == terraform.Update && !needed[nameInModel{model.UUID, name}] {
			continue
		}
		m := p.edit(model)
		m.PlannedApplications = append(m.PlannedApplications, name)
		switch {
		case !newCharm:
		case c.After.Endpoints != nil:
			const why = "data.juju_charm has no limits or scopes"
			m.Charms[name] = state.KnowPart(state.Charm{Endpoints: c.After.Endpoints}, why)
		default:
			delete(m.Charms, name)
		}
	}
}

func (p *projector) applicationsOfAdditions() map[nameInModel]bool {
	needed := map[nameInModel]bool{}
	for _, c := range terraform.Made(p.file.Relations) {
		needed[nameInModel{p.uuidOf(c.After.Model), c.After.Consumer.Application}] = true
	}
	for _, c := range terraform.Made(p.file.Offers) {
		needed[nameInModel{p.uuidOf(c.After.Model), c.After.Application}] = true
	}
	return needed
}

// reconfigureModels forgets the settings that the plan changes, since their new values are only compared.
// Otherwise the plan that mends a setting would be refused for it.
func (p *projector) reconfigureModels() {
	for _, c := range p.file.Models {
		if c.After == nil || c.After.Changing == 0 || p.model(*c.After) == nil {
			continue
		}
		m, changing := p.edit(p.model(*c.After)), c.After.Changing
		if changing&terraform.EgressSubnets != 0 {
			m.Config = state.Missing[state.ModelConfig](errToBeChanged)
		}
		if changing&terraform.SecretBackend != 0 {
			m.SecretBackend = state.Missing[string](errToBeChanged)
		}
		if changing&terraform.IngressAllow != 0 {
			m.IngressAllow = state.Missing[[]netip.Prefix](errToBeChanged)
		}
	}
}

// addLocalRelations adds those that will take up an endpoint, where the plan names both.
func (p *projector) addLocalRelations() {
	next := map[juju.UUID]int{}
	for _, c := range terraform.Made(p.file.LocalRelations) {
		model, ends := p.model(c.After.Model), c.After.Ends
		named := func(end state.RelationEnd) bool { return end.Application != "" && end.Endpoint != "" }
		if model == nil || !named(ends[0]) || !named(ends[1]) {
			continue
		}
		existing, found := model.Between(ends[0], ends[1])
		if found && !p.gone[topology.RelationKey{Model: model.UUID, ID: existing.ID}] {
			continue
		}
		// Juju has not numbered it yet.
		next[model.UUID]--
		status := &p.edit(model).Status.Value
		status.Relations = append(status.Relations, state.Relation{ID: next[model.UUID], Ends: ends[:], Status: state.Joining})
	}
}
