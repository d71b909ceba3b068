package juju

import "fmt"

// OfferAccess is a user's level on an offer. Higher levels include lower ones.
type OfferAccess int

// The levels of OfferAccess.
const (
	OfferNone OfferAccess = iota
	OfferRead
	OfferConsume
	OfferAdmin
)

var offerLevels = [...]string{"none", "read", "consume", "admin"}

// ParseOfferAccess reads a level that can be granted.
func ParseOfferAccess(text string) (OfferAccess, error) {
	for level := OfferRead; level <= OfferAdmin; level++ {
		if level.String() == text {
			return level, nil
		}
	}
	return OfferNone, fmt.Errorf("%q is not an access level: use read, consume or admin", text)
}

func (a OfferAccess) String() string { return offerLevels[a] }

// JAASRelation gives JAAS's own word for a level that can be granted.
func (a OfferAccess) JAASRelation() string {
	return [...]string{"", "reader", "consumer", "administrator"}[a]
}

// ModelAccess is a user's level on a model. Higher levels include lower ones.
type ModelAccess int

// The levels of ModelAccess.
const (
	ModelNone ModelAccess = iota
	ModelRead
	ModelWrite
	ModelAdmin
)

func (a ModelAccess) String() string { return [...]string{"none", "read", "write", "admin"}[a] }

// Grant is one user's access to an offer.
type Grant struct {
	User   string
	Access OfferAccess
}

// Text gives USER=LEVEL.
func (g Grant) Text() string { return g.User + "=" + g.Access.String() }

// Grantee is for mapping and grouping grants.
func Grantee(g Grant) string { return g.User }
