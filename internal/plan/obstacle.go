package plan

import (
	"juju-xrel/internal/juju"
	"juju-xrel/internal/manifest"
)

// Obstacle is a part of the request for which no sound step exists. Each kind
// says which other fields it fills in.
type Obstacle struct {
	Kind ObstacleKind
	// Offer is the offer concerned, and Consumer the consumer unless it is zero.
	Offer    juju.OfferURL
	Consumer juju.ApplicationRef
	// Model is where the trouble lies, as far as the name could be resolved.
	Model  juju.ModelRef
	Name   string
	Others []string
	Pairs  []Pair
	Err    error
}

// ObstacleKind says what is in the way.
type ObstacleKind int

// Obstacles in the names of models and applications.
const (
	// NoModel: the user can see no such model.
	NoModel ObstacleKind = iota + 1
	// SeveralModels: Others lists the full names that fit.
	SeveralModels
	// Unreadable: Err stopped a read that planning needs; Name says of what.
	// Its kind is Migrated if the model has moved to another controller.
	Unreadable
	// NoApplication: the model has no application called Name; Others lists those it has.
	NoApplication
	// NoOffer: the user can see no such offer, and may not read the model to
	// make one. Others lists the offers that they can see.
	NoOffer
	// SeveralRelations: in a removal, more than one relation fits. Others lists them.
	SeveralRelations
)

// Obstacles in the endpoints.
const (
	// NoEndpoint: the application, or for a user who cannot read its charm the
	// offer, lacks the endpoint in Name (application:endpoint). Others lists those it has.
	NoEndpoint ObstacleKind = iota + 100
	// PeerEndpoint and ContainerEndpoint: Name (application:endpoint) cannot cross models.
	PeerEndpoint
	ContainerEndpoint
	// EndpointNeeded: a new offer of application Name has neither endpoints nor
	// consumers. Others lists the endpoints that could be offered.
	EndpointNeeded
	// NoPair: nothing fits. Pairs lists what would fit had no endpoint been
	// named, and Others the pairs that only container scope rules out.
	NoPair
	// SeveralPairs: Pairs lists those that fit.
	SeveralPairs
)

// Obstacles in an existing offer.
const (
	// OtherApplication: the offer is of application Name, not the requested Others[0].
	OtherApplication ObstacleKind = iota + 200
	// FixedOffer: the offer lacks the endpoints in Others, and its controller never updates one.
	FixedOffer
)

// Obstacles in the SAAS. Name is the SAAS's, or the one wanted.
const (
	// NameOfApplication: a local application has the name.
	NameOfApplication ObstacleKind = iota + 300
	// NameOfOtherOffer: a SAAS, existing or planned, has the name for the offer in Others[0].
	NameOfOtherOffer
	// ConsumedAlready: the offer is, or is to be, consumed under the names in Others.
	ConsumedAlready
	// Doubled: the SAASes in Others all stand for the offer.
	Doubled
	// Undecided: the SAASes in Others may or may not stand for the offer.
	Undecided
	// Stale: the SAAS stands for an offer that has been removed.
	Stale
	// SAASDying: the SAAS is being removed.
	SAASDying
	// FixedSAAS: the SAAS lacks the endpoint in Others[0], and its controller never updates one.
	FixedSAAS
)

// Check gives the check that reports this kind.
func (k ObstacleKind) Check() manifest.CheckID {
	switch {
	case k >= NameOfApplication:
		return manifest.CheckSAASConflict
	case k >= OtherApplication:
		return manifest.CheckOfferConflict
	case k >= NoEndpoint:
		return manifest.CheckEndpointMatch
	}
	return manifest.CheckTarget
}

// site is the part of the request that is being resolved.
type site struct {
	offer    juju.OfferURL
	consumer juju.ApplicationRef
}

func (p *planner) block(at site, obstacle Obstacle) {
	obstacle.Offer, obstacle.Consumer = at.offer, at.consumer
	if obstacle.Model == (juju.ModelRef{}) {
		obstacle.Model = at.offer.Model
		if at.consumer.Name != "" {
			obstacle.Model = at.consumer.Model
		}
	}
	p.Obstacles = append(p.Obstacles, obstacle)
}
