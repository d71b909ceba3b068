package rpc

import (
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// The values decoded from a reply may take memoryFactor times its size, and
// memoryFloor more. Real replies take less than their size, but a list of empty
// objects takes a hundred times as much.
const (
	memoryFactor = 4
	memoryFloor  = 1 << 20
)

var errTooManyEntries = errors.New("the reply has far more entries than a real one of its size")

// lenient accepts what encoding/json does. That package is not used for replies
// because it takes several times as long to pass over the unused parts of a status.
var lenient = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

type envelope struct {
	ID       uint64         `json:"request-id"`
	Error    string         `json:"error"`
	Code     string         `json:"error-code"`
	Info     jsontext.Value `json:"error-info"`
	Response span           `json:"response"`
}

// span is where a value lies in its frame, which spares a large response a copy.
type span struct{ start, end int64 }

func (s *span) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	value, err := decoder.ReadValue()
	s.end = decoder.InputOffset()
	s.start = s.end - int64(len(value))
	return err
}

func decodeEnvelope(frame []byte) (envelope, error) {
	var reply envelope
	if json.Unmarshal(frame, &reply, lenient) != nil {
		return envelope{}, errors.New("the controller sent something that is not a reply")
	}
	return reply, nil
}

// outcome gives the call's error, or decodes its response into result.
func (e envelope) outcome(frame []byte, result any) error {
	if e.Error != "" || e.Code != "" {
		return &Error{Message: e.Error, Code: e.Code, Info: e.Info}
	}
	response := frame[e.Response.start:e.Response.end]
	if result == nil || len(response) == 0 {
		return nil
	}
	if err := Decode(response, result); err != nil {
		return &NoReplyError{Sent: true, Cause: err}
	}
	return nil
}

// Decode reads JSON from a controller, in memory that is bounded by its size.
// Its error quotes no value.
func Decode(data []byte, result any) error {
	budget := memoryFloor + memoryFactor*len(data)
	charge := json.UnmarshalFromFunc(func(_ *jsontext.Decoder, pointer any) error {
		budget -= int(reflect.TypeOf(pointer).Elem().Size())
		if budget < 0 {
			return errTooManyEntries
		}
		return errors.ErrUnsupported // which has the value decoded as usual
	})
	err := json.Unmarshal(data, result, lenient, json.WithUnmarshalers(charge))
	switch {
	case err == nil:
		return nil
	case budget < 0:
		return errTooManyEntries
	}
	if mismatch, ok := errors.AsType[*json.SemanticError](err); ok && mismatch.JSONPointer != "" {
		at := strings.TrimPrefix(string(mismatch.JSONPointer), "/")
		return fmt.Errorf("the reply has an unexpected shape at %q", at)
	}
	return errors.New("the reply has an unexpected shape")
}

// Field tells a member that is missing from one that is null. Juju sends null
// for some empty lists, but it leaves out only those that its schema makes optional.
type Field[T any] struct {
	Value   T
	Present bool
}

// UnmarshalJSONFrom implements json.UnmarshalerFrom.
func (f *Field[T]) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	f.Present = true
	return json.UnmarshalDecode(decoder, &f.Value)
}

// Ignored is for a large member that is not used. It is passed over in half the time that an unknown one is.
type Ignored struct{}

// UnmarshalJSONFrom implements json.UnmarshalerFrom.
func (*Ignored) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	_, err := decoder.ReadValue()
	return err
}
