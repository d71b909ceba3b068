package topology

import (
	"strconv"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/state"
)

// NamesUser is false in the snapshot of an offer.
func NamesUser(c state.Connection) bool { return c.User != "" }

// ConnectionUser is for grouping connections by who consumed the offer.
func ConnectionUser(c state.Connection) string { return c.User }

// ConnectionModel is for grouping connections by their consuming model.
func ConnectionModel(c state.Connection) juju.UUID { return c.Model }

// RelationName words a relation by its number.
func RelationName(id int) string { return "relation " + strconv.Itoa(id) }

// IsSuspended also holds while the suspension is under way.
func IsSuspended(c state.Connection) bool { return c.Status.IsSuspended() }

// ConnectionID gives the offering model's number for the relation.
func ConnectionID(c state.Connection) int { return c.RelationID }
