package state

import (
	"net/netip"
	"slices"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
)

// Offer is an offer as its controller describes it to this user.
type Offer struct {
	// URL has the controller's own spelling of the owner, and our name for the controller.
	URL         juju.OfferURL
	UUID        juju.UUID  // JAAS may leave it empty
	Model       juju.UUID  // empty where JAAS does not show it
	Description string     // as it was written, for an update to send back; not fit to print
	Endpoints   []Endpoint // sorted by name
	// Users is sorted, and complete only if Admin; otherwise it has the caller at most.
	Users []juju.Grant
	// Denied lists the users behind connections of whom JAAS has said, when asked, that they may not consume.
	Denied []string
	// Admin says that the caller was shown Application and every user.
	Admin       bool
	Application string
	// Connections is known only to an admin of the offering model. Sorted by RelationID.
	Connections Fact[[]Connection]
}

// Connection is a relation as the offering side has registered it.
type Connection struct {
	Model      juju.UUID // the consuming model
	RelationID int       // the offering model's own number
	User       string
	Endpoint   string
	Status     RelationStatus
	Message    string
	// Ingress is what the consumer announced: its via, its egress-subnets or its
	// units' addresses. Juju often announces nothing.
	Ingress []netip.Prefix
}

// ListedAccess gives the level that the listing shows for a user, counting what all external
// users have. It may be more or less than they hold: to judge that, use topology's AccessTo.
func (o Offer) ListedAccess(user string) juju.OfferAccess {
	level := juju.OfferNone
	for _, grant := range o.Users {
		if juju.SameUser(grant.User, user) || grant.User == juju.Everyone && juju.IsExternalUser(user) {
			level = max(level, grant.Access)
		}
	}
	return level
}

// CountFrom counts the connections from a model.
func (o Offer) CountFrom(model juju.UUID) int {
	return lists.Count(o.Connections.Value, func(c Connection) bool { return c.Model == model })
}

// FindOffer looks an offer up by its exact name.
func FindOffer(offers []Offer, name string) *Offer {
	if i := slices.IndexFunc(offers, func(o Offer) bool { return o.URL.Name == name }); i >= 0 {
		return &offers[i]
	}
	return nil
}

// ExternalController is how a consuming controller is told to reach an offering one.
type ExternalController struct {
	UUID      juju.UUID
	Addresses []string // host:port, in the order given
	CACert    string   // empty: the certificate must be publicly trusted
}
