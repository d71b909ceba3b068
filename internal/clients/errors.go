package clients

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"juju-xrel/internal/clients/rpc"
	"juju-xrel/internal/juju"
)

// unreachableError is a connection that could not be made.
type unreachableError struct {
	reason string
	status int // of the HTTP answer, if there was one
	// partial says that the controller itself did answer, so the next call tries again.
	partial bool
}

func (e *unreachableError) Error() string { return e.reason }

// loginError is a login that failed.
type loginError struct {
	kind   juju.ErrorKind
	reason string
	// vague says that the words fit both bad credentials and a fault of the model.
	vague bool
}

func (e *loginError) Error() string { return e.reason }

// lostError is a change that may or may not have been made.
type lostError struct{ cause error }

func (e *lostError) Error() string {
	return e.cause.Error() + ", so it may or may not have been done"
}

const codeRedirect = "redirection required"

var kindsByCode = map[string]juju.ErrorKind{
	"unauthorized access":         juju.PermissionDenied,
	"forbidden":                   juju.PermissionDenied,
	"not found":                   juju.NotFound,
	"model not found":             juju.NotFound,
	"user not found":              juju.NotFound,
	"already exists":              juju.AlreadyExists,
	"quota limit exceeded":        juju.LimitReached,
	"operation is blocked":        juju.Blocked,
	"not supported":               juju.NotSupported,
	"not implemented":             juju.NotSupported,
	"incompatible client":         juju.NotSupported,
	codeRedirect:                  juju.Migrated,
	"try again":                   juju.Busy,
	"upgrade in progress":         juju.Busy,
	"model migration in progress": juju.Busy,
	"model migrating":             juju.Busy, // JAAS
	"access required":             juju.PermissionDenied,
	"login expired":               juju.LoginRefused,
	"no credentials provided":     juju.LoginRefused,
	"macaroon discharge required": juju.LoginRefused,
	"session token invalid":       juju.LoginRefused,
}

// kindsByText serves where Juju gives no code, or one that says too little. The first to fit wins.
var kindsByText = []struct {
	words string
	kind  juju.ErrorKind
}{
	{"is dying", juju.Dying},
	{"is terminating", juju.Dying},
	{"is not alive", juju.Dying},
	{"updating offers is not supported", juju.NotUpdatable},
	{"maximum relation limit", juju.LimitReached},
	{"has active consumers", juju.InUse},
	{"offer has ", juju.InUse},
	{", it has ", juju.InUse},
	{"no relations found", juju.NotRelatable},
	{"ambiguous relation", juju.NotRelatable},
	{"no compatible endpoints", juju.NotRelatable},
	{"relation endpoint not found", juju.NotRelatable},
	{"can only offer endpoints with global scope", juju.NotRelatable},
	{"cannot add relation between saas", juju.NotRelatable},
	{"maintenance in progress", juju.Busy},
	{"access or greater", juju.AlreadyExists},
	{"already exists", juju.AlreadyExists},
	{"does not exist locally", juju.NotFound},
	{"unknown model", juju.NotFound},
	{"permission denied", juju.PermissionDenied},
	{"issing permission for", juju.PermissionDenied}, // JAAS, with either capital
}

func kindOfRefusal(refusal *rpc.Error) juju.ErrorKind {
	coded := kindsByCode[refusal.Code]
	if coded != juju.Unrecognised && coded != juju.AlreadyExists {
		return coded
	}
	for _, rule := range kindsByText {
		if strings.Contains(refusal.Message, rule.words) && (coded == juju.Unrecognised || rule.kind == juju.Dying || rule.kind == juju.NotUpdatable) {
			return rule.kind
		}
	}
	if coded == juju.Unrecognised && strings.HasSuffix(refusal.Message, " not found") {
		return juju.NotFound
	}
	return coded
}

func kindOf(err error) juju.ErrorKind {
	if refusal, ok := errors.AsType[*rpc.Error](err); ok {
		return kindOfRefusal(refusal)
	}
	if login, ok := errors.AsType[*loginError](err); ok {
		return login.kind
	}
	if known, ok := errors.AsType[*juju.Error](err); ok {
		return known.Kind
	}
	if _, ok := errors.AsType[*lostError](err); ok {
		return juju.ReplyLost
	}
	if _, ok := errors.AsType[*unreachableError](err); ok || errors.Is(err, rpc.ErrLost) || errors.Is(err, errNoReply) || interruption(err) != nil {
		return juju.Unreachable
	}
	return juju.Unrecognised
}

func inMaintenance(err error) bool {
	refusal, ok := errors.AsType[*rpc.Error](err)
	return ok && kindOfRefusal(refusal) == juju.Busy && refusal.Code != "try again"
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

// interruptedError is both a *juju.Error and the context's error.
type interruptedError struct {
	described *juju.Error
	cause     error
}

func (e *interruptedError) Error() string   { return e.described.Message }
func (e *interruptedError) Unwrap() []error { return []error{e.described, e.cause} }

// fail turns any failure into a *juju.Error that names the controller; nil stays nil.
// One that kept us from asking at all reads the same whatever was to be asked.
func (c *Controller) fail(err error, format string, args ...any) error {
	if err == nil {
		return nil
	}
	described := &juju.Error{Kind: kindOf(err)}
	what := fmt.Sprintf(format, args...) + " on"
	if _, ok := errors.AsType[*unreachableError](err); ok {
		what = "reach"
	} else if _, ok := errors.AsType[*loginError](err); ok && described.Kind == juju.LoginRefused {
		what = "log in to"
	}
	described.Message = juju.Printable(fmt.Sprintf("cannot %s controller %q: %s", what, c.name, c.site.redact(err.Error())))
	if cause := interruption(err); cause != nil {
		return &interruptedError{described, cause}
	}
	return described
}

// redact takes our own credentials out of a message that echoes them.
func (s *site) redact(message string) string {
	// A shorter one, such as "admin", would more often match an honest word.
	const shortest = 8
	_, clientSecret, _ := s.clientCredentials()
	secrets := []string{string(s.entry.Password.Open()), string(s.entry.Token.Open()), clientSecret}
	if s.entry.Proxy != nil {
		secrets = append(secrets, string(s.entry.Proxy.Token.Open()))
	}
	for _, secret := range secrets {
		if len(secret) >= shortest {
			message = strings.ReplaceAll(message, secret, "[redacted]")
		}
	}
	return message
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
	return fmt.Errorf("the reply has %s instead of %d", juju.Count(got, "result"), want)
}
