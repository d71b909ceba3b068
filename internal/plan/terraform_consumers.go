package plan

import (
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

func (r *removals) connectedModels(offer *state.Offer) []*topology.Model {
	models := lists.Map(offer.Connections.Value, func(c state.Connection) *topology.Model { return r.graph.Model(c.Model) })
	return lists.Filter(lists.Distinct(models), func(model *topology.Model) bool { return model != nil })
}

// useOf lists an offer's relations in those models, and then the connections that these do not account for.
func (r *removals) useOf(offering *topology.Model, offer *state.Offer, models []*topology.Model) UsedOffer {
	used := UsedOffer{Offering: offering, Offer: offer}
	taken := map[int]bool{}
	for _, model := range models {
		consumption := r.graph.Consumption(model, offering, used.URL())
		for _, saas := range notTerminated(consumption.Ours) {
			used.saas = append(used.saas, saasName{model, saas.Name})
			if len(model.RelationsOf(saas.Name, "")) == 0 && !r.destroyed[nameInModel{model: model.UUID}] {
				used.IdleSAAS = append(used.IdleSAAS, model.Ref.String()+"."+saas.Name)
			}
		}
		for _, link := range consumption.Links {
			if link.Consumed().Fault == state.SAASTerminated {
				continue
			}
			consumer := Consumer{Link: link, Connection: claimFirst(taken, link.Connections()), Fate: r.fates[link.Key()]}
			used.Consumers = append(used.Consumers, consumer)
		}
	}
	rest := lists.Filter(offer.Connections.Value, func(c state.Connection) bool { return !taken[c.RelationID] })
	for uuid, connections := range lists.GroupBy(rest, topology.ConnectionModel) {
		fates := r.unmatchedFates(uuid, used)
		for i := range connections {
			consumer := Consumer{Connection: &connections[i]}
			if i < len(fates) {
				consumer.Fate = fates[i]
			} else if r.destroyed[nameInModel{model: uuid}] {
				consumer.Fate = Removed
			}
			used.Consumers = append(used.Consumers, consumer)
		}
	}
	return used
}

// unmatchedFates has one for each integration that the plan deletes, and that only the plan ties to the offer:
// its model could not be read, or its SAAS is undecided.
func (r *removals) unmatchedFates(consuming juju.UUID, used UsedOffer) []Fate {
	model := r.graph.Model(consuming)
	unmatched := func(saas string) bool {
		if model == nil || !model.Status.Known() {
			return true
		}
		return r.graph.Consumption(model, used.Offering, used.URL()).Tie(saas) == topology.TieUndecided
	}
	var fates []Fate
	for _, c := range r.deleted[consuming] {
		offer := c.Before.Offer
		samePath := offer.Name == used.Offer.URL.Name && offer.Model.Name == used.Offering.Ref.Name
		if samePath && unmatched(c.Before.SAAS.Application) {
			fates = append(fates, r.fateOf(c.Before))
		}
	}
	return fates
}
