// Package params holds the shapes of Juju's API as the simulator reads and
// writes them, under Juju's names. One struct serves every release: a field
// marked omitzero is left unset where the release lacks it.
package params

import (
	"encoding/json"
	"time"
)

// Request is the envelope of a call.
type Request struct {
	RequestID uint64          `json:"request-id"`
	Type      string          `json:"type"`
	Version   int             `json:"version"`
	ID        string          `json:"id"`
	Request   string          `json:"request"`
	Params    json.RawMessage `json:"params"`
}

// Reply is the envelope of an answer.
type Reply struct {
	RequestID uint64          `json:"request-id"`
	Error     string          `json:"error,omitempty"`
	ErrorCode string          `json:"error-code,omitempty"`
	ErrorInfo *RedirectInfo   `json:"error-info,omitempty"`
	Response  json.RawMessage `json:"response"`
}

// Error is a failure, in an envelope or in one item of a bulk call.
type Error struct {
	Message string        `json:"message"`
	Code    string        `json:"code"`
	Info    *RedirectInfo `json:"info,omitempty"`
}

func (e *Error) Error() string { return e.Message }

// None stands for absent params or an empty result.
type None struct{}

// Results is the answer to a bulk call.
type Results[T any] struct {
	Results []T `json:"results"`
}

// Result is an item that has either a value or an error.
type Result[T any] struct {
	Result *T     `json:"result,omitempty"`
	Error  *Error `json:"error,omitempty"`
}

// Args is the input of most bulk changes.
type Args[T any] struct {
	Args []T `json:"args"`
}

type ErrorResult struct {
	Error *Error `json:"error,omitempty"`
}

type StringResult struct {
	Result string `json:"result"`
}

type Entity struct {
	Tag string `json:"tag"`
}

type Entities struct {
	Entities []Entity `json:"entities"`
}

type EntityStatus struct {
	Status string     `json:"status"`
	Info   string     `json:"info"`
	Since  *time.Time `json:"since"`
}

type Base struct {
	Name    string `json:"name"`
	Channel string `json:"channel"`
}
