package topology

import (
	"maps"
	"slices"

	"juju-xrel/internal/juju"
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
func (s *Graph) MatchSAAS(consuming *Model, url juju.OfferURL, offer *state.Offer) SAASMatch {
	status := consuming.Status.Value
	var match SAASMatch
	var unknown, foreign []state.SAAS
	unexplained := 0
	if offer != nil {
		unexplained = offer.CountFrom(consuming.UUID, "")
	}
	for _, name := range slices.Sorted(maps.Keys(status.SAAS)) {
		saas := status.SAAS[name]
		if !saas.URL.SamePath(url) {
			continue
		}
		controller, known := s.Store[saas.URL.Model.Controller]
		if saas.URL.Model.Controller == "" {
			controller, known = s.Store[consuming.Controller.Name]
		}
		switch {
		case known && controller == s.Store[url.Model.Controller]:
			match.Ours = append(match.Ours, saas)
			unexplained -= status.CountOf(name, "")
		case known && saas.URL.Model.Controller != "":
			foreign = append(foreign, saas)
		default:
			// Some clients store no controller even for another controller's offer.
			unknown = append(unknown, saas)
		}
	}
	if unexplained <= 0 {
		match.Undecided = unknown
		return match
	}
	// Something in this model is connected to the offer. That outranks a
	// nickname, which may be another person's or predate a migration.
	var related []state.SAAS
	for _, saas := range slices.Concat(unknown, foreign) {
		if status.CountOf(saas.Name, "") > 0 {
			related = append(related, saas)
		}
	}
	if len(related) != 1 {
		match.Undecided = unknown
		for _, saas := range related {
			if !slices.ContainsFunc(unknown, func(u state.SAAS) bool { return u.Name == saas.Name }) {
				match.Undecided = append(match.Undecided, saas)
			}
		}
		return match
	}
	match.Ours = append(match.Ours, related[0])
	match.Undecided = slices.DeleteFunc(unknown, func(u state.SAAS) bool { return u.Name == related[0].Name })
	return match
}
