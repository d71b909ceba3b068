package topology

import (
	"strconv"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/state"
)

// NamesUser is false in the snapshot of an offer.
func NamesUser(c state.Connection) bool { return c.User != "" }

func ConnectionUser(c state.Connection) string { return c.User }

func RelationName(id int) string { return "relation " + strconv.Itoa(id) }

// ModelNames names the models that the controllers list, by UUID.
type ModelNames map[juju.UUID]juju.ModelRef

// Describe says whose a connection is.
func (n ModelNames) Describe(c state.Connection) string {
	from := "model " + string(c.Model)
	if ref, found := n[c.Model]; found {
		from = ref.String()
	}
	if NamesUser(c) {
		from += " (user " + c.User + ")"
	}
	return RelationName(c.RelationID) + " from " + from
}

func IsSuspended(c state.Connection) bool { return c.Status.IsSuspended() }

func ConnectionID(c state.Connection) int { return c.RelationID }
