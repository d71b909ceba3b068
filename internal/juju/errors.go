package juju

import "errors"

// ErrorKind is what a failure means, whichever release worded it.
type ErrorKind int

// The kinds of Error.
const (
	// Unrecognised errors are passed on in Juju's own words.
	Unrecognised ErrorKind = iota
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
)

// Error is a failed call or connection. Its text never holds a secret.
type Error struct {
	Kind    ErrorKind
	Message string
}

func (e *Error) Error() string { return e.Message }

// KindOf finds the kind of the Error that err wraps.
func KindOf(err error) ErrorKind {
	if e, ok := errors.AsType[*Error](err); ok {
		return e.Kind
	}
	return Unrecognised
}

// NoAnswer reports whether err means that a controller could not be reached or logged in to.
func NoAnswer(err error) bool {
	kind := KindOf(err)
	return kind == Unreachable || kind == LoginRefused || kind == ReplyLost
}

// Fact is something that was to be read. The zero value was not read, so that
// an omission can never pass for an empty answer.
type Fact[T any] struct {
	Value T
	Known bool
	Err   error // why it is not known; nil if it was never asked for
}

// Read records the outcome of a call.
func Read[T any](value T, err error) Fact[T] {
	if err != nil {
		return Fact[T]{Err: err}
	}
	return Know(value)
}

// Know records a value.
func Know[T any](value T) Fact[T] { return Fact[T]{Value: value, Known: true} }

// Denied reports whether more access would settle the fact.
func (f Fact[T]) Denied() bool { return KindOf(f.Err) == PermissionDenied }

// Why says in a few words why the fact is not known.
func (f Fact[T]) Why() string {
	if f.Err == nil {
		return "not read"
	}
	return f.Err.Error()
}
