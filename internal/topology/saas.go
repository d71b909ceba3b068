package topology

import (
	"slices"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/state"
)

// SAASMatch sorts a model's SAASes by whether they stand for one offer.
type SAASMatch struct {
	Ours []state.SAAS
	// Undecided ones have the offer's path, under a controller nickname that
	// neither the store nor the offer's connections explain.
	Undecided []state.SAAS
}

// MatchSAAS finds the SAASes of a consuming model that stand for the offer at
// url, whose controller is named as in the store. offer is nil if it does not
// exist or cannot be seen.
func (g *Graph) MatchSAAS(consuming *Model, url juju.OfferURL, offer *state.Offer) SAASMatch {
	connections := 0
	if offer != nil {
		connections = offer.CountFrom(consuming.UUID, "")
	}
	return g.matchSAAS(consuming, url, connections)
}

func (g *Graph) matchSAAS(consuming *Model, url juju.OfferURL, connections int) SAASMatch {
	var match SAASMatch
	var foreign []state.SAAS
	unexplained := connections
	for _, saas := range consuming.index().saas[pathOf(url)] {
		if !saas.URL.SamePath(url) {
			continue
		}
		nickname := saas.URL.Model.Controller
		controller, known := g.Store[nickname]
		if nickname == "" {
			controller, known = g.Store[consuming.Controller.Name]
		}
		switch {
		case known && controller == g.Store[url.Model.Controller]:
			match.Ours = append(match.Ours, saas)
			unexplained -= len(consuming.RelationsOf(saas.Name, ""))
		case known && nickname != "":
			foreign = append(foreign, saas)
		default:
			// Some clients store no controller even for another controller's offer.
			match.Undecided = append(match.Undecided, saas)
		}
	}
	if unexplained <= 0 {
		return match
	}

	// Something in this model is connected to the offer. That outranks a
	// nickname, which may be another person's or predate a migration.
	isRelated := func(saas state.SAAS) bool { return len(consuming.RelationsOf(saas.Name, "")) > 0 }
	related := lists.Filter(slices.Concat(match.Undecided, foreign), isRelated)
	if len(related) == 1 {
		match.Ours = append(match.Ours, related[0])
		match.Undecided = slices.DeleteFunc(match.Undecided, isRelated)
	} else {
		match.Undecided = append(match.Undecided, lists.Filter(foreign, isRelated)...)
	}
	return match
}

// assume takes the SAASes with one stored URL to stand for the offer, as the operator says that they do.
func (m SAASMatch) assume(consuming *Model, stored juju.OfferURL) SAASMatch {
	assumed := func(saas state.SAAS) bool { return saas.URL == stored }
	return SAASMatch{
		Ours:      slices.Concat(m.Ours, lists.Filter(consuming.index().saas[pathOf(stored)], assumed)),
		Undecided: slices.DeleteFunc(slices.Clone(m.Undecided), assumed),
	}
}

func hasSAAS(all []state.SAAS, name string) bool {
	return slices.ContainsFunc(all, func(saas state.SAAS) bool { return saas.Name == name })
}
