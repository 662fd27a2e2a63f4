package cli

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"
	"time"

	"hitucc/internal/base/fault"
	"hitucc/internal/base/outfile"
)

// signals turns SIGINT and SIGTERM into the end of a context, and SIGUSR1 into
// a wish for a checkpoint.
type signals struct {
	stop   context.Context
	cancel context.CancelCauseFunc
	save   chan struct{}
	caught chan os.Signal
}

// echoTime is how long a repeat counts as the same signal: timeout(1) and
// launchers send one to the process and another to its group.
const echoTime = 250 * time.Millisecond

// watchSignals holds signals back until serve runs.
func watchSignals() *signals {
	s := &signals{save: make(chan struct{}, 1), caught: make(chan os.Signal, 8)}
	s.stop, s.cancel = context.WithCancelCause(context.Background())
	signal.Notify(s.caught, syscall.SIGINT, syscall.SIGTERM, syscall.SIGUSR1)
	return s
}

func (s *signals) serve(env *Env) {
	var first time.Time
	for caught := range s.caught {
		switch {
		case caught == syscall.SIGUSR1:
			select {
			case s.save <- struct{}{}:
			default:
			}
		case first.IsZero():
			first = time.Now()
			s.cancel(errors.New("interrupted"))
			time.AfterFunc(echoTime, func() { env.Alert("stopping; interrupt again to quit at once") })
		case time.Since(first) > echoTime:
			outfile.Abandon()
			die(caught.(syscall.Signal))
		}
	}
}

// die ends the process by the signal, so that a shell loop around it ends too.
func die(by syscall.Signal) {
	signal.Reset(by)
	if syscall.Kill(os.Getpid(), by) == nil {
		time.Sleep(echoTime)
	}
	os.Exit(fault.Incomplete) // the signal was inherited as ignored
}
