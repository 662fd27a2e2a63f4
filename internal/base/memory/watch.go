package memory

import (
	"sync"
	"time"
)

const (
	// A watch looks again before the fastest work could have filled the room that is left.
	fastestBytesAMicrosecond = 16 << 10
	shortestWait             = 2 * time.Millisecond
	longestWait              = 50 * time.Millisecond

	// margin is the share of the bound that is left for what work takes between two looks.
	margin = 32
)

// Watch looks at the memory in use while work of unknown need goes on.
type Watch struct {
	Bound Bound
	// Coming, unless nil, returns bytes that the work has yet to take for certain.
	Coming func() int64
	// Exceeded is called at most once, on any goroutine, with the bytes in use.
	Exceeded func(inUse int64)

	lock      sync.Mutex
	timer     *time.Timer // nil unless it is watching
	due       time.Time   // of the next look
	collectAt int64       // no garbage is freed again below this, or each look might do so
}

// Start begins to watch.
func (w *Watch) Start() {
	w.lock.Lock()
	defer w.lock.Unlock()
	if w.Bound > 0 {
		w.due, w.timer = time.Now().Add(shortestWait), time.AfterFunc(shortestWait, w.Poll)
	}
}

// Stop ends the watch. Neither function is called after it.
func (w *Watch) Stop() {
	w.lock.Lock()
	defer w.lock.Unlock()
	if w.timer != nil {
		w.timer.Stop()
		w.timer = nil
	}
}

// Poll looks if that is due. A timer calls it, but late when all cores are busy.
// Work that calls it too stays closer to the bound, and waits while garbage is freed.
func (w *Watch) Poll() {
	w.lock.Lock()
	defer w.lock.Unlock()
	if w.timer == nil || time.Now().Before(w.due) {
		return
	}
	room := w.look()
	if room < 0 {
		w.timer = nil
		return
	}
	wait := min(max(time.Duration(room/fastestBytesAMicrosecond)*time.Microsecond, shortestWait), longestWait)
	w.due = time.Now().Add(wait)
	w.timer.Reset(wait)
}

// look returns the room that is left, which is negative if it has called Exceeded.
func (w *Watch) look() int64 {
	most := int64(w.Bound - w.Bound/margin)
	if w.Coming != nil {
		most -= w.Coming()
	}
	taken := inUse()
	if taken <= most || taken < w.collectAt {
		return max(0, most-taken)
	}
	if taken = needed(); taken > most {
		w.Exceeded(taken)
	}
	w.collectAt = taken + int64(w.Bound)/margin/2
	return most - taken
}
