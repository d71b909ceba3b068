package check

import (
	"fmt"

	"juju-xrel/internal/catalog"
	"juju-xrel/internal/diagnose/secrets"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

func secretDirectionCheck() Check {
	return Check{
		ID:          "secret-direction",
		Question:    "Would secrets have to travel from the consumer, which Juju 3 does not allow?",
		About:       OnRelations,
		Judges:      Additions,
		WithOneEnd:  true,
		Reads:       state.KindCharms,
		MayUseFacts: true,
		InDoctor:    DoctorUse{Forecasts: true},
		Run:         checkSecretDirection,
		InTerraform: TerraformUse{
			Advice: "Swap the sides: declare the juju_offer for the other application, and the juju_integration in " +
				"this one's model.",
		},
	}
}

func checkSecretDirection(in *Input) []Finding {
	passing := lists.Filter(in.Wanted, func(r *plan.Relation) bool {
		return secrets.Travel(plan.OfferingSide(r), plan.ConsumingSide(r))
	})
	if len(passing) == 0 {
		return nil
	}
	refused := lists.Filter(passing, func(r *plan.Relation) bool {
		return secrets.Refused(plan.ConsumingSide(r), plan.OfferingSide(r)) != catalog.Never
	})
	var findings []Finding
	for offered, relations := range lists.GroupBy(refused, plan.OfferingSide) {
		findings = append(findings, secretsFromConsumer(offered, relations))
	}
	return in.orPass(findings, "no secret is known to travel in a direction that Juju refuses")
}

func secretsFromConsumer(offered topology.Side, relations []*plan.Relation) Finding {
	consumers := lists.Map(relations, plan.ConsumingSide)
	status, verb, outcome := Warn, "may belong", "A charm that passes one"
	if secrets.Refused(consumers[0], offered) == catalog.Always {
		status, verb, outcome = Fail, "belong", "The consumer"
	}
	return Finding{
		Status:  status,
		Subject: offered.String(),
		Detail: fmt.Sprintf("the offered endpoint %s is the %s of %s, so the secrets %s to the consuming side, %s",
			offered.Local(), offered.Endpoint.Role, offered.Endpoint.Interface, verb,
			prose.ListOf(consumers, topology.Side.ApplicationName)),
		Why:      fmt.Sprintf("%s %s will fail its hook, after every step has succeeded.", secrets.OnlyOfferingShares, outcome),
		Fixes:    []Fix{secrets.SwapSidesFix(offered, consumers...)},
		Affected: finding.AffectingRelate(relations...),
		Cause:    secrets.DirectionCause(offered),
	}
}
