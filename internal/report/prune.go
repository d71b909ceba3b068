package report

import (
	"cmp"
	"errors"
	"fmt"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/step"
)

// Spared is an unlisted relation or grant that a prune leaves.
type Spared struct {
	Offer    string `json:"offer" yaml:"offer"`
	Consumer string `json:"consumer,omitempty" yaml:"consumer,omitempty"`
	User     string `json:"user,omitempty" yaml:"user,omitempty"`
	Detail   string `json:"detail" yaml:"detail"`
	InDoubt  bool   `json:"in-doubt,omitempty" yaml:"in-doubt,omitempty"`
	// MayBeListed says that the model was not read, so that a line of the manifest may be for it.
	MayBeListed bool `json:"may-be-listed,omitempty" yaml:"may-be-listed,omitempty"`
}

func newSpared(s plan.Spared) Spared {
	return Spared{
		Offer: s.Offer.String(), Consumer: s.Consumer, User: s.User, Detail: s.Reason,
		InDoubt: s.InDoubt, MayBeListed: s.MayBeListed,
	}
}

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
