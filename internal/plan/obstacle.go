package plan

import (
	"juju-xrel/internal/juju"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// Obstacle is a part of the request for which no sound step exists.
type Obstacle struct {
	// Offer is the offer concerned, and Consumer the consumer unless it is zero.
	Offer    juju.OfferURL
	Consumer juju.ApplicationRef
	Reason   Reason
}

// OfConsumer reports whether the obstacle is in one consumer's way, and not the whole offer's.
func (o Obstacle) OfConsumer() bool { return o.Consumer.Name != "" }

// Model is where the trouble lies, as far as its name could be resolved.
func (o Obstacle) Model() juju.ModelRef {
	if o.OfConsumer() {
		return o.Consumer.Model
	}
	return o.Offer.Model
}

// Err gives the failed read behind the obstacle; nil if there is none.
func (o Obstacle) Err() error {
	unreadable, _ := o.Reason.(Unreadable)
	return unreadable.Err
}

// Reason is what stands in the way. Each is one of the types below.
type Reason interface {
	// Stage says how far the request had been resolved.
	Stage() Stage
}

// Stage is a part of resolving a request.
type Stage int

// The stages, in their order.
const (
	FindingNames Stage = iota
	ChoosingEndpoints
	ReusingOffer
	NamingSAAS
)

type (
	inNames     struct{}
	inEndpoints struct{}
	inOffer     struct{}
	inSAAS      struct{}
)

func (inNames) Stage() Stage     { return FindingNames }
func (inEndpoints) Stage() Stage { return ChoosingEndpoints }
func (inOffer) Stage() Stage     { return ReusingOffer }
func (inSAAS) Stage() Stage      { return NamingSAAS }

// NoModel says that the user can see no such model.
type NoModel struct{ inNames }

// SeveralModels says that the name fits the models of several owners.
type SeveralModels struct {
	inNames
	Candidates []juju.ModelRef
}

// Unreadable says that a read which planning needs has failed.
type Unreadable struct {
	inNames
	What string
	Err  error
}

// NoApplication says that the model has no application of that name.
type NoApplication struct {
	inNames
	Name     string
	Deployed []string
}

// NotMadeYet says that Terraform's plan will make a model or an application. It is no fault.
type NotMadeYet struct {
	inNames
	// What is as in "application db".
	What string
}

// NoOffer says that the user can see no such offer, and may not make one.
type NoOffer struct {
	inNames
	Visible []string
}

// NoOldOffer says that the user can see no such offer to move consumers from.
type NoOldOffer struct {
	inNames
	Visible []string
}

// SeveralRelations says that more than one relation fits a removal.
type SeveralRelations struct {
	inNames
	// Relations gives each as its two ends.
	Relations []string
}

// NoEndpoint says that an application, or for a user who cannot read its charm the offer, lacks an endpoint.
type NoEndpoint struct {
	inEndpoints
	Named     state.RelationEnd
	Offerable []string
}

// PeerEndpoint says that a named endpoint joins only an application's own units.
type PeerEndpoint struct {
	inEndpoints
	Named state.RelationEnd
}

// ContainerEndpoint says that a named endpoint has container scope.
type ContainerEndpoint struct {
	inEndpoints
	Named state.RelationEnd
}

// EndpointNeeded says that a new offer has neither endpoints nor consumers.
type EndpointNeeded struct {
	inEndpoints
	Application string
	Offerable   []string
}

// NoPair says that no pair of endpoints fits.
type NoPair struct {
	inEndpoints
	// Consumer and Offered are what each side has, narrowed to any endpoint that was named.
	Consumer, Offered []state.Endpoint
	// Unnamed would fit had no endpoint been named. Container are ruled out by their scope alone.
	Unnamed, Container []Pair
}

// SeveralPairs says that more than one pair of endpoints fits.
type SeveralPairs struct {
	inEndpoints
	Pairs []Pair
}

// OtherApplication says that the offer exists, and is of another application than the one asked for.
type OtherApplication struct {
	inOffer
	Offered, Requested string
}

// OfferNotUpdatable says that the offer lacks endpoints, and that its controller never updates one.
type OfferNotUpdatable struct {
	inOffer
	Application string
	Missing     []string
}

// NameOfApplication says that a local application has the name that the SAAS is to have.
type NameOfApplication struct {
	inSAAS
	Name string
}

// NameOfOtherOffer says that a SAAS, existing or planned, has the name for another offer.
type NameOfOtherOffer struct {
	inSAAS
	Name  string
	Other juju.OfferURL
}

// ConsumedAlready says that the offer is, or is to be, consumed under other names than the one asked for.
type ConsumedAlready struct {
	inSAAS
	Requested string
	Names     []string
}

// SeveralSAASes says that several SAASes stand for the offer.
type SeveralSAASes struct {
	inSAAS
	Names []string
}

// Undecided says that some SAASes may or may not stand for the offer.
type Undecided struct {
	inSAAS
	Names []string
}

// Stale says that the SAAS stands for an offer that has been removed.
type Stale struct {
	inSAAS
	Name string
	// Naming says whether the request gives the SAAS's name.
	Naming topology.Naming
}

// SAASDying says that the SAAS is being removed.
type SAASDying struct {
	inSAAS
	Name string
}

// SAASNotUpdatable says that the SAAS lacks endpoints, and that its controller never updates one.
type SAASNotUpdatable struct {
	inSAAS
	Name    string
	Missing []string
}

// requestEntry is the part of the request that is being resolved.
type requestEntry struct {
	offer    juju.OfferURL
	consumer juju.ApplicationRef
}

func (p *planner) block(at requestEntry, reason Reason) {
	p.Obstacles = append(p.Obstacles, Obstacle{Offer: at.offer, Consumer: at.consumer, Reason: reason})
}
