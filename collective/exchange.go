package collective

// In an exchange any rank sends any number of parcels to any other. A sender has
// at most a window of bytes that were not yet taken, and a receiver takes parcels
// as they come, so memory is bounded however much moves.
//
// A rank is finished once it has closed the exchange and all its parcels were
// taken. The ranks sum up in waves who is not. After a sum of 0 nothing is in
// flight, and all ranks leave. The waves also carry the callers' own sums.

import (
	"slices"
	"sync"
	"time"

	"hitucc/internal/base/cputime"
)

const (
	// exchangeWindow is for a rank with a core of its own. One that shares its core sends less in a given time.
	exchangeWindow = 12 << 20
	// A rank whose workers are busy sleeps for exchangePace, and longer while no parcel moves.
	// The window lasts longer than that, and quicker polls would only take the core from them.
	exchangePace = 3 * time.Millisecond
	slowestPace  = 50 * time.Millisecond
	// waveInterval is how long an unfinished rank holds up a wave.
	waveInterval = 100 * time.Millisecond
)

// Exchange is one all-to-all exchange. Send and Close may be called by any goroutine.
type Exchange struct {
	comm   *Comm
	tag    Tag
	wake   chan struct{}
	window int

	mutex   sync.Mutex
	freed   sync.Cond
	queued  []parcel
	untaken int // bytes, queued or sent
	closed  bool
}

type parcel struct {
	to      int
	data    []byte
	request *Request
}

func lent(bytes int) bool { return bytes > 0 && bytes <= MostLent }

// NewExchange starts an exchange. All ranks call it in the same order.
func (c *Comm) NewExchange() *Exchange {
	x := &Exchange{comm: c, tag: c.newOwnTag(), wake: make(chan struct{}, 1), window: exchangeWindow / min(c.place.CoreRanks, 3)}
	x.freed.L = &x.mutex
	return x
}

// Send sends a copy of the parts, end to end. It waits while the window is full,
// so it must not be called by the goroutine that calls Run.
func (x *Exchange) Send(to int, parts ...[]byte) {
	size := 0
	for _, part := range parts {
		size += len(part)
	}
	var data []byte
	if lent(size) {
		data = x.comm.transport.Lend(size)
	}
	for _, part := range parts {
		data = append(data, part...)
	}
	x.mutex.Lock()
	defer x.mutex.Unlock()
	for x.untaken >= x.window {
		x.signal()
		x.freed.Wait()
	}
	if x.untaken == 0 {
		x.signal()
	}
	x.queued, x.untaken = append(x.queued, parcel{to: to, data: data}), x.untaken+size
}

// Close says that this rank sends no more.
func (x *Exchange) Close() {
	x.mutex.Lock()
	x.closed = true
	x.mutex.Unlock()
	x.signal()
}

func (x *Exchange) signal() {
	select {
	case x.wake <- struct{}{}:
	default:
	}
}

// Run moves parcels until all ranks have closed the exchange and received all.
// It gives this rank's parcels to receive, each sender's in order and valid during
// the call. Now and then it sums up what report returns on each rank, and gives the
// totals to tell. The last are of reports made after Close, and the same on all ranks.
func (x *Exchange) Run(receive func(Message), report func() []int64, tell func(totals []int64)) {
	c := x.comm
	var sent []parcel
	var wave *Sum
	backoff, reported, pace := c.Backoff(), time.Now(), exchangePace
	for {
		var moved, waits, finished bool
		cputime.WorkIf(func() bool {
			c.Poll()
			for m, ok := c.take(AnyRank, x.tag); ok; m, ok = c.take(AnyRank, x.tag) {
				if receive(m); lent(len(m.Data)) {
					c.transport.Release(m.Data)
				}
				moved = true
			}
			before := c.sent
			sent, waits, finished = x.move(sent)
			return moved || c.sent > before
		})
		if wave == nil && (finished || time.Since(reported) >= waveInterval+c.crowdedSleep()) {
			wave, reported = c.StartSum(append(report(), Vote(!finished))), time.Now()
		}
		if wave != nil && wave.done {
			last := len(wave.values) - 1
			if tell(wave.values[:last]); wave.values[last] == 0 {
				c.flush()
				return
			}
			if wave = nil; finished {
				continue
			}
		}
		if pace = min(2*pace, slowestPace); moved || len(sent) > 0 {
			pace = exchangePace
		}
		if moved || !waits {
			backoff.Reset()
		}
		// On a shared core, waking for each parcel would cost more than the parcel.
		if waits && (!moved || c.place.CoreRanks == 1) {
			backoff.sleep(x.wake)
		} else {
			c.nap(pace+c.crowdedSleep(), x.wake, nil)
		}
	}
}

// move frees the parcels that were taken, and sends the queued ones. It returns
// those under way, and whether the rank's workers have to wait or have ended.
func (x *Exchange) move(sent []parcel) (_ []parcel, waits, finished bool) {
	x.mutex.Lock()
	sent = slices.DeleteFunc(sent, func(p parcel) bool {
		if p.request.taken {
			x.untaken -= len(p.data)
		}
		return p.request.taken
	})
	queued, closed, full := x.queued, x.closed, x.untaken >= x.window
	x.queued = nil
	x.mutex.Unlock()
	if !full {
		x.freed.Broadcast()
	}
	for _, p := range queued {
		p.request = x.comm.send(p.to, Packet{Tag: x.tag, Data: p.data, Lent: lent(len(p.data))})
		sent = append(sent, p)
	}
	return sent, closed || full, closed && len(sent) == 0
}
