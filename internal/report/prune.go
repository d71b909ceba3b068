package report

import (
	"cmp"
	"errors"
	"fmt"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/step"
)

// pruning gives the terms of a saved prune.
func (d Document) pruning() (plan.Pruning, error) {
	if d.MaxRemove == nil || *d.MaxRemove < 0 {
		return plan.Pruning{}, errors.New("its goal is prune, and it has no valid max-remove")
	}
	terms := plan.Pruning{MaxRemove: *d.MaxRemove}
	for i, saved := range d.Steps {
		if saved.Action != step.ActionConsume || saved.Change != step.Remove {
			continue
		}
		model, modelErr := juju.ParseModelRef(saved.Model)
		offer, _, offerErr := juju.ParseOfferURL(saved.Offer)
		if err := cmp.Or(modelErr, offerErr); err != nil {
			return plan.Pruning{}, fmt.Errorf("step %d: %w", i+1, err)
		}
		terms.Reviewed = append(terms.Reviewed, plan.NamedSAAS{Model: model, Name: saved.SAAS, Offer: offer})
	}
	return terms, nil
}
