package state

import (
	"strings"

	"juju-xrel/internal/juju"
)

// Presence says whether the model, application or offer that a name stands for is there.
type Presence int

// The values of Presence. The zero value is neither proof that a thing exists, nor that it does not.
const (
	// PresenceUnread: what would show it could not be read, or is hidden from the user.
	PresenceUnread Presence = iota
	// Present: its controller has shown it.
	Present
	// Absent: its controller would have shown it, and has not.
	Absent
	// Moved: the model has migrated to another controller.
	Moved
	// Planned: another tool's plan will make it.
	Planned
)

// Destination is the controller to which a model has migrated.
type Destination struct {
	UUID juju.UUID
	// Name is the one in the operator's store, or else the one given to juju migrate. It may be empty.
	Name string
}

// ModelKey tells the models of one controller apart. It is a model's UUID, or owner/name for a model whose
// UUID cannot be learnt: one that is yet to be made, or of which the user is shown only an offer.
type ModelKey string

// KeyOfModel gives the key of a model, whose UUID may be empty.
func KeyOfModel(uuid juju.UUID, ref juju.ModelRef) ModelKey {
	if uuid != "" {
		return ModelKey(uuid)
	}
	return ModelKey(ref.Owner + "/" + ref.Name)
}

// UUID is empty if the key is a name.
func (k ModelKey) UUID() juju.UUID {
	if strings.Contains(string(k), "/") {
		return ""
	}
	return juju.UUID(k)
}

// Key gives the model's key in Controller.Hosted.
func (m ModelSummary) Key() ModelKey { return KeyOfModel(m.UUID, m.Ref) }

// ModelKey gives the key of the offer's model.
func (o Offer) ModelKey() ModelKey { return KeyOfModel(o.Model, o.URL.Model) }

// MayHaveLeft reports whether a controller redirects a model, or was asked that and has not answered.
func MayHaveLeft(redirect Fact[Destination]) bool {
	kind := redirect.Fault.Kind
	return redirect.Read != Unread && kind != NotFound && kind != NotInSnapshot
}
