package params

import (
	"errors"
	"fmt"
)

// Juju's error codes. Many of its errors have none.
const (
	CodeUnauthorized   = "unauthorized access"
	CodeNotFound       = "not found"
	CodeModelNotFound  = "model not found"
	CodeUserNotFound   = "user not found"
	CodeAlreadyExists  = "already exists"
	CodeQuota          = "quota limit exceeded"
	CodeBlocked        = "operation is blocked"
	CodeNotSupported   = "not supported"
	CodeNotImplemented = "not implemented"
	CodeNotValid       = "not valid"
	CodeBadRequest     = "bad request"
	CodeRedirect       = "redirection required"
	CodeTryAgain       = "try again"
	CodeMigrating      = "model migration in progress"
	CodeIncompatible   = "incompatible client"
	CodeTokenInvalid   = "session token invalid"
	CodeStopped        = "stopped"
)

var (
	ErrPermission  = Errorf(CodeUnauthorized, "permission denied")
	ErrCredentials = Errorf(CodeUnauthorized, "invalid entity name or password")
)

// Errorf returns an error with one of Juju's codes.
func Errorf(code, format string, args ...any) error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// WireError keeps the code of whatever err wraps, as Juju does. Nil stays nil.
func WireError(err error) *Error {
	if err == nil {
		return nil
	}
	out := &Error{Message: err.Error()}
	if inner, ok := errors.AsType[*Error](err); ok {
		out.Code, out.Info = inner.Code, inner.Info
	}
	return out
}
