package check

import (
	"cmp"
	"fmt"
	"strconv"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/prose"
)

func offerConflictCheck() Check {
	return Check{
		ID:        "offer-conflict",
		Question:  "Can the offer be made or extended without taking over another?",
		Mandatory: true,
		Judges:    Additions,
		Run:       checkOfferConflict,
	}
}

func checkOfferConflict(in *Input) []Finding {
	findings := in.failObstacles(in.obstacles(plan.ReusingOffer), explainOfferConflict)
	if len(in.offers) == 0 {
		return findings
	}
	for _, offer := range lists.Filter(in.offers, isDangling) {
		findings = append(findings, Finding{
			Status:  Warn,
			Subject: offer.URL.String(),
			Detail: fmt.Sprintf("%s lists offer %s, but the status of %s does not",
				offer.Model.Controller.Name, offer.URL.Name, offer.Model.Ref),
			Why: danglingOffer,
			Fixes: []Fix{advise("Use another offer name, such as %s, with --application (application: in a manifest).",
				freeOffer(in, offer.Model.Ref, offer.URL.Name))},
			Affected: append(affecting(offer.Relations...), affectingOffer(offer, false)),
		})
	}
	return in.orPass(findings, "no offer is repointed, and none loses an endpoint")
}

func explainOfferConflict(in *Input, o plan.Obstacle) Finding {
	url := o.Offer
	switch reason := o.Reason.(type) {
	case plan.OtherApplication:
		return Finding{
			Subject: url.String(),
			Detail: fmt.Sprintf("offer %s is of application %s, and the request is for %s",
				url.Name, reason.Offered, reason.Requested),
			Why: "Offering again under that name would repoint the offer for all its consumers, or be refused.",
			Fixes: []Fix{advise("Give the offer of %s its own name, such as %s, "+
				"or leave the application out to use the existing offer.",
				reason.Requested, freeOffer(in, url.Model, reason.Requested))},
		}
	case plan.FixedOffer:
		missing := prose.List(reason.Missing)
		beside := advise("Offer %s under a new name, such as %s, with --application %s (application: in a manifest).",
			missing, freeOffer(in, url.Model, url.Name), cmp.Or(reason.Application, "NAME"))
		return Finding{
			Subject: url.String(),
			Detail: fmt.Sprintf("offer %s lacks %s, and %s never updates an offer",
				url.Name, missing, url.Model.Controller),
			Why: "Juju 4.0 and JAAS refuse to change an existing offer, " +
				"and removing it would cut off its consumers.",
			Fixes: append([]Fix{beside}, successorFixes(in, url, reason.Missing, nil)...),
		}
	}
	return unexplained(o)
}

const danglingOffer = "JAAS can keep its record of an offer whose application was removed. " +
	"Such an offer cannot be consumed, made again or removed."

func isDangling(offer *plan.Offer) bool {
	model := offer.Model
	// Only an admin's status lists offers.
	statusListsOffers := model.Status.Known() && model.Access == juju.ModelAdmin
	_, inStatus := model.Status.Value.Offers[offer.URL.Name]
	return model.Controller.JAAS && offer.Existing != nil && statusListsOffers && !inStatus
}

// freeOffer suggests the URL of an offer that the model does not have.
func freeOffer(in *Input, ref juju.ModelRef, like string) juju.OfferURL {
	model := in.model(ref)
	taken := func(name string) bool { return model != nil && (model.Offer(name) != nil || model.Omits(name)) }
	return juju.OfferURL{Model: ref, Name: freeName(like, "offer", taken)}
}

// freeName gives name, or else name-suffix, name-suffix2 and so on: the first that is not taken.
func freeName(name, suffix string, taken func(string) bool) string {
	candidate := name
	for n := 1; taken(candidate); n++ {
		candidate = name + "-" + suffix
		if n > 1 {
			candidate += strconv.Itoa(n)
		}
	}
	return candidate
}
