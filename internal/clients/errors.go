package clients

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"juju-xrel/internal/clients/rpc"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
)

// unreachableError is a connection that could not be made.
type unreachableError struct {
	reason string
	status int // of the HTTP answer, if there was one
	// thisAttemptOnly says that the controller itself is not to blame, so the next call tries again.
	thisAttemptOnly bool
	// expired is when the controller's certificate ended, if a handshake failed for that.
	expired time.Time
}

func (e *unreachableError) Error() string { return e.reason }

// loginError is a login that failed.
type loginError struct {
	kind   state.FaultKind
	reason string
	// vague says that the words fit both bad credentials and a fault of the model.
	vague bool
	// movedTo is set if the login was redirected because the model has migrated.
	movedTo state.Destination
}

func (e *loginError) Error() string { return e.reason }

// lostError is a change that may or may not have been made.
type lostError struct{ cause error }

func (e *lostError) Error() string {
	return e.cause.Error() + ", so it may or may not have been done"
}

// hangError is a call that got no reply within the call timeout.
type hangError struct {
	call  string // and where it went
	limit time.Duration
}

func (e *hangError) Error() string {
	return fmt.Sprintf("no answer to %s within %s (--call-timeout)", e.call, e.limit)
}

// hangOf gives nil unless err is that of a call which was not answered within the call timeout.
func hangOf(err error) *hangError {
	if lost, ok := errors.AsType[*lostError](err); ok {
		err = lost.cause
	}
	hang, _ := errors.AsType[*hangError](err)
	return hang
}

const codeRedirect = "redirection required"

var kindsByCode = map[string]state.FaultKind{
	"unauthorized access":         state.PermissionDenied,
	"forbidden":                   state.PermissionDenied,
	"not found":                   state.NotFound,
	"model not found":             state.NotFound,
	"user not found":              state.NotFound,
	"already exists":              state.AlreadyExists,
	"quota limit exceeded":        state.LimitReached,
	"operation is blocked":        state.Blocked,
	"not supported":               state.NotSupported,
	"not implemented":             state.NotSupported,
	"incompatible client":         state.NotSupported,
	codeRedirect:                  state.Migrated,
	"try again":                   state.Busy,
	"upgrade in progress":         state.Busy,
	"model migration in progress": state.Busy,
	"model migrating":             state.Busy, // JAAS
	"access required":             state.PermissionDenied,
	"login expired":               state.LoginRefused,
	"no credentials provided":     state.LoginRefused,
	"macaroon discharge required": state.LoginRefused,
	"session token invalid":       state.LoginRefused,
}

// kindsByText serves where Juju gives no code, or one that says too little. The first to fit wins.
var kindsByText = []struct {
	words string
	kind  state.FaultKind
}{
	{"is dying", state.Dying},
	{"is terminating", state.Dying},
	{"is not alive", state.Dying},
	{"updating offers is not supported", state.NotUpdatable},
	{"maximum relation limit", state.LimitReached},
	{"has active consumers", state.InUse},
	{"offer has ", state.InUse},
	{", it has ", state.InUse},
	{"no relations found", state.NotRelatable},
	{"ambiguous relation", state.NotRelatable},
	{"no compatible endpoints", state.NotRelatable},
	{"relation endpoint not found", state.NotRelatable},
	{"can only offer endpoints with global scope", state.NotRelatable},
	{"cannot add relation between saas", state.NotRelatable},
	{"maintenance in progress", state.Busy},
	{"access or greater", state.AlreadyExists},
	{"already exists", state.AlreadyExists},
	{"does not exist locally", state.NotFound},
	{"unknown model", state.NotFound},
	{"model not redirected", state.NotFound}, // 4.0, of a model that it has no record of
	{"permission denied", state.PermissionDenied},
	{"issing permission for", state.PermissionDenied}, // JAAS, with either capital
}

func kindOfRefusal(refusal *rpc.Error) state.FaultKind {
	coded := kindsByCode[refusal.Code]
	if coded != state.Unrecognised && coded != state.AlreadyExists {
		return coded
	}
	for _, rule := range kindsByText {
		outranksCode := coded == state.Unrecognised || rule.kind == state.Dying || rule.kind == state.NotUpdatable
		if outranksCode && strings.Contains(refusal.Message, rule.words) {
			return rule.kind
		}
	}
	if coded == state.Unrecognised && strings.HasSuffix(refusal.Message, " not found") {
		return state.NotFound
	}
	return coded
}

func kindOf(err error) state.FaultKind {
	if refusal, ok := errors.AsType[*rpc.Error](err); ok {
		return kindOfRefusal(refusal)
	}
	if login, ok := errors.AsType[*loginError](err); ok {
		return login.kind
	}
	if known, ok := errors.AsType[*state.Fault](err); ok {
		return known.Kind
	}
	if _, ok := errors.AsType[*lostError](err); ok {
		return state.ReplyLost
	}
	_, unreachable := errors.AsType[*unreachableError](err)
	if unreachable || errors.Is(err, rpc.ErrLost) || hangOf(err) != nil || interruption(err) != nil {
		return state.Unreachable
	}
	return state.Unrecognised
}

func inMaintenance(err error) bool {
	refusal, ok := errors.AsType[*rpc.Error](err)
	return ok && kindOfRefusal(refusal) == state.Busy && refusal.Code != "try again"
}

// interruption gives the context's error behind err, if there is one.
func interruption(err error) error {
	if lost, ok := errors.AsType[*lostError](err); ok {
		err = lost.cause
	}
	for _, ended := range []error{context.Canceled, context.DeadlineExceeded} {
		if errors.Is(err, ended) {
			return ended
		}
	}
	return nil
}

// causedFault is both a *state.Fault and its cause: a context's error, or a hang.
type causedFault struct {
	described *state.Fault
	cause     error
}

func (e *causedFault) Error() string   { return e.described.Message }
func (e *causedFault) Unwrap() []error { return []error{e.described, e.cause} }

// fail turns any failure into a *state.Fault that names the controller; nil stays nil.
// One that kept us from asking at all reads the same whatever was to be asked.
func (c *Controller) fail(err error, format string, args ...any) error {
	if err == nil {
		return nil
	}
	described := &state.Fault{Kind: kindOf(err)}
	what := fmt.Sprintf(format, args...) + " on"
	if _, ok := errors.AsType[*unreachableError](err); ok {
		what = "reach"
	} else if _, ok := errors.AsType[*loginError](err); ok && described.Kind == state.LoginRefused {
		what = "log in to"
	}
	// A credential is taken out before the text is cut, or half of it could stay.
	reason := c.conns.pool.redactor().cleanError(err)
	described.Message = prose.Printable(fmt.Sprintf("cannot %s controller %q: %s", what, c.name, reason))
	if hang := hangOf(err); hang != nil {
		return &causedFault{described, hang}
	}
	if cause := interruption(err); cause != nil {
		return &causedFault{described, cause}
	}
	return described
}

// outcome words the end of a call for a debug line.
func outcome(err error) string {
	if err == nil {
		return "ok"
	}
	if refusal, ok := errors.AsType[*rpc.Error](err); ok {
		return "refused (" + cmp.Or(refusal.Code, "no code") + ")"
	}
	return "failed"
}

func wrongCount(got, want int) error {
	return fmt.Errorf("the reply has %s instead of %d", prose.Count(got, "result"), want)
}
