// Package stopping makes work end soon after its context.
//
// Work that has something to show for a part polls a function called stop, which is
// cheap, safe for concurrent use, and true for good once it is true. Passes over a
// whole table poll nothing, and run under Await.
package stopping

import (
	"context"
	"errors"
	"sync"
	"time"

	"hitucc/internal/base/fault"
)

// Err is the error of work that a stop has left without a result.
var Err = fault.With(fault.Incomplete, errors.New("stopped"))

// grace lets short work end by itself, so that a stopped run still reports what it has.
const grace = 500 * time.Millisecond

// Never is the stop of work that must get to its end.
func Never() bool { return false }

// With returns a stop that is true once the context has ended.
func With(ctx context.Context) func() bool { return func() bool { return ctx.Err() != nil } }

// After returns a stop that is true half a second after it first found the context ended.
func After(ctx context.Context) func() bool {
	noticed := sync.OnceValue(time.Now)
	return func() bool { return ctx.Err() != nil && time.Since(noticed()) >= grace }
}

// Await is for work that polls no stop. It returns what do returns, or Err if do
// is still running half a second after the context has ended. Then do goes on
// unheeded, so it must leave no file changed, must not communicate, and must not
// write to anything that the caller uses after Err.
func Await(ctx context.Context, do func() error) error {
	done := make(chan error, 1)
	go func() { done <- do() }()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
	}
	select {
	case err := <-done:
		return err
	case <-time.After(grace):
		return Err
	}
}
