package topology

import (
	"maps"
	"slices"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/state"
)

// AfterMigration gives the graph as it would be just after a model had been migrated to another controller.
// Its relations have yet to connect again, so none of them shows that a route works.
func (g *Graph) AfterMigration(model *Model, target *Controller) *Graph {
	estate := state.Estate{Store: g.Store, Time: g.Time, Controllers: map[juju.UUID]state.Controller{}}
	for _, c := range g.DistinctControllers() {
		read := c.Controller
		read.Hosted = map[state.ModelKey]state.Model{}
		estate.Controllers[g.Store[c.Name]] = read
	}
	host := estate.Controllers[g.Store[target.Name]]
	estate.Controllers[g.Store[target.Name]] = withNeedsOf(host, model)

	for _, m := range g.Views {
		read, controller := m.Model, m.Controller
		if m.UUID == model.UUID {
			controller = target
			read.Ref.Controller, read.Details = target.Name, nil
		}
		read.Status.Value.SAAS = g.saasesAfterMigration(m, model, target)
		read.Offers.Value = lists.Map(m.Offers.Value, func(offer state.Offer) state.Offer {
			offer.URL.Model = read.Ref
			offer.Connections.Value = connectionsAfterMigration(offer.Connections.Value, m, model)
			return offer
		})
		estate.Controllers[g.Store[controller.Name]].Hosted[m.Key()] = read
	}
	return New(estate)
}

// withNeedsOf lends a controller the model's cloud and secret backends where it
// lacks them, since the model can get there only once they have been added.
func withNeedsOf(target state.Controller, model *Model) state.Controller {
	source := model.Controller
	if !target.Clouds[model.Cloud].Known() {
		clouds := map[string]state.Fact[state.Cloud]{}
		maps.Copy(clouds, target.Clouds)
		clouds[model.Cloud] = source.Clouds[model.Cloud]
		target.Clouds = clouds
	}
	lacking := lists.Filter(source.SecretBackends.Value, func(b state.SecretBackend) bool {
		sameName := func(own state.SecretBackend) bool { return own.Name == b.Name }
		return !slices.ContainsFunc(target.SecretBackends.Value, sameName)
	})
	target.SecretBackends.Value = slices.Concat(target.SecretBackends.Value, lacking)
	return target
}

// saasesAfterMigration has each SAAS that the move touches name the controller that its offer would be on.
func (g *Graph) saasesAfterMigration(consuming, moved *Model, target *Controller) map[string]state.SAAS {
	all := maps.Clone(consuming.Status.Value.SAAS)
	for name, saas := range all {
		offering, url := g.Locate(consuming, saas)
		switch {
		case offering != nil && offering.UUID == moved.UUID:
			saas.URL.Model.Controller = target.Name
		case consuming.UUID != moved.UUID:
			continue
		case offering != nil:
			saas.URL.Model.Controller = url.Model.Controller
		}
		if saas.Fault != state.SAASTerminated {
			saas.Fault = state.SAASSilent
		}
		all[name] = saas
	}
	return all
}

func connectionsAfterMigration(connections []state.Connection, offering, moved *Model) []state.Connection {
	return lists.Map(connections, func(c state.Connection) state.Connection {
		if c.Status == state.Joined && (offering.UUID == moved.UUID || c.Model == moved.UUID) {
			c.Status = state.Joining
		}
		return c
	})
}
