package check

import (
	"fmt"

	"juju-xrel/internal/catalog"
	"juju-xrel/internal/command"
	"juju-xrel/internal/diagnose/secrets"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

var secretDirectionCheck = Check{
	ID:          "secret-direction",
	Question:    "Would secrets have to travel from the consumer, which Juju 3 does not allow?",
	About:       OnRelations,
	Judges:      Additions,
	Endpoints:   OneEndpoint,
	Reads:       state.KindCharms | state.KindSharedSecrets,
	MayUseFacts: true,
	InDoctor:    DoctorUse{Forecasts: true},
	Run:         checkSecretDirection,
	InTerraform: TerraformUse{
		Advice: "Swap the sides: declare the juju_offer for the other application, and the juju_integration in " +
			"this one's model.",
	},
}

func checkSecretDirection(in *Input) []Finding {
	// The relations of one offered endpoint share a finding if the same is known of their consumers.
	type refusal struct {
		offered topology.Side
		sharing secrets.Sharing
	}
	refusalOf := func(r *plan.Relation) refusal { return refusal{plan.OfferingSide(r), secrets.Of(r).Refused(r.Model)} }
	passing := lists.Filter(in.Wanted, func(r *plan.Relation) bool {
		ends := secrets.Of(r)
		return ends.Consumer.Use != catalog.Never || ends.Offered.Use != catalog.Never
	})
	if len(passing) == 0 {
		return nil
	}
	var findings []Finding
	for refused, relations := range lists.GroupBy(passing, refusalOf) {
		if refused.sharing.Use == catalog.Never {
			continue
		}
		if unproven := lists.Filter(relations, plan.IsYetToWork); len(unproven) > 0 {
			findings = append(findings, secretsFromConsumer(refused.offered, refused.sharing, unproven))
		}
	}
	return in.orPass(findings, "no secret is known to travel in a direction that Juju refuses")
}

func secretsFromConsumer(offered topology.Side, sharing secrets.Sharing, relations []*plan.Relation) Finding {
	consumers := lists.Map(relations, plan.ConsumingSide)
	names := prose.ListOf(consumers, topology.Side.ApplicationName)
	f := Finding{Status: Warn, Subject: offered.String(), Affected: finding.AffectingRelate(relations...)}
	if sharing.Basis == secrets.Guessed {
		f.Status = Unknown
		f.Detail = fmt.Sprintf("nothing shows whether %s shares a secret on %s", names, offered.Endpoint.Interface)
		f.Why = secrets.OnlyOfferingShares + " The catalogue lacks this interface, and no settled relation was read."
		f.Fixes = []Fix{command.Advise("Look in the charm's documentation. If it shares one, apply ends in a failed hook.")}
		return f
	}
	verb, outcome := "may belong", "A charm that passes one"
	if sharing.Use == catalog.Always {
		f.Status, verb, outcome = Fail, "belong", "The consumer"
	}
	reason := fmt.Sprintf("the offered endpoint %s is the %s of %s", offered.Local(), offered.Endpoint.Role,
		offered.Endpoint.Interface)
	if seen := sharing.Evidence(consumers...); seen != "" {
		reason = seen
	}
	f.Detail = fmt.Sprintf("%s, so the secrets %s to the consuming side, %s", reason, verb, names)
	f.Why = fmt.Sprintf("%s %s will fail its hook, after every step has succeeded.", secrets.OnlyOfferingShares, outcome)
	f.Fixes = []Fix{secrets.SwapSidesFix(secrets.Of(relations[0]), offered, consumers...)}
	f.Cause = secrets.DirectionCause(offered)
	return f
}
