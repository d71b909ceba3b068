package check

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"juju-xrel/internal/check/impact"
	"juju-xrel/internal/command"
	"juju-xrel/internal/diagnose"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

var saasConflictCheck = Check{
	ID:        "saas-conflict",
	Question:  "Is the SAAS name free, or already linked to this offer?",
	Mandatory: true,
	About:     OnRelations,
	Judges:    Additions | Removals,
	Endpoints: OneEndpoint,
	Needs:     ConsumingSideOnly,
	InDoctor:  DoctorUse{Reports: DeadSAASes},
	Run:       checkSAASConflict,
	InTerraform: TerraformUse{
		Advice: "The provider names a SAAS after its offer, and never removes one. Consume an offer of another " +
			"name: a second juju_offer can give the application one.",
	},
}

func checkSAASConflict(in *Input) []Finding {
	findings := in.failObstacles(in.obstacles(plan.NamingSAAS), explainSAASConflict)
	if len(in.Wanted) == 0 {
		return findings
	}
	reused := lists.Filter(in.Wanted, func(r *plan.Relation) bool { return r.SAAS.Existing != nil })
	for model, relations := range lists.GroupBy(reused, plan.ConsumingModel) {
		findings = append(findings, consumedTwice(model, relations)...)
	}
	for saas := range lists.GroupBy(reused, plan.SAASOf) {
		findings = append(findings, perhapsStale(in, saas)...)
	}
	findings = append(findings, impact.OfSecondSAAS(in.Wanted, in.Leaving)...)
	return in.orPass(findings, "each SAAS name is free, or stands for its offer already")
}

// saasFlag says how to give a SAAS name, on the command line and in a manifest.
func saasFlag(name string) string {
	return fmt.Sprintf("--saas %[1]s (saas: %[1]s in a manifest)", name)
}

func explainSAASConflict(in *Input, o plan.Obstacle) Finding {
	model := in.Model(o.Model())
	switch reason := o.Reason.(type) {
	case plan.NameOfApplication:
		return Finding{
			Subject: finding.SAASSubject(model, reason.Name),
			Detail:  fmt.Sprintf("%s already has an application called %s", model.Ref, reason.Name),
			Why: "Applications and SAASes share one set of names, " +
				"so Juju would refuse to consume the offer under this one.",
			Fixes: []Fix{otherNameFix(model, o.Offer, reason.Name)},
		}
	case plan.NameOfOtherOffer:
		if model == nil {
			return Finding{
				Subject: o.Model().String() + "." + reason.Name,
				Detail:  fmt.Sprintf("in %s both %s and %s need the name %s", o.Model(), reason.Other, o.Offer, reason.Name),
				Why:     "Juju would refuse the second, or report success and leave it pointing at the first.",
			}
		}
		ifMoved := movedOfferFixes(in, model, o.Offer, reason.Name)
		return Finding{
			Subject: finding.SAASSubject(model, reason.Name),
			Detail: fmt.Sprintf("in %s the name %s stands for %s, not %s",
				model.Ref, reason.Name, reason.Other, o.Offer),
			Why:   "Juju would refuse the name, or report success and leave it pointing at the other offer.",
			Fixes: append([]Fix{otherNameFix(model, o.Offer, reason.Name)}, ifMoved...),
		}
	case plan.ConsumedAlready:
		return consumedAlready(in, model, o.Offer, reason)
	case plan.SeveralSAASes:
		return Finding{
			Subject: model.Ref.String(),
			Detail:  consumesAs(model, o.Offer, reason.Names),
			Why:     "Picking one of them would be a guess.",
			Fixes:   []Fix{command.Advise("Choose one, as with %s.", saasFlag(reason.Names[0]))},
		}
	case plan.Undecided:
		return undecidedSAAS(model, o.Offer, reason.Names)
	case plan.Stale:
		consumption := in.Graph.Consumption(model, in.Model(o.Offer.Model), o.Offer)
		wanted := diagnose.Wanted{ConsumeAs: consumeAs(in.Plan, model, o.Offer), InManifest: in.Plan.Request.Flags.Given()}
		return diagnose.StaleSAAS(consumption, reason.Name, wanted, reason.Naming)
	case plan.SAASDying:
		return diagnose.DyingSAAS(model, in.Graph.ModelNamed(o.Offer.Model), reason.Name)
	case plan.SAASNotUpdatable:
		missing := prose.List(reason.Missing)
		return Finding{
			Subject: finding.SAASSubject(model, reason.Name),
			Detail: fmt.Sprintf("SAAS %s lacks endpoint %s, which %s gained after it was consumed",
				reason.Name, missing, o.Offer),
			Why: "Juju 4 never updates a SAAS: consuming again reports success and changes nothing.",
			Fixes: slices.Concat(
				[]Fix{command.Advise("Offer %s under a new name and consume that.", missing)},
				successorFixes(in, o.Offer, reason.Missing, model),
				[]Fix{command.Advise("Or replace the SAAS."), diagnose.ReplaceSAASFix(model, reason.Name)},
			),
		}
	}
	return unexplained(o)
}

func consumesAs(model *topology.Model, url juju.OfferURL, names []string) string {
	return fmt.Sprintf("%s consumes %s %d times, as %s", model.Ref, url, len(names), prose.List(names))
}

func consumedAlready(in *Input, model *topology.Model, url juju.OfferURL, clash plan.ConsumedAlready) Finding {
	f := Finding{
		Subject: finding.SAASSubject(model, clash.Requested),
		Detail: fmt.Sprintf("%s consumes %s as %s, and the request calls it %s",
			model.Ref, url, prose.List(clash.Names), clash.Requested),
		Why: "A model should consume an offer once: " +
			"Juju 3 makes a second SAAS that misbehaves, and Juju 4 reports success and makes none.",
		Fixes: []Fix{command.Advise("Leave the SAAS name out, or use %s.", saasFlag(clash.Names[0]))},
	}
	if slices.ContainsFunc(in.LeavingOffers, func(o *plan.Offer) bool { return o.URL == url }) {
		f.Why = "Nothing is removed under a name other than the one asked for."
	}
	return f
}

func otherNameFix(model *topology.Model, url juju.OfferURL, wanted string) Fix {
	suffix := url.Model.Name
	if juju.CheckSAASName(wanted+"-"+suffix) != nil {
		suffix = "saas"
	}
	free := freeName(wanted, suffix, func(name string) bool {
		_, isApplication := model.Status.Value.Applications[name]
		_, isSAAS := model.Status.Value.SAAS[name]
		return isApplication || isSAAS || name == wanted
	})
	return command.Advise("Consume it under a free name, as with %s.", saasFlag(free))
}

// movedOfferFixes is for a SAAS that differs from the offer only in its controller, or whose controller is lost.
func movedOfferFixes(in *Input, model *topology.Model, url juju.OfferURL, name string) []Fix {
	saas := model.Status.Value.SAAS[name]
	old := saas.URL.Model.Controller
	_, inStore := in.Graph.Store[old]
	named := in.Graph.Controllers[old]
	switch {
	case saas.URL.SamePath(url) && named != nil && state.KindOf(named.Err()) == state.Unreachable:
		return []Fix{command.RetiredControllerFix(old)}
	case saas.URL.SamePath(url):
		return []Fix{
			command.Advise("If the model has moved from %s to %s, replace the old SAAS instead.",
				cmp.Or(old, model.Controller.Name), url.Model.Controller),
			diagnose.ReplaceSAASFix(model, name),
		}
	case old != "" && !inStore:
		return []Fix{command.Advise("This client knows no controller %s. "+
			"If that is gone, Juju may be unable to remove the old SAAS.", old)}
	}
	return nil
}

func undecidedSAAS(model *topology.Model, url juju.OfferURL, names []string) Finding {
	withURL := func(name string) string { return fmt.Sprintf("%s (%s)", name, model.Status.Value.SAAS[name].URL) }
	return Finding{
		Subject: model.Ref.String(),
		Detail:  fmt.Sprintf("cannot tell whether SAAS %s stands for %s", prose.ListOf(names, withURL), url),
		Why: "The controller in a SAAS's URL is the nickname used by whoever consumed it. " +
			"Neither this client's store nor the offer's connections say which controller it means.",
		Fixes: []Fix{
			command.Advise("If it is this offer, say so with %s.", saasFlag(names[0])),
			command.Advise("If it is another, or its controller is gone, give a SAAS name that the model does not use."),
		},
	}
}

// consumeAs gives the user in whose name the request would consume an offer in a model; empty for the operator's own.
func consumeAs(p *plan.Plan, model *topology.Model, url juju.OfferURL) string {
	user := ""
	for _, r := range p.Obstructed {
		if r.Model == model && r.Offer.URL == url {
			user = cmp.Or(user, r.SAAS.ConsumeAs)
		}
	}
	return user
}

// consumedTwice warns of a second SAAS for an offer, where the request could still tell which it means.
func consumedTwice(model *topology.Model, relations []*plan.Relation) []Finding {
	all := model.Status.Value.SAAS
	namesOf := map[juju.OfferURL][]string{}
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if saas := all[name]; saas.Fault != state.SAASTerminated && !saas.Dying {
			namesOf[saas.URL] = append(namesOf[saas.URL], name)
		}
	}
	var findings []Finding
	for saas := range lists.GroupBy(relations, plan.SAASOf) {
		names := namesOf[saas.Existing.URL]
		if len(names) < 2 {
			continue
		}
		merge := command.Advise("Move the relations to one of them, and remove the rest with juju remove-saas.")
		findings = append(findings, Finding{
			Status:   Warn,
			Subject:  model.Ref.String(),
			Detail:   consumesAs(model, saas.Offer.URL, names),
			Why:      "Juju 3 allows this but is known to mishandle it, and Juju 4 keeps one SAAS for an offer.",
			Fixes:    []Fix{merge.Run(command.InModel(model.Ref, "status", "--relations"))},
			Affected: finding.Affecting(saas.Relations...),
		})
	}
	return findings
}

// perhapsStale finds a SAAS that looks alive while the offer knows none of its
// relations. Juju does not show which offer UUID a SAAS is tied to.
func perhapsStale(in *Input, saas *plan.SAAS) []Finding {
	offer := saas.Offer
	if offer.Existing == nil || !offer.Existing.Connections.Complete() || saas.Existing.Fault != state.SAASSound {
		return nil
	}
	joined := lists.Filter(saas.Others, func(r state.Relation) bool { return r.Status == state.Joined })
	// A requested relation in this state is for relation-health to report.
	if len(joined) == 0 || slices.ContainsFunc(saas.Relations, plan.Exists) {
		return nil
	}
	if len(in.consumption(saas).Connections()) > 0 {
		return nil
	}
	// After such a migration the SAAS is sound, and a new relation registers as usual.
	if _, lost := diagnose.LostConnections(in.consumption(saas), saas.Name); lost {
		return nil
	}
	return []Finding{{
		Status:  Warn,
		Subject: finding.SAASSubject(saas.Model, saas.Name),
		Detail: fmt.Sprintf("SAAS %s has %s, but %s lists no connection from %s",
			saas.Name, prose.Count(len(joined), "joined relation"), offer.URL, saas.Model.Ref),
		Why: "It may be tied to an earlier offer of the same name. " +
			"A new relation to it would then never reach the offering side.",
		Fixes:    []Fix{diagnose.ReplaceSAASFix(saas.Model, saas.Name)},
		Affected: finding.Affecting(saas.Relations...),
	}}
}
