package collective

import (
	"bytes"
	"encoding/gob"
	"errors"
	"fmt"

	"hitucc/internal/base/fault"
)

// BroadcastValue returns rank 0's value on every rank. It travels as a gob;
// rank 0 gets its own value back as it is.
func BroadcastValue[T any](c *Comm, v T) T {
	if c.Rank() != 0 {
		return decodeValue[T](c.Broadcast(nil))
	}
	if c.Size() > 1 {
		c.Broadcast(encodeValue(v))
	}
	return v
}

// GatherValues returns every rank's value on rank 0, by rank, and nil
// elsewhere. They travel as gobs; rank 0's own is returned as it is.
func GatherValues[T any](c *Comm, v T) []T {
	if c.Rank() != 0 {
		c.Gather(encodeValue(v))
		return nil
	}
	values := []T{v}
	for _, part := range c.Gather(nil)[1:] {
		values = append(values, decodeValue[T](part))
	}
	return values
}

// boxed lets a nil pointer travel, which gob refuses at the top level.
type boxed[T any] struct{ Value T }

func encodeValue[T any](v T) []byte {
	var data bytes.Buffer
	if err := gob.NewEncoder(&data).Encode(&boxed[T]{v}); err != nil {
		panic(fmt.Errorf("collective: %T cannot be sent: %w", v, err))
	}
	return data.Bytes()
}

func decodeValue[T any](data []byte) T {
	var box boxed[T]
	if err := gob.NewDecoder(bytes.NewReader(data)).Decode(&box); err != nil {
		panic(fmt.Errorf("collective: ranks disagree about the order of their calls: %w", err))
	}
	return box.Value
}

// rankError is an error on its way between ranks.
type rankError struct {
	Failed       bool
	Rank, Status int
	Text         string
}

// Agree returns on every rank the error of the lowest rank that has one, with
// its exit status, or nil if none has. That rank gets its own error back.
func (c *Comm) Agree(err error) error {
	if !c.anywhere(err != nil) {
		return nil
	}
	var first rankError
	if err != nil {
		first = rankError{Failed: true, Rank: c.Rank(), Status: fault.Status(err), Text: err.Error()}
	}
	for _, v := range GatherValues(c, first) {
		if v.Failed {
			first = v
			break
		}
	}
	if first = BroadcastValue(c, first); first.Rank == c.Rank() {
		return err
	}
	return fault.With(first.Status, errors.New(first.Text))
}
