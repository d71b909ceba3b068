package diagnose

import (
	"slices"
	"strconv"

	"juju-xrel/internal/catalog"
	"juju-xrel/internal/command"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// FreeSlot gives the commands that take a relation off one of a model's endpoints, and that finish.
// There are none if that takes a consuming model which was not read.
func FreeSlot(graph *topology.Graph, model *topology.Model, holder topology.Holder) []command.Line {
	byID := command.RemoveRelation(model.Ref, holder.RelationID)
	if holder.Offer == "" {
		for _, link := range graph.LinksOf(model, holder.Far.Application) {
			if relation, _ := link.Relation(); relation.ID == holder.RelationID {
				return []command.Line{RemovalOf(link)}
			}
		}
		return []command.Line{byID}
	}
	consuming := graph.Model(holder.Connection.Model)
	seen := consuming != nil && consuming.Status.Known()
	links := LinksBehind(graph, model, model.Ref.Offer(holder.Offer), holder.Connection)
	switch direct := catalog.OffererRemovesConnections(model.Release()); {
	case direct && seen && len(links) == 0:
		return []command.Line{append(byID, "--force")}
	case direct:
		return []command.Line{byID}
	case holder.Suspended && len(links) > 0:
		resume := command.InModel(model.Ref, "resume-relation", strconv.Itoa(holder.RelationID))
		return append([]command.Line{resume}, plan.RemoveCommands(links)...)
	}
	return plan.RemoveCommands(links)
}

// LinksBehind lists the relations that a connection may be. There are none if its consuming model was not read.
func LinksBehind(graph *topology.Graph, offering *topology.Model, url juju.OfferURL, c state.Connection) []*topology.Link {
	consuming := graph.Model(c.Model)
	if consuming == nil {
		return nil
	}
	return lists.Filter(graph.Consumption(consuming, offering, url).Links, func(link *topology.Link) bool {
		return slices.Contains(lists.Map(link.Connections(), topology.ConnectionID), c.RelationID)
	})
}

// RemovalOf gives the command that removes a cross-model relation in its consuming model. Juju's own would
// leave a suspended relation's connection behind, where juju-xrel remove says how to avoid that.
func RemovalOf(link *topology.Link) command.Line {
	relation, _ := link.Relation()
	if relation.Status.IsSuspended() {
		return plan.RemoveCommands([]*topology.Link{link})[0]
	}
	return command.RemoveRelation(link.Consuming.Ref, relation.ID)
}
