// Package step has the changes that a plan is made of.
package step

import (
	"juju-xrel/internal/juju"
	"juju-xrel/internal/sealed"
	"juju-xrel/internal/state"
)

// ConsumeDetails is what the offering controller hands over for Consume.
type ConsumeDetails struct {
	Offer      juju.UUID
	Controller state.ExternalController
	// Ticket carries the offer and its macaroon from one controller to the other.
	Ticket sealed.Bytes
}

// OfferSpec is an offer to create or update.
type OfferSpec struct {
	Model       juju.UUID
	Name        string
	Application string
	Description string
	Endpoints   []string // the whole set: Juju replaces it
}

// ConsumeSpec is one offer to consume.
type ConsumeSpec struct {
	URL     juju.OfferURL // stored on the SAAS, with our name for the controller
	SAAS    string
	Details ConsumeDetails
}
