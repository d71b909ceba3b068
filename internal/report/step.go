package report

import (
	"juju-xrel/internal/apply"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/step"
)

// Step is one change, with every argument and UUID that it uses.
type Step struct {
	Action step.Action `json:"action" yaml:"action"`
	Change step.Change `json:"change" yaml:"change"`
	Model  string      `json:"model" yaml:"model"`
	Target string      `json:"target" yaml:"target"`
	Offer  string      `json:"offer" yaml:"offer"`

	step.Arguments `yaml:",inline"`

	ControllerUUID      juju.UUID `json:"controller-uuid,omitempty" yaml:"controller-uuid,omitempty"`
	ModelUUID           juju.UUID `json:"model-uuid,omitempty" yaml:"model-uuid,omitempty"`
	OfferControllerUUID juju.UUID `json:"offer-controller-uuid,omitempty" yaml:"offer-controller-uuid,omitempty"`
	OfferModelUUID      juju.UUID `json:"offer-model-uuid,omitempty" yaml:"offer-model-uuid,omitempty"`
	OfferUUID           juju.UUID `json:"offer-uuid,omitempty" yaml:"offer-uuid,omitempty"`

	// Unlisted marks a grant that the controller does not show, and that is sent without knowing.
	Unlisted bool `json:"unlisted,omitempty" yaml:"unlisted,omitempty"`
	// Kept says why a removal leaves the thing in place.
	Kept   string       `json:"kept,omitempty" yaml:"kept,omitempty"`
	Result apply.Result `json:"result,omitempty" yaml:"result,omitempty"`
	Detail string       `json:"detail,omitempty" yaml:"detail,omitempty"`
	Fix    []string     `json:"fix,omitempty" yaml:"fix,omitempty"`
}

func newStep(s step.Step) Step {
	at, arguments := s.Where(), s.Arguments()
	return Step{
		Action: s.Kind().Action, Change: s.Change(),
		Model: at.Model.Ref.String(), Target: s.Target(), Offer: at.URL.String(),
		Arguments:      arguments,
		ControllerUUID: at.Model.Controller.UUID, ModelUUID: at.Model.UUID,
		OfferControllerUUID: at.Offering.Controller.UUID, OfferModelUUID: at.Offering.UUID, OfferUUID: at.OfferUUID(),
		Unlisted: arguments.Remarks.Unlisted, Kept: arguments.Remarks.Kept,
	}
}
