package check

import (
	"fmt"

	"juju-xrel/internal/catalog"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/state"
)

func secretDirectionCheck() Check {
	return Check{
		ID:       "secret-direction",
		Question: "Would secrets have to travel from the consumer, which Juju 3 does not allow?",
		About:    OnRelations,
		Judges:   Additions,
		Reads:    state.KindCharms,
		Run:      checkSecretDirection,
	}
}

const onlyOfferingShares = "Juju 3 shares secrets across models only from the offering side."

func checkSecretDirection(in *Input) []Finding {
	passing := lists.Filter(in.wanted, func(r *plan.Relation) bool {
		return passesSecrets(offeringSide(r), consumingSide(r))
	})
	if len(passing) == 0 {
		return nil
	}
	refused := lists.Filter(passing, func(r *plan.Relation) bool {
		return refusedSecrets(consumingSide(r), offeringSide(r)) != catalog.Never
	})
	var findings []Finding
	for offered, relations := range lists.GroupBy(refused, offeringSide) {
		findings = append(findings, secretsFromConsumer(offered, relations))
	}
	return in.orPass(findings, "no secret is known to travel in a direction that Juju refuses")
}

// refusedSecrets says how often the consumer owns a secret that its controller will not share.
func refusedSecrets(consumer, offered side) catalog.SecretUse {
	if !catalog.RefusesConsumerSecrets(consumer.model.Release()) {
		return catalog.Never
	}
	return secretsOwnedBy(consumer, offered)
}

func secretsFromConsumer(offered side, relations []*plan.Relation) Finding {
	consumers := lists.Map(relations, consumingSide)
	status, verb, outcome := Warn, "may belong", "A charm that passes one"
	if refusedSecrets(consumers[0], offered) == catalog.Always {
		status, verb, outcome = Fail, "belong", "The consumer"
	}
	return Finding{
		Status:  status,
		Subject: offered.String(),
		Detail: fmt.Sprintf("the offered endpoint %s is the %s of %s, so the secrets %s to the consuming side, %s",
			offered.local(), offered.endpoint.Role, offered.endpoint.Interface, verb, listOf(consumers, side.whole)),
		Why:      fmt.Sprintf("%s %s will fail its hook, after every step has succeeded.", onlyOfferingShares, outcome),
		Fixes:    []Fix{swapSidesFix(offered, consumers...)},
		Affected: affectingRelate(relations...),
		Cause:    secretDirectionCause(offered),
	}
}

func secretDirectionCause(offered side) Cause { return causeOf("secret-direction", offered.String()) }

func swapSidesFix(offered side, consumers ...side) Fix {
	if secretsOwnedBy(offered, consumers[0]) != catalog.Never {
		return advise("Either end may own a secret on this interface. Offer the one that does, " +
			"or run both in one model.")
	}
	if offered.hidden {
		return advise("Swap the sides: offer %s, and ask an admin of %s to consume it.", listOf(consumers, side.String),
			offered.model.Ref)
	}
	plans := lists.Map(consumers, func(consumer side) Command {
		return xrelCommand("plan", consumer.String(), offered.String())
	})
	return advise("Swap the sides, and offer the owner of the secrets:").run(plans...)
}
