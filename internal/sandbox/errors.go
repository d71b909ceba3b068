package sandbox

import (
	"errors"
	"fmt"

	"juju-xrel/internal/sandbox/params"
)

// Juju's error codes. Many of its errors have none.
const (
	codeUnauthorized   = "unauthorized access"
	codeNotFound       = "not found"
	codeModelNotFound  = "model not found"
	codeUserNotFound   = "user not found"
	codeAlreadyExists  = "already exists"
	codeQuota          = "quota limit exceeded"
	codeBlocked        = "operation is blocked"
	codeNotSupported   = "not supported"
	codeNotImplemented = "not implemented"
	codeNotValid       = "not valid"
	codeBadRequest     = "bad request"
	codeRedirect       = "redirection required"
	codeTryAgain       = "try again"
	codeMigrating      = "model migration in progress"
	codeIncompatible   = "incompatible client"
	codeTokenInvalid   = "session token invalid"
	codeStopped        = "stopped"
)

var (
	errPermission  = coded(codeUnauthorized, "permission denied")
	errCredentials = coded(codeUnauthorized, "invalid entity name or password")
)

func coded(code, format string, args ...any) error {
	return &params.Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// wireError keeps the code of whatever err wraps, as Juju does. Nil stays nil.
func wireError(err error) *params.Error {
	if err == nil {
		return nil
	}
	out := &params.Error{Message: err.Error()}
	if inner, ok := errors.AsType[*params.Error](err); ok {
		out.Code, out.Info = inner.Code, inner.Info
	}
	return out
}

type errorResults = params.Results[params.ErrorResult]

// each applies a bulk change item by item.
func each[T any](items []T, do func(T) error) errorResults {
	return collect(items, func(item T) params.ErrorResult { return params.ErrorResult{Error: wireError(do(item))} })
}

// lookUp answers a bulk read item by item.
func lookUp[T, R any](items []T, read func(T) (*R, error)) params.Results[params.Result[R]] {
	return collect(items, func(item T) params.Result[R] {
		value, err := read(item)
		return params.Result[R]{Result: value, Error: wireError(err)}
	})
}

func collect[T, R any](items []T, answer func(T) R) params.Results[R] {
	results := make([]R, len(items))
	for i, item := range items {
		results[i] = answer(item)
	}
	return params.Results[R]{Results: results}
}
