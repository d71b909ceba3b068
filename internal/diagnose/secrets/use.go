// Package secrets knows which end of a relation owns a secret, and what keeps the other from reading it.
package secrets

import (
	"juju-xrel/internal/catalog"
	"juju-xrel/internal/command"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/topology"
)

const OnlyOfferingShares = "Juju 3 shares secrets across models only from the offering side."

// Refused says how often the consumer owns a secret that its controller will not share.
func Refused(consumer, offered topology.Side) catalog.SecretUse {
	if !catalog.RefusesConsumerSecrets(consumer.Model.Release()) {
		return catalog.Never
	}
	return OwnedBy(consumer, offered)
}

func DirectionCause(offered topology.Side) finding.Cause {
	return finding.CauseOf("secret-direction", offered.String())
}

func SwapSidesFix(offered topology.Side, consumers ...topology.Side) command.Fix {
	if OwnedBy(offered, consumers[0]) != catalog.Never {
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

// OwnedBy says how often one end of a relation owns a secret that the other end reads.
func OwnedBy(owner, reader topology.Side) catalog.SecretUse {
	if !MayShare(owner.Model) || !MayShare(reader.Model) {
		return catalog.Never
	}
	return catalog.Lookup(owner.Endpoint.Interface).SecretsOf(owner.Endpoint.Role)
}

// MayShare is true of a release that was not read, too.
func MayShare(model *topology.Model) bool {
	return model.Release() == (juju.Version{}) || catalog.SharesSecrets(model.Release())
}

// Offered says how often the consumer has to read a secret of the offered application.
func Offered(r *plan.Relation) catalog.SecretUse {
	return OwnedBy(plan.OfferingSide(r), plan.ConsumingSide(r))
}

func OfferedAre(use catalog.SecretUse) func(*plan.Relation) bool {
	return func(r *plan.Relation) bool { return Offered(r) == use }
}

// Travel reports whether a secret may travel either way between two ends.
func Travel(a, b topology.Side) bool {
	return OwnedBy(a, b) != catalog.Never || OwnedBy(b, a) != catalog.Never
}

func InterfacesOf(relations []*plan.Relation) string {
	return prose.ListOf(relations, func(r *plan.Relation) string { return r.Offered.Interface })
}
