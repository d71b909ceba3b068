package rpc

import (
	"bytes"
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
type span struct {
	start, end int64
	// mayStop says whether the frame may be left unread from this value on.
	mayStop func() bool
}

var errStopped = errors.New("the rest of the frame was left unread")

func (s *span) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	if s.mayStop() {
		s.start = decoder.InputOffset()
		return errStopped
	}
	value, err := decoder.ReadValue()
	s.end = decoder.InputOffset()
	s.start = s.end - int64(len(value))
	return err
}

// largerThanARefusal is a size of frame that only a response has.
const largerThanARefusal = 64 << 10

// decodeEnvelope stops at a large response once it knows whose that is. Passing over
// a large status here as well would take nearly as long as decoding it does.
func decodeEnvelope(frame []byte) (envelope, error) {
	var reply envelope
	reply.Response.mayStop = func() bool { return reply.ID != 0 && len(frame) > largerThanARefusal }
	switch err := json.Unmarshal(frame, &reply, lenient); {
	case errors.Is(err, errStopped):
		rest := bytes.TrimLeft(frame[reply.Response.start:], ": \t\r\n")
		reply.Response.start, reply.Response.end = int64(len(frame)-len(rest)), int64(len(frame))
	case err != nil:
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

// Decode reads one JSON value from a controller, in memory that is bounded by its size.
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
	// A decoder works within a bytes.Buffer, and copies nothing.
	decoder := jsontext.NewDecoder(bytes.NewBuffer(data), lenient)
	err := json.UnmarshalDecode(decoder, result, lenient, json.WithUnmarshalers(charge))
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
