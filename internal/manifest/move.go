package manifest

import (
	"errors"
	"slices"

	"juju-xrel/internal/juju"
)

// NoVia is the value of a move's --via that asks for relations without one.
const NoVia = "none"

// Move asks for the consumers of one offer to be pointed at another.
type Move struct {
	Old, New juju.OfferURL
	// OldEndpoint, if set, confines the move to the relations on it. NewEndpoint is inferred if empty.
	OldEndpoint, NewEndpoint string
	// Consumers is empty if all are meant.
	Consumers []juju.ApplicationRef
	// Given has the SAAS name, via and user that the operator gave for the new relations.
	Given ConsumerRequest
	// ViaGiven says that Given.Via counts even if it is empty.
	ViaGiven bool
	Ignore   []CheckID
}

// Move reads the arguments as those of a move from old to a.Offer.
func (a Arguments) Move(old string) (Move, error) {
	move := Move{ViaGiven: len(a.Via) > 0}
	if slices.Contains(a.Via, NoVia) {
		if len(a.Via) > 1 {
			return Move{}, errors.New("--via " + NoVia + " does not go with another --via")
		}
		a.Via = nil
	}
	var err error
	if move.Given, err = a.consumerValues(); err != nil {
		return Move{}, err
	}
	from, err := Arguments{Offer: old, Current: a.Current}.Request()
	if err != nil {
		return Move{}, err
	}
	to, err := Arguments{Offer: a.Offer, Consumers: a.Consumers, Current: a.Current}.Request()
	if err != nil {
		return Move{}, err
	}
	if err := to.RefusePatterns("move takes no patterns: name each consumer, or " +
		"leave them out to move all"); err != nil {
		return Move{}, err
	}
	move.Old, move.OldEndpoint = from.Offers[0].URL, soleEndpoint(from.Offers[0])
	move.New, move.NewEndpoint = to.Offers[0].URL, soleEndpoint(to.Offers[0])
	for _, consumer := range to.Offers[0].Consumers {
		move.Consumers = append(move.Consumers, consumer.Application)
	}
	return move, nil
}

// soleEndpoint gives the endpoint that an offer's argument named, if any.
func soleEndpoint(offer OfferRequest) string {
	if len(offer.Endpoints) == 0 {
		return ""
	}
	return offer.Endpoints[0]
}

// Reading names both offers with these applications as their consumers, for a read of all that a move needs.
func (m Move) Reading(applications []juju.ApplicationRef) Request {
	old, next := OfferRequest{URL: m.Old}, OfferRequest{URL: m.New}
	for _, application := range applications {
		consumer := m.Given
		consumer.Application = application
		old.Consumers = append(old.Consumers, ConsumerRequest{Application: application})
		next.Consumers = append(next.Consumers, consumer)
	}
	return Request{Offers: []OfferRequest{old, next}}
}
