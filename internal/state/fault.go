package state

import "errors"

// FaultKind is what a failure means, whichever release worded it.
type FaultKind int

// The kinds of Fault.
const (
	// Unrecognised errors are passed on in Juju's own words.
	Unrecognised FaultKind = iota
	// Unreachable: no connection could be made, so nothing was sent.
	Unreachable
	// LoginRefused: the credentials are missing, wrong or expired.
	LoginRefused
	// ReplyLost: the call may or may not have taken effect.
	ReplyLost
	// Migrated: the model now lives on another controller.
	Migrated
	// Busy: an upgrade or a migration outlasted the retries.
	Busy
	// PermissionDenied: the user lacks the access for this call or model.
	PermissionDenied
	// NotFound: the model, application, offer, relation or user is missing.
	NotFound
	// NotSupported: this release or model type lacks the call.
	NotSupported
	// AlreadyExists: the name, relation or grant is there already.
	AlreadyExists
	// Dying: the thing is there, but on its way out.
	Dying
	// Blocked: an operator ran juju disable-command.
	Blocked
	// LimitReached: an endpoint has no room for another relation.
	LimitReached
	// InUse: the offer, or the endpoint to be dropped from it, has relations.
	InUse
	// NotUpdatable: the offer exists and this controller never updates one.
	NotUpdatable
	// NotRelatable: no pair of endpoints fits, or several do.
	NotRelatable
	// NotInSnapshot: no controller was asked, and the file that answers in its place lacks this.
	NotInSnapshot
	// StillHeld: JAAS has removed the grant, and the user holds that level by another route.
	StillHeld
)

// Fault is a failed call or connection. Its text never holds a secret. The zero value is no fault.
type Fault struct {
	Kind    FaultKind
	Message string
}

func (f *Fault) Error() string { return f.Message }

// NotHeld says that a snapshot lacks something.
func NotHeld(what string) *Fault {
	return &Fault{Kind: NotInSnapshot, Message: "the snapshot does not hold " + what}
}

// FaultOf records an error, which may be nil.
func FaultOf(err error) Fault {
	if err == nil {
		return Fault{}
	}
	return Fault{Kind: KindOf(err), Message: err.Error()}
}

// Err gives the fault as an error; nil if there is none.
func (f *Fault) Err() error {
	if *f == (Fault{}) {
		return nil
	}
	return &Fault{Kind: f.Kind, Message: f.Message}
}

// KindOf finds the kind of the Fault that err wraps.
func KindOf(err error) FaultKind {
	if e, ok := errors.AsType[*Fault](err); ok {
		return e.Kind
	}
	return Unrecognised
}

// NoAnswer reports whether err means that a controller could not be reached or logged in to.
func NoAnswer(err error) bool {
	kind := KindOf(err)
	return kind == Unreachable || kind == LoginRefused || kind == ReplyLost
}
