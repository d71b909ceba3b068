package step

import (
	"context"
	"net/netip"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/sealed"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// API is what steps are sent through.
type API interface {
	Controller(*topology.Controller) Controller
	Model(*topology.Model) Model
	// ConsumeDetails gives a step's details once the checks have passed them.
	// Asking again costs no call.
	ConsumeDetails(context.Context, *Consume) (ConsumeDetails, error)
}

// Controller has the changing calls that go to an offering controller. Each is for one model.
type Controller interface {
	Offer(ctx context.Context, offers ...OfferSpec) []error
	ChangeAccess(ctx context.Context, changes ...AccessChange) []error
	RemoveOffers(ctx context.Context, urls ...juju.OfferURL) []error
}

// Model has the changing calls that go to a model.
type Model interface {
	Consume(ctx context.Context, offers []ConsumeSpec) []error
	Relate(ctx context.Context, a, b state.RelationEnd, via []netip.Prefix) error
	RemoveRelation(ctx context.Context, id int) error
	RemoveSAAS(ctx context.Context, names ...string) []error
	SetSuspended(ctx context.Context, relations []SuspendSpec) []error
}

// AccessChange grants or revokes one level. Those of one call are made in order.
type AccessChange struct {
	Offer juju.OfferURL
	juju.Grant
	Revoke bool
}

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
