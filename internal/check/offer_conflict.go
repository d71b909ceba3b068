package check

import (
	"fmt"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/prose"
)

func offerConflict(j *judge) {
	for _, o := range j.obstacles() {
		f := Finding{Status: Fail, Subject: o.Offer.String()}
		if o.Kind == plan.OtherApplication {
			f.Detail = fmt.Sprintf("offer %s is of application %s, and the request is for %s", o.Offer.Name, o.Name, o.Others[0])
			f.Why = "Offering again under that name would repoint the offer for all its consumers, or be refused."
			f.Fix = []string{advice("Give the offer of %s its own name, such as %s, or leave the application out to use the existing offer.",
				o.Others[0], j.freeOffer(o.Offer.Model, o.Others[0]))}
		} else {
			f.Detail = fmt.Sprintf("offer %s lacks %s, and %s never updates an offer", o.Offer.Name, prose.List(o.Others), j.controller(o.Model.Controller).Name)
			f.Why = "Juju 4.0 and JAAS refuse to change an existing offer, and removing it would cut off its consumers."
			f.Fix = []string{advice("Offer %s under a new name, such as %s, with --application (application: in a manifest).",
				prose.List(o.Others), j.freeOffer(o.Offer.Model, o.Offer.Name))}
		}
		j.report(f)
	}
	for _, offer := range j.plan.Offers {
		if dangling(offer) {
			j.report(Finding{
				Status:  Warn,
				Subject: offer.URL.String(),
				Detail:  fmt.Sprintf("%s lists offer %s, but the status of %s does not", offer.Model.Controller.Name, offer.URL.Name, offer.Model.Ref),
				Why:     danglingOffer,
				Fix:     []string{advice("Use another offer name, such as %s, with --application (application: in a manifest).", j.freeOffer(offer.Model.Ref, offer.URL.Name))},
			})
		}
	}
	j.otherwisePass(len(j.plan.Offers) > 0, "no offer is repointed, and none loses an endpoint")
}

const danglingOffer = "JAAS can keep its record of an offer whose application was removed. Such an offer cannot be consumed, made again or removed."

func dangling(offer *plan.Offer) bool {
	model := offer.Model
	_, listed := model.Status.Value.Offers[offer.URL.Name]
	// Only an admin's status lists offers.
	return model.Controller.JAAS && offer.Existing != nil && model.Status.Known() && model.Access == juju.ModelAdmin && !listed
}

// freeOffer suggests the URL of an offer that the model does not have.
func (j *judge) freeOffer(ref juju.ModelRef, like string) juju.OfferURL {
	model := j.index.models[ref]
	return juju.OfferURL{Model: ref, Name: freeName(like, "offer", func(name string) bool { return model != nil && model.Offer(name) != nil })}
}

// freeName gives name, or else name-suffix, name-suffix2 and so on: the first that is not taken.
func freeName(name, suffix string, taken func(string) bool) string {
	candidate := name
	for n := 1; taken(candidate); n++ {
		if candidate = name + "-" + suffix; n > 1 {
			candidate += fmt.Sprint(n)
		}
	}
	return candidate
}
