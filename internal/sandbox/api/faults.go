package api

import (
	"juju-xrel/internal/sandbox/params"
)

// Fault is what Intercept does to a call. The zero value lets it through.
type Fault struct {
	kind faultKind
	err  params.Error
	// response is the reply of a Respond.
	response string
}

type faultKind int

const (
	noFault faultKind = iota
	failCall
	failItems
	dropBefore
	dropAfter
	hangBefore
	hangAfter
	nullLists
	emptyLists
	respond
)

// CallError refuses a call in its envelope.
func CallError(code, message string) Fault {
	return Fault{kind: failCall, err: params.Error{Code: code, Message: message}}
}

// ItemError refuses each item of a bulk call, and any other call in its envelope.
func ItemError(code, message string) Fault {
	return Fault{kind: failItems, err: params.Error{Code: code, Message: message}}
}

// TryAgain refuses a call as a busy controller does.
func TryAgain() Fault { return CallError(params.CodeTryAgain, params.CodeTryAgain) }

// DropBefore cuts the connection, and the call has no effect.
func DropBefore() Fault { return Fault{kind: dropBefore} }

// DropAfter lets the call take effect, and cuts the connection in place of the reply.
func DropAfter() Fault { return Fault{kind: dropAfter} }

// Hang leaves a call without effect or reply for as long as the connection
// lasts. Other calls on it, pings included, are still answered.
func Hang() Fault { return Fault{kind: hangBefore} }

// HangAfter lets the call take effect, and never replies.
func HangAfter() Fault { return Fault{kind: hangAfter} }

// NullLists lets the call take effect, and sends null for each list at the top of its reply.
func NullLists() Fault { return Fault{kind: nullLists} }

// EmptyLists is NullLists with [] for null.
func EmptyLists() Fault { return Fault{kind: emptyLists} }

// Respond sends a JSON text as the call's response, which no schema checks. The call has no effect.
func Respond(response string) Fault { return Fault{kind: respond, response: response} }
