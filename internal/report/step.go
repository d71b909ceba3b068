package report

import (
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/state"
)

// Step is one change, with every argument and UUID that it uses.
type Step struct {
	Action plan.Action `json:"action" yaml:"action"`
	Change plan.Change `json:"change" yaml:"change"`
	Model  string      `json:"model" yaml:"model"`
	Target string      `json:"target" yaml:"target"`
	Offer  string      `json:"offer" yaml:"offer"`

	Application   string   `json:"application,omitempty" yaml:"application,omitempty"`
	Endpoints     []string `json:"endpoints,omitempty" yaml:"endpoints,omitempty"`
	Added         []string `json:"added,omitempty" yaml:"added,omitempty"`
	User          string   `json:"user,omitempty" yaml:"user,omitempty"`
	Access        string   `json:"access,omitempty" yaml:"access,omitempty"`
	SAAS          string   `json:"saas,omitempty" yaml:"saas,omitempty"`
	SAASURL       string   `json:"saas-url,omitempty" yaml:"saas-url,omitempty"`
	Endpoint      string   `json:"endpoint,omitempty" yaml:"endpoint,omitempty"`
	OfferEndpoint string   `json:"offer-endpoint,omitempty" yaml:"offer-endpoint,omitempty"`
	Via           []string `json:"via,omitempty" yaml:"via,omitempty"`
	RelationID    *int     `json:"relation-id,omitempty" yaml:"relation-id,omitempty"`

	ControllerUUID      juju.UUID `json:"controller-uuid,omitempty" yaml:"controller-uuid,omitempty"`
	ModelUUID           juju.UUID `json:"model-uuid,omitempty" yaml:"model-uuid,omitempty"`
	OfferControllerUUID juju.UUID `json:"offer-controller-uuid,omitempty" yaml:"offer-controller-uuid,omitempty"`
	OfferModelUUID      juju.UUID `json:"offer-model-uuid,omitempty" yaml:"offer-model-uuid,omitempty"`
	OfferUUID           juju.UUID `json:"offer-uuid,omitempty" yaml:"offer-uuid,omitempty"`

	// Unlisted marks a grant that the controller never shows, and that is sent in every run.
	Unlisted bool `json:"unlisted,omitempty" yaml:"unlisted,omitempty"`
	// Kept says why a removal leaves the thing in place.
	Kept   string   `json:"kept,omitempty" yaml:"kept,omitempty"`
	Result Result   `json:"result,omitempty" yaml:"result,omitempty"`
	Detail string   `json:"detail,omitempty" yaml:"detail,omitempty"`
	Fix    []string `json:"fix,omitempty" yaml:"fix,omitempty"`
}

func newStep(s *plan.Step) Step {
	step := Step{
		Action: s.Action, Change: s.Change, Model: s.Model.String(), Target: s.Target(), Offer: s.Offer.String(),
		Application: s.Application, Endpoints: state.EndpointNames(s.Endpoints), Added: s.Added, User: s.User,
		SAAS: s.SAAS, Endpoint: s.Endpoint, OfferEndpoint: s.OfferEndpoint, Via: lists.Strings(s.Via),
		ControllerUUID: s.ControllerUUID, ModelUUID: s.ModelUUID,
		OfferControllerUUID: s.OfferControllerUUID, OfferModelUUID: s.OfferModelUUID, OfferUUID: s.OfferUUID,
		Unlisted: s.Unlisted, Kept: s.Kept,
	}
	if s.SAASURL != (juju.OfferURL{}) {
		step.SAASURL = s.SAASURL.String()
	}
	if s.Access != juju.OfferNone {
		step.Access = s.Access.String()
	}
	if s.RelationID.Known() {
		step.RelationID = new(s.RelationID.Value)
	}
	return step
}
