package command

import (
	"juju-xrel/internal/catalog"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// ForcedOfferRemovalHarms is why no fix forces an offer's removal lightly.
const ForcedOfferRemovalHarms = "juju remove-offer --force would end every consumer's relation, " +
	"and has broken relations of the application's other offers too."

// ClearLeftoversFixes removes the connections that have outlived a model's relations. A plain removal never finishes,
// since nobody is left to say that the consumer's units have gone. So these force, and are comments.
func ClearLeftoversFixes(c *topology.Consumption) []Fix {
	leftovers := c.Leftovers()
	if len(leftovers) == 0 {
		return nil
	}
	model, look := c.Offering.Ref, Fix{}.Run(InModel(c.Offering.Ref, "offers", c.URL.Name))
	if !catalog.OffererRemovesConnections(c.Offering.Release()) {
		url := juju.OfferURL{Model: model, Name: c.URL.Name}
		force := Advise("Juju 4 cannot remove one connection. If it lingers, move the other consumers to a new offer first. %s",
			ForcedOfferRemovalHarms)
		return []Fix{look, force.Run(OnController(model.Controller, "remove-offer", url.Local(), "--force")).Risking(LosesData)}
	}
	var unsure bool
	var removals []Line
	for _, leftover := range leftovers {
		unsure = unsure || !leftover.Identified()
		removals = append(removals, lists.Map(leftover.Among, func(connection state.Connection) Line {
			return append(RemoveRelation(model, connection.RelationID), "--force")
		})...)
	}
	if unsure {
		// A command could name a healthy relation.
		return []Fix{look, Advise("Nothing shows which connection is left over. Once you know, "+
			"juju remove-relation -m %s ID --force removes it.", model)}
	}
	return []Fix{look, Advise("If it lingers, only force removes it:").Run(removals...).Risking(LosesData)}
}

// ForceSAASFix is for a SAAS whose relations wait for word from a controller that may never answer.
func ForceSAASFix(model juju.ModelRef, saas string) Fix {
	fix := Advise("If the offering controller is gone for good, only force finishes it. This ends all the SAAS's relations:")
	return fix.Run(InModel(model, "remove-saas", saas, "--force")).Risking(LosesData)
}
