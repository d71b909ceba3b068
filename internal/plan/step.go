package plan

import (
	"net/netip"
	"slices"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// Action is the kind of thing that a step makes or removes.
type Action string

// The actions, in the order in which they are made.
const (
	ActionOffer   Action = "offer"
	ActionGrant   Action = "grant"
	ActionConsume Action = "consume"
	ActionRelate  Action = "relate"
)

// Actions lists the actions in the order in which they are made.
func Actions() []Action { return []Action{ActionOffer, ActionGrant, ActionConsume, ActionRelate} }

func (a Action) phase() int { return slices.Index(Actions(), a) }

// Change is what a step does.
type Change string

// The changes.
const (
	ChangeCreate Change = "create"
	ChangeUpdate Change = "update"
	ChangeRemove Change = "remove"
	ChangeNone   Change = "none"
)

// Step is one change, with every argument that it will use. Fields that its
// action has no use for are empty.
type Step struct {
	Action Action
	Change Change

	// Where the call goes.
	Model          juju.ModelRef
	ModelUUID      juju.UUID
	ControllerUUID juju.UUID

	// The offer that it concerns. OfferUUID is empty until the offer exists, and may be on JAAS.
	Offer               juju.OfferURL
	OfferUUID           juju.UUID
	OfferModelUUID      juju.UUID
	OfferControllerUUID juju.UUID

	Application string           // offer: the one offered; relate: the consumer
	Endpoints   []state.Endpoint // offer: the whole set
	Added       []string         // offer, consume: the endpoints that an update brings

	User   string // grant: who gets it; consume: consume-as
	Access juju.OfferAccess
	Had    juju.OfferAccess // grant: the level before

	// Unlisted says that the controller never shows this grant, so that it is sent in every run.
	Unlisted bool

	SAAS          string
	SAASURL       juju.OfferURL // consume: what an existing SAAS has stored
	Endpoint      string        // relate: the consumer's
	OfferEndpoint string
	Via           []netip.Prefix
	RelationID    state.Fact[int] // relate: known if the relation exists

	// Kept says why a removal leaves this thing in place.
	Kept string
}

// Pending reports whether the step is to be sent. A nil step is not.
func (s *Step) Pending() bool { return s != nil && s.Change != ChangeNone }

// Target names what the step acts on, within its model.
func (s *Step) Target() string {
	switch s.Action {
	case ActionOffer:
		return s.Offer.Name
	case ActionGrant:
		return s.User + " " + s.Offer.Name
	case ActionConsume:
		return s.SAAS
	default:
		consumer := juju.ApplicationRef{Name: s.Application, Endpoint: s.Endpoint}
		saas := juju.ApplicationRef{Name: s.SAAS, Endpoint: s.OfferEndpoint}
		return consumer.Local() + " " + saas.Local()
	}
}

// addStep starts a step in a model, as already true.
func (p *planner) addStep(action Action, model *topology.Model, offer *Offer) *Step {
	step := &Step{
		Action:              action,
		Change:              ChangeNone,
		Model:               model.Ref,
		ModelUUID:           model.UUID,
		ControllerUUID:      model.Controller.UUID,
		Offer:               offer.URL,
		OfferModelUUID:      offer.Model.UUID,
		OfferControllerUUID: offer.Model.Controller.UUID,
	}
	if offer.Existing != nil {
		step.OfferUUID = offer.Existing.UUID
	}
	p.Steps = append(p.Steps, step)
	return step
}

func (p *planner) addRelateStep(relation *Relation) {
	step := p.addStep(ActionRelate, relation.Model, relation.Offer)
	step.Application, step.Endpoint = relation.Consumer.Name, relation.Consumer.Endpoint
	step.SAAS, step.OfferEndpoint = relation.SAAS.Name, relation.Offered.Name
	if relation.Existing != nil {
		step.RelationID = state.Know(relation.Existing.ID)
	}
	relation.Step = step
	relation.SAAS.Relations = append(relation.SAAS.Relations, relation)
	relation.Offer.Relations = append(relation.Offer.Relations, relation)
}
