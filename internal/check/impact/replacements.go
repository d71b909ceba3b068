package impact

import (
	"fmt"
	"slices"

	"juju-xrel/internal/command"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/topology"
)

// replacementsLeftOut finds the relations that a prune would remove while --only leaves out the one
// that the manifest gives their application instead. The removal would then wait for nothing.
func replacementsLeftOut(graph *topology.Graph, request manifest.Request, leaving []*plan.Relation) []finding.Finding {
	var findings []finding.Finding
	for _, r := range leaving {
		findings = append(findings, replacementsAtFormerHost(graph, request, r, leaving)...)
		for _, offer := range request.BeforeOnly {
			if request.Selects(graph.Store, offer.URL, r.Model.Ref) || usesOfferLike(r, offer.URL, leaving) {
				continue
			}
			status, listed := mayReplace(graph, offer, r, r.Model.Ref)
			if !listed {
				continue
			}
			findings = append(findings, finding.Finding{
				Status:  status,
				Subject: r.Consumer.String(),
				Detail: fmt.Sprintf("the relation with %s would go, and --only leaves out the new one with %s",
					r.Offer.URL, offer.URL),
				Why: "A prune keeps an application's old relation until its new offer has answered. It cannot if that is left out.",
				Fixes: []command.Fix{command.Advise("Add --only %s. If the one does not replace the other, "+
					"add --ignore removal-impact.", offer.URL)},
				Affected: finding.Affecting(r),
			})
		}
	}
	return findings
}

// replacementsAtFormerHost is for a model that has migrated, and that the line for the new relation no longer reaches.
func replacementsAtFormerHost(
	graph *topology.Graph, request manifest.Request, r *plan.Relation, leaving []*plan.Relation,
) []finding.Finding {
	former := r.Model.FormerHost()
	if former == nil {
		return nil
	}
	was := juju.ModelRef{Controller: former.Name, Name: r.Model.Ref.Name}
	var findings []finding.Finding
	for _, offer := range request.Written() {
		_, listedThere := mayReplace(graph, offer, r, was)
		_, listedHere := mayReplace(graph, offer, r, r.Model.Ref)
		if !listedThere || listedHere || usesOfferLike(r, offer.URL, leaving) {
			continue
		}
		findings = append(findings, finding.Finding{
			Status:  finding.Fail,
			Subject: r.Consumer.String(),
			Detail: fmt.Sprintf("the relation with %s would go, and the line for the new one with %s names %s, "+
				"from which the model has migrated", r.Offer.URL, offer.URL, former.Name),
			Why: "The application would be left with neither.",
			Fixes: []command.Fix{command.Advise("List it under %s. If the one does not replace the other, "+
				"add --ignore removal-impact.", r.Model.Ref)},
			Affected: finding.Affecting(r),
		})
	}
	return findings
}

// mayReplace reports whether an offer lists a relation's application under one name of its model, for that endpoint.
// A pattern is not expanded outside --only, so it only warns.
func mayReplace(
	graph *topology.Graph, offer manifest.OfferRequest, r *plan.Relation, model juju.ModelRef,
) (finding.Status, bool) {
	charm := r.Model.Status.Value.Applications[r.Consumer.Name].Charm
	fits := func(line manifest.Line) bool {
		endpoint := line.Application.Endpoint
		return line.FitsModel(graph.Store, model) && line.FitsApplication(r.Consumer.Name, charm) &&
			(endpoint == "" || endpoint == r.Consumer.Endpoint)
	}
	written := manifest.OfferRequest{Consumers: offer.Consumers}
	if slices.ContainsFunc(written.Lines(), fits) {
		return finding.Fail, true
	}
	spared := offer.Spares(graph.Store, juju.ApplicationRef{Model: model, Name: r.Consumer.Name})
	return finding.Warn, slices.ContainsFunc(offer.Lines(), fits) && !spared
}

// usesOfferLike reports whether a relation's application keeps a relation whose SAAS may stand for an offer.
// It goes by names, since an offer outside --only is not read.
func usesOfferLike(r *plan.Relation, url juju.OfferURL, leaving []*plan.Relation) bool {
	for _, relation := range r.Model.RelationsOf(r.Consumer.Name, "") {
		_, far, _ := relation.From(r.Consumer.Name)
		stored := r.Model.Status.Value.SAAS[far.Application].URL
		if !isAmong(leaving, r.Model, relation.ID) && stored.Name == url.Name && stored.Model.Name == url.Model.Name {
			return true
		}
	}
	return false
}

func isAmong(relations []*plan.Relation, model *topology.Model, id int) bool {
	return slices.ContainsFunc(relations, func(r *plan.Relation) bool {
		return r.Model == model && r.Existing != nil && r.Existing.ID == id
	})
}
