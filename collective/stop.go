package collective

// A signal may reach any one rank, even while it waits for another. So each rank
// sends rank 0 one message, and rank 0 sends each rank one: either that its context
// has ended, at its next poll, or else at the release that it never did. All know
// how many to expect, and so none is left in flight.

import (
	"context"
	"errors"
	"time"

	"hitucc/internal/base/cputime"
)

// listenInterval is how often a rank that computes looks for a stop.
const listenInterval = 50 * time.Millisecond

var errStoppedElsewhere = errors.New("another rank was interrupted")

// sharedStop is one rank's state between ShareStop and its release.
type sharedStop struct {
	ctx  context.Context
	tag  Tag
	told bool
}

// ShareStop returns a context that ends soon after that of any rank. A rank hears
// of it whenever it polls, and during Work and OnRoot. ShareStop and release are collective.
func (c *Comm) ShareStop(ctx context.Context) (_ context.Context, release func()) {
	if c.Size() == 1 {
		return ctx, func() {}
	}
	ctx, cancel := context.WithCancelCause(ctx)
	s, unheard := &sharedStop{ctx: ctx, tag: c.newOwnTag()}, len(c.stopPartners())
	c.stop = s
	c.handle(s.tag, func(m Message) {
		if unheard--; len(m.Data) > 0 {
			cancel(errStoppedElsewhere)
		}
	})
	return ctx, func() {
		c.tellStop(nil)
		c.await(func() bool { return unheard == 0 })
		c.flush()
		delete(c.handlers, s.tag)
		c.stop = nil
		cancel(nil)
	}
}

func (c *Comm) stopPartners() (ranks []int) {
	if c.Rank() != 0 {
		return []int{0}
	}
	for rank := 1; rank < c.Size(); rank++ {
		ranks = append(ranks, rank)
	}
	return ranks
}

// passStop is part of every poll.
func (c *Comm) passStop() {
	if c.stop != nil && c.stop.ctx.Err() != nil {
		c.tellStop([]byte{1})
	}
}

func (c *Comm) tellStop(data []byte) {
	if !c.stop.told {
		c.stop.told = true
		for _, rank := range c.stopPartners() {
			c.sendPacket(rank, Packet{Tag: c.stop.tag, Data: data})
		}
	}
}

// Work is cputime.Work for a computation that may be long, during which the rank
// must hear of a stop. do must not communicate.
func (c *Comm) Work(do func()) { c.listenDuring(func() { cputime.Work(do) }) }

// listenDuring gives do a goroutine of its own, since only the caller's may poll.
func (c *Comm) listenDuring(do func()) {
	if c.stop == nil {
		do()
		return
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		do()
	}()
	for {
		select {
		case <-done:
			return
		case <-time.After(listenInterval):
			c.Poll()
		}
	}
}
