package rpc

import (
	"bytes"
	"context"
	"fmt"
	"io"

	"golang.org/x/sync/semaphore"
)

// Limits bounds the memory that replies take, over all connections that share it.
type Limits struct {
	maxReply int
	// largeReply is held while a reply above a sixteenth of maxReply is in memory.
	largeReply *semaphore.Weighted
}

// NewLimits allows replies of up to the given number of MiB.
func NewLimits(mebibytes int) *Limits {
	return &Limits{maxReply: mebibytes << 20, largeReply: semaphore.NewWeighted(1)}
}

// A reply is read in pieces that grow from the size of a usual one.
const (
	firstPiece = 2 << 10
	lastPiece  = 256 << 10
)

// receive reads one reply and hands it to its call. An error ends the connection.
func (c *Conn) receive() error {
	_, message, err := c.socket.Reader(context.Background())
	if err != nil {
		return ErrLost
	}
	var pieces [][]byte
	total, large := 0, false
	for size := firstPiece; err == nil; size = min(2*size, lastPiece) {
		if total > c.limits.maxReply/16 && !large {
			if c.acquireLargeReply() != nil {
				return ErrLost
			}
			defer c.limits.largeReply.Release(1)
			large = true
		}
		var piece []byte
		piece, err = c.readPiece(message, size)
		total += len(piece)
		if total > c.limits.maxReply {
			return fmt.Errorf("a reply is larger than the limit of %d MiB", c.limits.maxReply>>20)
		}
		pieces = append(pieces, piece)
	}
	if err != io.EOF { //nolint:errorlint // a wrapped EOF is the socket's, not the message's
		return ErrLost
	}
	if len(pieces) == 1 {
		return c.deliver(pieces[0])
	}
	return c.deliver(bytes.Join(pieces, nil))
}

func (c *Conn) readPiece(message io.Reader, size int) (piece []byte, err error) {
	piece = make([]byte, 0, size)
	for len(piece) < size && err == nil {
		var n int
		n, err = message.Read(piece[len(piece):size])
		piece = piece[:len(piece)+n]
		c.reads.Add(1)
	}
	return piece, err
}

func (c *Conn) acquireLargeReply() error {
	c.paused.Store(true)
	defer c.paused.Store(false)
	defer c.reads.Add(1) // the pause must not count as the controller's silence
	return c.limits.largeReply.Acquire(c.open, 1)
}

func (c *Conn) deliver(frame []byte) error {
	reply, err := decodeEnvelope(frame)
	if err != nil {
		return err
	}
	if waiting := c.claim(reply.ID); waiting != nil {
		waiting.done <- reply.outcome(frame, waiting.result)
	}
	return nil
}
