package collective

import (
	"time"

	"golang.org/x/sys/unix"
)

// A waiting rank sleeps for an eighth of the time that it has waited, within
// bounds. So a wait ends at most an eighth late, and a long one costs next to
// no CPU. The bounds grow with the ranks that share a core.
const (
	lateness      = 8
	shortestSleep = 20 * time.Microsecond
	longestSleep  = 4 * time.Millisecond

	// For each other rank on the core. A poll after a sleep costs about 100 µs,
	// so shorter sleeps would leave the core no time for anything else.
	shortestSleepPerRank = 200 * time.Microsecond
	longestSleepPerRank  = 2 * time.Millisecond

	// While workers compute, each poll takes its time from one of them.
	workingLateness     = 64
	longestWorkingSleep = 25 * time.Millisecond

	// Data in flight moves only while both ends poll.
	transferSleep = 100 * time.Microsecond
	// A rank polls quickly for this long after it has served a window, as one
	// request is mostly followed by another.
	servingTime = 2 * time.Millisecond

	// Go's timers round up to this. Shorter sleeps go to the kernel, where no
	// channel can end them, and so are kept under kernelSleep.
	timerGrain  = time.Millisecond
	kernelSleep = 250 * time.Microsecond
)

// Backoff paces a loop that waits for other ranks.
type Backoff struct {
	comm       *Comm
	waited     time.Duration
	arrivals   uint64 // the Comm's count when Wait last returned
	forMessage bool   // nothing else can end the wait
	working    bool   // in WaitBesideWork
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

// WaitBesideWork is Wait for a rank whose workers have work, and use wake when they
// need the caller. Its sleeps go on growing, except in a job over several nodes, where
// one-sided calls on the rank may each have to wait for a poll.
func (b *Backoff) WaitBesideWork(wake <-chan struct{}) {
	b.working = true
	b.Wait(wake)
	b.working = false
}

func (b *Backoff) sleepTime() time.Duration {
	c := b.comm
	others := time.Duration(c.place.CoreRanks - 1)
	shortest, longest := max(shortestSleep, others*shortestSleepPerRank), max(longestSleep, c.crowdedSleep())
	if c.transport.Busy() || time.Since(c.lastServed) < servingTime {
		longest = max(shortest, transferSleep)
	} else if b.forMessage && c.transport.Wakeup() != nil {
		return longest
	} else if b.working && c.NodeRanks() == c.Size() {
		longest = max(longest, min(b.waited/workingLateness, longestWorkingSleep))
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
	duration, wakeup := b.sleepTime(), c.transport.Wakeup()
	start := time.Now()
	defer func() { b.waited += time.Since(start) }()

	if duration < timerGrain && (wakeup == nil || c.transport.Busy()) {
		select {
		case <-wake:
		default:
			timeout := unix.NsecToTimeval(int64(min(duration, kernelSleep)))
			_, _ = unix.Select(0, nil, nil, nil, &timeout) // a signal only shortens the sleep
		}
		return
	}
	c.nap(duration, wake, wakeup)
}

// crowdedSleep is what a long sleep grows by for the other ranks on the core.
func (c *Comm) crowdedSleep() time.Duration {
	return time.Duration(c.place.CoreRanks-1) * longestSleepPerRank
}

// nap sleeps until a channel delivers, or the time has passed.
func (c *Comm) nap(duration time.Duration, wake, wakeup <-chan struct{}) {
	c.timer.Reset(duration)
	select {
	case <-wake:
	case <-wakeup:
	case <-c.timer.C:
	}
	c.timer.Stop()
}
