package rpc

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
)

// Limits bounds the memory that replies take, over all connections that share it.
type Limits struct {
	reply int
	// large is held while a reply above a sixteenth of the limit is in memory.
	large chan struct{}
}

// NewLimits allows replies of up to the given number of MiB.
func NewLimits(mebibytes int) *Limits {
	return &Limits{reply: mebibytes << 20, large: make(chan struct{}, 1)}
}

// A reply is read in pieces that grow from the size of a usual one.
const (
	firstPiece = 2 << 10
	lastPiece  = 1 << 20
)

type reply struct {
	ID       uint64          `json:"request-id"`
	Error    string          `json:"error"`
	Code     string          `json:"error-code"`
	Info     json.RawMessage `json:"error-info"`
	Response view            `json:"response"`
}

// view is json.RawMessage without the copy; it lives no longer than the frame.
type view []byte

func (v *view) UnmarshalJSON(part []byte) error {
	*v = part
	return nil
}

// receive reads one reply and settles its call. An error ends the connection.
func (c *Conn) receive() error {
	_, message, err := c.socket.Reader(context.Background())
	if err != nil {
		return ErrLost
	}
	var pieces [][]byte
	total, large := 0, false
	defer func() {
		if large {
			<-c.limits.large
		}
	}()
	for size := firstPiece; err == nil; size = min(2*size, lastPiece) {
		if total > c.limits.reply/16 && !large {
			if large = c.awaitTurn(); !large {
				return ErrLost
			}
		}
		var piece []byte
		piece, err = c.fill(message, size)
		if total += len(piece); total > c.limits.reply {
			return fmt.Errorf("a reply is larger than the limit of %d MiB", c.limits.reply>>20)
		}
		pieces = append(pieces, piece)
	}
	if err != io.EOF { //nolint:errorlint // a wrapped EOF is the socket's, not the message's
		return ErrLost
	}
	if len(pieces) == 1 {
		return c.settle(pieces[0])
	}
	return c.settle(bytes.Join(pieces, nil))
}

func (c *Conn) fill(message io.Reader, size int) (piece []byte, err error) {
	piece = make([]byte, 0, size)
	for len(piece) < size && err == nil {
		var n int
		n, err = message.Read(piece[len(piece):size])
		piece = piece[:len(piece)+n]
		c.heard.Add(1)
	}
	return piece, err
}

func (c *Conn) awaitTurn() bool {
	c.held.Store(true)
	defer c.held.Store(false)
	select {
	case c.limits.large <- struct{}{}:
		c.heard.Add(1)
		return true
	case <-c.done:
		return false
	}
}

func (c *Conn) settle(frame []byte) error {
	var r reply
	if json.Unmarshal(frame, &r) != nil {
		return errors.New("the controller sent something that is not a reply")
	}
	if waiting := c.claim(r.ID); waiting != nil {
		waiting.done <- r.decode(waiting.result)
	}
	return nil
}

func (r reply) decode(result any) error {
	if r.Error != "" || r.Code != "" {
		return &Error{Message: r.Error, Code: r.Code, Info: r.Info}
	}
	if result == nil || len(r.Response) == 0 {
		return nil
	}
	err := json.Unmarshal(r.Response, result)
	if err == nil {
		return nil
	}
	// The decoder's own words may quote a value.
	at := ""
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && mismatch.Field != "" {
		at = fmt.Sprintf(" at %q", mismatch.Field)
	}
	return &NoReplyError{Sent: true, Cause: fmt.Errorf("the reply has an unexpected shape%s", at)}
}
