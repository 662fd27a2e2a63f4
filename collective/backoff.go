package collective

import (
	"time"

	"golang.org/x/sys/unix"
)

// A waiting rank sleeps for an eighth of the time that it has waited, within
// bounds. So a wait ends at most an eighth late, and a long one costs next to
// no CPU. The bounds grow with the ranks that share a core.
const (
	lateness    = 8
	shortestNap = 20 * time.Microsecond
	longestNap  = 4 * time.Millisecond

	// For each other rank on the core. A poll after a nap costs about 100 µs,
	// so shorter naps would leave the core no time for anything else.
	shortestCrowdedNap = 200 * time.Microsecond
	longestCrowdedNap  = 2 * time.Millisecond

	// Data in flight moves only while both ends poll.
	transferNap = 100 * time.Microsecond
	// One request to a served window is mostly followed by another.
	servingSpell = 2 * time.Millisecond

	// Go's timers round up to this. Shorter naps go to the kernel, where no
	// channel can end them, and so are kept under kernelNap.
	timerGrain = time.Millisecond
	kernelNap  = 250 * time.Microsecond
)

// Backoff paces a loop that waits for other ranks.
type Backoff struct {
	comm       *Comm
	waited     time.Duration
	arrivals   uint64 // the Comm's count when Wait last returned
	forMessage bool   // nothing else can end the wait
}

// Backoff returns a Backoff that starts with short sleeps.
func (c *Comm) Backoff() *Backoff { return &Backoff{comm: c, arrivals: c.arrivals} }

// Reset makes the sleeps short again. Call it when the loop got something done.
func (b *Backoff) Reset() { b.waited = 0 }

// Wait polls, and returns at once if anything has arrived since it last
// returned. Otherwise it sleeps, longer each time, or until wake delivers or a
// message comes. wake may be nil.
//
// So a loop that answers each message with another, as in starting a Sum as
// soon as the last has ended, never sleeps: it has to pace itself by the clock.
func (b *Backoff) Wait(wake <-chan struct{}) {
	c := b.comm
	if c.pollIfDue(); b.arrivals == c.arrivals {
		b.sleep(wake)
		c.Poll()
	}
	b.arrivals = c.arrivals
}

func (b *Backoff) nap() time.Duration {
	c := b.comm
	others := time.Duration(c.place.Crowd - 1)
	shortest, longest := max(shortestNap, others*shortestCrowdedNap), max(longestNap, others*longestCrowdedNap)
	if c.transport.Busy() || time.Since(c.lastServed) < servingSpell {
		longest = max(shortest, transferNap)
	} else if b.forMessage && c.transport.Bell() != nil {
		return longest
	}
	return min(max(b.waited/lateness, shortest), longest)
}

// await waits for a condition that only a message can bring about.
func (c *Comm) await(condition func() bool) {
	b := c.Backoff()
	b.forMessage = true
	for !condition() {
		b.Wait(nil)
	}
}

func (b *Backoff) sleep(wake <-chan struct{}) {
	c := b.comm
	nap, bell := b.nap(), c.transport.Bell()
	start := time.Now()
	defer func() { b.waited += time.Since(start) }()

	if nap < timerGrain && (bell == nil || c.transport.Busy()) {
		select {
		case <-wake:
		default:
			timeout := unix.NsecToTimeval(int64(min(nap, kernelNap)))
			_, _ = unix.Select(0, nil, nil, nil, &timeout) // a signal only shortens the nap
		}
		return
	}
	if c.timer == nil {
		c.timer = time.NewTimer(nap)
	}
	c.timer.Reset(nap)
	select {
	case <-wake:
	case <-bell:
	case <-c.timer.C:
	}
	c.timer.Stop()
}
