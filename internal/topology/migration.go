package topology

import (
	"maps"
	"slices"

	"juju-xrel/internal/catalog"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/state"
)

// FormerHost gives a controller that was seen to redirect the model, which has migrated from there. It is nil if none was.
func (m *Model) FormerHost() *Controller { return m.Controller.formerHosts[m.UUID] }

// MayHaveLeft reports whether a controller redirects the model that now has that full name, or could not say.
func (g *Graph) MayHaveLeft(ref juju.ModelRef, controller string) bool {
	model, former := g.ModelNamed(ref), g.Controllers[controller]
	if model == nil || former == nil {
		return false
	}
	redirect := former.Redirects[model.UUID]
	return redirect.Read != state.Unread && redirect.Fault.Kind != state.NotFound
}

// PredatesMigration reports whether a SAAS was made while its offering model was still on its former host.
func (c *Consumption) PredatesMigration(saas string) bool {
	named := c.Consuming.Status.Value.SAAS[saas].URL.Model.Controller
	return c.Offering.FormerHost() != nil && !c.graph.Store.Same(named, c.Offering.Controller.Name)
}

// MayHaveLeftSilentController reports whether the offering controller does not answer,
// and another has an offer of the same path with a connection from the consuming model.
func (c *Consumption) MayHaveLeftSilentController() bool {
	if state.KindOf(c.Offering.Controller.Err()) != state.Unreachable {
		return false
	}
	return tieGrader{graph: c.graph, consuming: c.Consuming, offering: c.Offering, url: c.URL}.namesakeHasUnexplained()
}

// mayHaveHadURL reports whether a URL may be that of one of the model's offers from before a migration into JAAS,
// which replaces a local owner. Nothing records who that was.
func (g *Graph) mayHaveHadURL(model *Model, url juju.OfferURL) bool {
	former := model.FormerHost()
	if former == nil || !model.Controller.JAAS || juju.IsExternalUser(url.Model.Owner) {
		return false
	}
	stillThere := slices.ContainsFunc(former.Models.Value, func(other state.ModelSummary) bool {
		return url.Model.SamePath(other.Ref)
	})
	return url.Model.Name == model.Ref.Name && g.Store.Same(url.Model.Controller, former.Name) && !stillThere
}

// SuccessorInJAAS gives a model that the offering one may have become, though nothing ties the SAAS to it. It may be nil.
func (l *Link) SuccessorInJAAS() *Model {
	for _, model := range l.graph.modelsCalled(l.URL.Model.Name) {
		if model.Offer(l.URL.Name) != nil && l.graph.mayHaveHadURL(model, l.URL) {
			return model
		}
	}
	return nil
}

// leadAfterNewOwner is for a SAAS that mayHaveHadURL lets in. The redirect does not give the former owner, so it
// proves the tie only if no other model or SAAS could be meant, and the offer has the SAAS's connections.
// Where the migration has lost those, the tie is no more than likely.
func (t tieGrader) leadAfterNewOwner(saas state.SAAS) urlLead {
	former := t.offering.FormerHost()
	leftToo := func(other *Model) bool {
		mayBeMeant := other.Ref.MayHaveBeenCalled(saas.URL.Model)
		return mayBeMeant && !SameModel(other, t.offering) && former.Redirects[other.UUID].Known()
	}
	hasOtherOwner := func(other state.SAAS) bool { return !other.URL.SamePath(saas.URL) && !other.URL.SamePath(t.url) }
	_, losesConnections := catalog.MigrationFaultBehind(catalog.NoConnection, t.offering.Release())
	switch {
	case former == nil, !former.ListsEveryModel():
	case slices.ContainsFunc(t.graph.modelsCalled(t.url.Model.Name), leftToo):
	case slices.ContainsFunc(t.samePath(), hasOtherOwner):
	case !t.isRelated(saas) || t.connections() > 0:
		return leadsHere
	case losesConnections && t.offering.Controller.ListsEveryModel() && !t.otherMayHaveBeen(saas.URL.Model):
		return leadsProbablyHere
	}
	return leadsNowhere
}

// otherMayHaveBeen reports whether any controller may hold another model than the offering one that had that name.
func (t tieGrader) otherMayHaveBeen(earlier juju.ModelRef) bool {
	fits := func(model state.ModelSummary) bool {
		return model.UUID != t.offering.UUID && model.Ref.MayHaveBeenCalled(earlier)
	}
	return slices.ContainsFunc(t.graph.DistinctControllers(), func(c *Controller) bool {
		return !c.Models.Known() || slices.ContainsFunc(c.Models.Value, fits)
	})
}

// IsStoredAs reports whether another controller's record is of this one, going by its CA.
func (c *Controller) IsStoredAs(record state.ExternalController) bool {
	return c.APIInfo.Known() && record.CACert != "" && sameCertificate(record.CACert, c.APIInfo.Value.CACert)
}

// noteRedirects lets each controller's models find their former hosts.
func (g *Graph) noteRedirects() {
	formerHosts := map[juju.UUID]*Controller{}
	for _, c := range g.DistinctControllers() {
		c.formerHosts = formerHosts
		for model, redirect := range c.Redirects {
			if redirect.Known() {
				formerHosts[model] = c
			}
		}
	}
}

// AfterMigration gives the graph as it would be just after some models had been migrated to another controller.
// Their relations have yet to connect again, so none of them shows that a route works.
func (g *Graph) AfterMigration(models []*Model, target *Controller) *Graph {
	estate := state.Estate{Store: g.Store, Time: g.Time, Controllers: map[juju.UUID]state.Controller{}}
	for _, c := range g.DistinctControllers() {
		read := c.Controller
		read.Hosted = map[state.ModelKey]state.Model{}
		estate.Controllers[g.Store[c.Name]] = read
	}
	host, moves := estate.Controllers[g.Store[target.Name]], map[juju.UUID]bool{}
	for _, model := range models {
		host, moves[model.UUID] = withNeedsOf(host, model), true
	}
	estate.Controllers[g.Store[target.Name]] = host

	for _, m := range g.Views {
		read, controller := m.Model, m.Controller
		if moves[m.UUID] {
			controller = target
			read.Ref.Controller, read.Details = target.Name, nil
		}
		read.Status.Value.SAAS = g.saasesAfterMigration(m, moves, target)
		read.Offers.Value = lists.Map(m.Offers.Value, func(offer state.Offer) state.Offer {
			offer.URL.Model = read.Ref
			offer.Connections.Value = connectionsAfterMigration(offer.Connections.Value, m, moves)
			return offer
		})
		estate.Controllers[g.Store[controller.Name]].Hosted[m.Key()] = read
	}
	forecast := New(estate)
	forecast.justMoved = moves
	return forecast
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
func (g *Graph) saasesAfterMigration(consuming *Model, moves map[juju.UUID]bool, target *Controller) map[string]state.SAAS {
	all := maps.Clone(consuming.Status.Value.SAAS)
	for name, saas := range all {
		offering, url := g.Locate(consuming, saas)
		switch {
		case offering != nil && moves[offering.UUID]:
			saas.URL.Model.Controller = target.Name
		case !moves[consuming.UUID]:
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

func connectionsAfterMigration(
	connections []state.Connection, offering *Model, moves map[juju.UUID]bool,
) []state.Connection {
	return lists.Map(connections, func(c state.Connection) state.Connection {
		if c.Status == state.Joined && (moves[offering.UUID] || moves[c.Model]) {
			c.Status = state.Joining
		}
		return c
	})
}
