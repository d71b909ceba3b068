package state

import "errors"

// Completeness says how much of a fact was read.
type Completeness int

// The zero value is Unread, so that an omission can never pass for an empty answer.
const (
	// Unread facts were never asked for.
	Unread Completeness = iota
	// Denied facts need more access than the user has.
	Denied
	// Failed facts were asked for, and the call failed.
	Failed
	// Partial facts are true as far as they go. What they lack may exist all the same.
	Partial
	// Complete facts are the whole answer.
	Complete
)

// Fact is something that was to be read.
type Fact[T any] struct {
	Value T
	Read  Completeness
	// Fault says why the fact is denied, failed or partial.
	Fault Fault
}

// Incomplete is the error of a call whose value is true as far as it goes.
type Incomplete struct{ Fault Fault }

func (e Incomplete) Error() string { return e.Fault.Message }

// Read records the outcome of a call.
func Read[T any](value T, err error) Fact[T] {
	if incomplete, ok := errors.AsType[Incomplete](err); ok {
		return Fact[T]{Value: value, Read: Partial, Fault: incomplete.Fault}
	}
	if err != nil {
		return Missing[T](err)
	}
	return Know(value)
}

// Know records a complete value.
func Know[T any](value T) Fact[T] { return Fact[T]{Value: value, Read: Complete} }

// KnowPart records a value that may be incomplete, with the reason.
func KnowPart[T any](value T, why string) Fact[T] {
	return Fact[T]{Value: value, Read: Partial, Fault: Fault{Message: why}}
}

// Excerpt records a value of which a snapshot leaves the rest out on purpose.
func Excerpt[T any](value T, rest string) Fact[T] {
	return Fact[T]{Value: value, Read: Partial, Fault: *NotHeld(rest)}
}

// Missing records why there is no value. Without an error, the fact is unread.
func Missing[T any](err error) Fact[T] {
	switch {
	case err == nil:
		return Fact[T]{}
	case KindOf(err) == PermissionDenied:
		return Fact[T]{Read: Denied, Fault: FaultOf(err)}
	}
	return Fact[T]{Read: Failed, Fault: FaultOf(err)}
}

// With gives another value that was read as this one was.
func (f Fact[T]) With(value T) Fact[T] { return Fact[T]{Value: value, Read: f.Read, Fault: f.Fault} }

// Outcome gives back what Read was given.
func (f Fact[T]) Outcome() (T, error) {
	if f.Read == Partial {
		return f.Value, Incomplete{f.Fault}
	}
	return f.Value, f.Err()
}

// IsExcerpt reports whether a snapshot has left part of the value out.
func (f Fact[T]) IsExcerpt() bool { return f.Read == Partial && f.Fault.Kind == NotInSnapshot }

// Known reports whether there is a value, if only a partial one.
func (f Fact[T]) Known() bool { return f.Read >= Partial }

// Complete reports whether the value is whole, so that what it lacks does not exist.
func (f Fact[T]) Complete() bool { return f.Read == Complete }

// Denied reports whether more access would settle the fact.
func (f Fact[T]) Denied() bool { return f.Read == Denied }

// Err says why a read gave no value. It is nil if it gave one, or was never made.
func (f Fact[T]) Err() error {
	if f.Known() {
		return nil
	}
	return f.Fault.Err()
}

// Why says in a few words why the fact is not complete.
func (f Fact[T]) Why() string {
	if f.Fault.Message == "" {
		return "not read"
	}
	return f.Fault.Message
}
