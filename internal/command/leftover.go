package command

import (
	"slices"

	"juju-xrel/internal/catalog"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// ForcedOfferRemovalHarms is why no fix forces an offer's removal lightly.
const ForcedOfferRemovalHarms = "juju remove-offer --force would end every consumer's relation, " +
	"and has broken relations of the application's other offers too."

// ForceConnectionsFix removes connections whose consumers have gone. Juju takes a remote unit out of a relation only
// on word from its consumer, or by force. So this forces, and is a comment. condition begins its sentence.
func ForceConnectionsFix(condition string, offering *topology.Model, offer string, gone []state.Connection) Fix {
	model := offering.Ref
	if !catalog.OffererRemovesConnections(offering.Release()) {
		url := juju.OfferURL{Model: model, Name: offer}
		fix := Advise("%s, Juju 4 can only remove the whole offer by force. Move any other consumers to a new offer first. %s",
			condition, ForcedOfferRemovalHarms)
		return fix.Run(OnController(model.Controller, "remove-offer", url.Local(), "--force")).Risking(LosesData)
	}
	removals := lists.Map(gone, func(c state.Connection) Line {
		return append(RemoveRelation(model, c.RelationID), "--force")
	})
	return Advise("%s, only force removes it:", condition).Run(removals...).Risking(LosesData)
}

// ClearLeftoversFixes removes the connections that have outlived a model's relations.
func ClearLeftoversFixes(c *topology.Consumption) []Fix {
	leftovers := c.Leftovers()
	look := Fix{}.Run(InModel(c.Offering.Ref, "offers", c.URL.Name))
	unsure := slices.ContainsFunc(leftovers, func(l topology.Leftover) bool { return !l.Identified() })
	switch {
	case len(leftovers) == 0:
		return nil
	case unsure && catalog.OffererRemovesConnections(c.Offering.Release()):
		// A command could name a healthy relation.
		return []Fix{look, Advise("Nothing shows which connection is left over. Once you know, "+
			"juju remove-relation -m %s ID --force removes it.", c.Offering.Ref)}
	}
	gone := lists.FlatMap(leftovers, func(l topology.Leftover) []state.Connection { return l.Among })
	return []Fix{look, ForceConnectionsFix("If it lingers", c.Offering, c.URL.Name, gone)}
}

// ForceSAASFix is for a SAAS whose relations wait for word from a controller that may never answer.
func ForceSAASFix(model juju.ModelRef, saas string) Fix {
	return forceSAAS("If the offering controller is gone for good", model, saas)
}

func forceSAAS(condition string, model juju.ModelRef, saas string) Fix {
	fix := Advise("%s, only force finishes it. This ends all the SAAS's relations:", condition)
	return fix.Run(InModel(model, "remove-saas", saas, "--force")).Risking(LosesData)
}
