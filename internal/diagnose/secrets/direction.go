package secrets

import (
	"juju-xrel/internal/command"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/topology"
)

const OnlyOfferingShares = "Juju 3 shares secrets across models only from the offering side."

func DirectionCause(offered topology.Side) finding.Cause {
	return finding.CauseOf("secret-direction", offered.String())
}

// SwapSidesFix is for a consumer that owns a secret. passing is that of the first consumer's relation.
func SwapSidesFix(passing Passing, offered topology.Side, consumers ...topology.Side) command.Fix {
	if passing.Offered.Known() {
		return command.Advise("Either end may own a secret on this interface. Offer the one that does, " +
			"or run both in one model.")
	}
	if offered.Hidden {
		return command.Advise("Swap the sides: offer %s, and ask an admin of %s to consume it.",
			prose.ListOf(consumers, topology.Side.String),
			offered.Model.Ref)
	}
	plans := lists.Map(consumers, func(consumer topology.Side) command.Line {
		return command.Xrel("plan", consumer.String(), offered.String())
	})
	return command.Advise("Swap the sides, and offer the owner of the secrets:").Run(plans...)
}

func InterfacesOf(relations []*plan.Relation) string {
	return prose.ListOf(relations, func(r *plan.Relation) string { return r.Offered.Interface })
}
