package plan

import (
	"slices"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/state"
	"juju-xrel/internal/terraform"
	"juju-xrel/internal/topology"
)

// Losses is what a plan of Terraform's takes away, with those who depend on it.
type Losses struct {
	LostOffers []LostOffer
	LostGrants []LostGrant
	LostRights []LostRight
	Deleted    []DeletedRelation
	// Dropped lists the cross-model relations that go with a replaced application, and that the plan does not make again.
	Dropped []DroppedRelation
	// Unlisted has the removals whose consumers cannot be listed.
	Unlisted []UnlistedRemoval
}

// Any reports whether an offer, a grant or a cross-model relation goes, or may.
func (l Losses) Any() bool {
	cuts := func(lost LostRight) bool { return len(lost.Consumers) > 0 }
	return len(l.LostOffers)+len(l.LostGrants)+len(l.Deleted)+len(l.Dropped) > 0 || slices.ContainsFunc(l.LostRights, cuts)
}

// UsedOffer is an offer with all who are known to use it.
type UsedOffer struct {
	Offering  *topology.Model
	Offer     *state.Offer
	Consumers []Consumer
	// IdleSAAS names the SAASes for it that have no relation.
	IdleSAAS []string
	// Doubtful lists the relations that stay, and that may or may not be with it. It is found only for an offer that goes.
	Doubtful []topology.PossibleUser

	saas []saasName
}

// URL is the offer's full name.
func (u UsedOffer) URL() juju.OfferURL {
	return u.Offering.Ref.Offer(u.Offer.URL.Name)
}

// Consumer is one relation to an offer. Link is nil if only the offering side shows it, and Connection if that does not.
type Consumer struct {
	Link       *topology.Link
	Connection *state.Connection
	Fate       Fate
}

// Fate is what a plan means to do with a relation.
type Fate int

// The fates.
const (
	Stays Fate = iota
	Removed
	// Remade relations are removed, and then made again.
	Remade
)

// LostOffer is an offer that goes, by itself or with its application or its model.
type LostOffer struct {
	UsedOffer
	Cause terraform.Removal
}

// LostGrant is access that is taken from an offer which stays.
type LostGrant struct {
	UsedOffer
	Cause terraform.Revocation
}

// LostRight is a right that the plan withdraws, with the relations that stay and may rest on it.
type LostRight struct {
	Cause     terraform.Withdrawal
	Consumers []Consumer
}

// DeletedRelation is a cross-model relation that exists, and whose integration the plan destroys.
type DeletedRelation struct {
	topology.CrossModelRelation
	Address   string
	Model     *topology.Model
	Suspended bool
	// Sharing lists the consumers that stay on its SAAS.
	Sharing []state.RelationEnd
	// LosesSAAS says that the SAAS goes too, and those with it.
	LosesSAAS bool
	// Successor is the address of another resource that makes the same relation.
	Successor string
	// Namesake is a juju_application that the plan deploys under the name of the SAAS, which stays. It may be zero.
	Namesake terraform.Change[terraform.Application]
}

// DroppedRelation is one of Losses.Dropped.
type DroppedRelation struct {
	Cause    terraform.Removal
	Consumer juju.ApplicationRef
	Offer    juju.OfferURL
}

// UnlistedRemoval is one of Losses.Unlisted. Offering is nil if the model was not found, and Gap then says why.
type UnlistedRemoval struct {
	Address  string
	Gap      terraform.Gap
	Offering *topology.Model
}
