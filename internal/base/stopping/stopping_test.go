package stopping

import (
	"context"
	"errors"
	"io"
	"testing"
	"testing/synctest"
	"time"
)

func TestAfterGivesGraceOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		now, later := With(ctx), After(ctx)
		if time.Sleep(time.Hour); now() || later() {
			t.Error("stopped before the context ended")
		}
		if cancel(); !now() || later() {
			t.Errorf("at its end: With is %t, After is %t", now(), later())
		}
		if time.Sleep(grace); !later() {
			t.Error("not stopped after the grace")
		}
	})
}

func TestAwaitLeavesOnlyLongWorkBehind(t *testing.T) {
	for _, c := range []struct {
		limit, work time.Duration
		want        error
	}{{time.Hour, time.Minute, io.EOF}, {0, grace / 2, io.EOF}, {time.Second, time.Minute, Err}} {
		synctest.Test(t, func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), c.limit)
			defer cancel()
			start := time.Now()
			err := Await(ctx, func() error { time.Sleep(c.work); return io.EOF })
			if waited := time.Since(start); !errors.Is(err, c.want) || waited != min(c.work, c.limit+grace) {
				t.Errorf("%+v: got %v after %v", c, err, waited)
			}
			time.Sleep(c.work)
		})
	}
}
