package plan

import (
	"slices"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/topology"
)

// certainty is how sure it is that a line of a manifest means some offer, model or relation.
type certainty int

const (
	ruledOut certainty = iota
	possible
	certain
)

// writtenLine is a line, with how sure it is that it is for the offer or the model in question.
type writtenLine struct {
	manifest.Line
	certainty certainty
}

func (l writtenLine) fitsApplication(link *topology.Link) bool {
	name := link.Consumer.Name
	return l.FitsApplication(name, link.Consuming.Status.Value.Applications[name].Charm)
}

func (l writtenLine) fitsEndpoints(link *topology.Link) bool {
	return juju.MayAgree(l.Application.Endpoint, link.Consumer.Endpoint) && juju.MayAgree(l.OfferEndpoint, link.SAAS.Endpoint)
}

func (l writtenLine) fits(link *topology.Link) bool {
	return l.fitsApplication(link) && l.fitsEndpoints(link)
}

// countNamingOne counts the distinct lines that have no * in their application. Each means one relation at most.
func countNamingOne(lines []writtenLine) int {
	named := map[[3]string]bool{}
	for _, line := range lines {
		if !manifest.IsPattern(line.Application.Name) {
			named[[3]string{line.Application.Name, line.Application.Endpoint, line.OfferEndpoint}] = true
		}
	}
	return len(named)
}

// offerLines is all that a manifest could be saying of one offer, inside --only or not.
type offerLines struct {
	graph *topology.Graph
	// byModel holds the lines by their model's name. Those with a * there are under "*".
	byModel map[string][]writtenLine
	// grants holds, by user key, the highest level that an entry gives. doubtfulGrants are of entries in doubt.
	grants, doubtfulGrants map[string]juju.OfferAccess
}

// linesFor gathers the lines of those entries that could be for an offer. All of them have its name.
func linesFor(graph *topology.Graph, entries []manifest.OfferRequest, offer *Offer) offerLines {
	l := offerLines{
		graph: graph, byModel: map[string][]writtenLine{},
		grants: map[string]juju.OfferAccess{}, doubtfulGrants: map[string]juju.OfferAccess{},
	}
	for _, entry := range entries {
		sure, grants := l.meansOffer(entry, offer), l.grants
		switch sure {
		case ruledOut:
			continue
		case possible:
			grants = l.doubtfulGrants
		case certain:
		}
		for _, grant := range entry.Grants {
			grants[juju.UserKey(grant.User)] = max(grants[juju.UserKey(grant.User)], grant.Access)
		}
		for _, line := range entry.Lines() {
			key := line.Application.Model.Name
			if manifest.IsPattern(key) {
				key = "*"
			}
			l.byModel[key] = append(l.byModel[key], writtenLine{line, sure})
		}
	}
	return l
}

func (l offerLines) meansOffer(entry manifest.OfferRequest, offer *Offer) certainty {
	switch model := l.graph.ModelNamed(entry.URL.Model); {
	case model == nil || model.UUID == "":
		return l.meansModel(entry.Line(), l.graph.NamesOf(offer.Model))
	case model.UUID == offer.Model.UUID:
		return certain
	}
	return ruledOut
}

// meansModel takes all the names that one model has.
func (l offerLines) meansModel(line manifest.Line, names []juju.ModelRef) certainty {
	sure := ruledOut
	for _, name := range names {
		mayShow := func(other string) bool {
			return l.graph.MayShowModelsOf(other, name.Controller) || l.graph.MayHaveLeft(name, other)
		}
		switch {
		case !line.FitsModelName(name.Name):
		case line.FitsModel(l.graph.Store, name):
			return certain
		case slices.ContainsFunc(line.Controllers(l.graph.Store), mayShow):
			sure = possible
		}
	}
	return sure
}

// inModel lists the lines that could mean something in the model that has these names.
func (l offerLines) inModel(names []juju.ModelRef) []writtenLine {
	var lines []writtenLine
	for _, line := range slices.Concat(l.byModel[names[0].Name], l.byModel["*"]) {
		if line.certainty = min(line.certainty, l.meansModel(line.Line, names)); line.certainty != ruledOut {
			lines = append(lines, line)
		}
	}
	return lines
}

// anyOnUnlistedController reports whether some line is for a controller that has not listed its models.
func (l offerLines) anyOnUnlistedController() bool {
	unlisted := func(name string) bool { return l.graph.ListingError(name) != nil }
	for _, lines := range l.byModel {
		for _, line := range lines {
			if slices.ContainsFunc(line.Controllers(l.graph.Store), unlisted) {
				return true
			}
		}
	}
	return false
}

// surestFor finds, among the lines for a relation's model, the one that most surely means that relation.
// listed are the relations that the plan has made of them.
func surestFor(link *topology.Link, lines []writtenLine, listed []*Relation) writtenLine {
	name := link.Consumer.Name
	sameApplication := func(r *Relation) bool { return r.Consumer.Name == name }
	sameEndpoints := func(r *Relation) bool {
		return r.Consumer.Local() == link.Consumer.Local() && r.Offered.Name == link.SAAS.Endpoint
	}
	var surest writtenLine
	for _, line := range lines {
		planned := line.certainty == certain && slices.ContainsFunc(listed, sameApplication)
		switch {
		case !line.fitsApplication(link):
		case planned && (!line.fitsEndpoints(link) || slices.ContainsFunc(listed, sameEndpoints)):
			// It has turned out to mean another of the application's relations.
		case line.certainty > surest.certainty:
			surest = line
		}
	}
	return surest
}
