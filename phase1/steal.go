package phase1

// The schedule shares out pairs, but pairs differ in cost and cores in speed. So
// a rank that has begun its last task asks the next rank for more, and gets the
// last of that rank's tasks, whose batches it fetches like any others. It goes on
// so until it is refused or paused, and counts as busy until then: tasks in flight
// thus always have a busy rank, and a rank that has stopped gets no more.

import (
	"encoding/binary"
	"time"

	"hitucc/collective"
)

// worthStealing is the least CPU time of tasks that makes up for fetching their batches.
const worthStealing = 30 * time.Millisecond

// thief gets a pool more tasks, and answers the thief of the rank before.
type thief struct {
	comm            *collective.Comm
	asked, answered collective.Tag
	pool            *pool
	supply          supplier
	band, threads   int
	worth           time.Duration

	awaiting, done bool
}

func newThief(c *collective.Comm, p *pool, supply supplier, band int, o Options) *thief {
	t := &thief{
		comm: c, asked: c.NewTag(), answered: c.NewTag(), pool: p, supply: supply,
		band: band, threads: o.Threads, worth: worthStealing, done: c.Size() == 1 || o.PlainSchedule,
	}
	if o.stealAlways {
		t.worth = 0
	}
	return t
}

// step reports whether the pool may yet get more tasks.
func (t *thief) step() bool {
	if m, ok := t.comm.TryRecv(collective.AnyRank, t.asked); ok {
		threads := int(binary.LittleEndian.Uint32(m.Data))
		t.comm.Send(m.From, t.answered, encodeTasks(t.pool.spare(threads, threads+t.threads, t.worth)))
	}
	if m, ok := t.comm.TryRecv(collective.AnyRank, t.answered); ok {
		tasks := decodeTasks(m.Data)
		t.supply.fetch(t.pool.add(tasks, t.band))
		t.awaiting, t.done = false, len(tasks) == 0
	}
	if t.awaiting || t.done {
		return t.awaiting
	}
	switch left, spent := t.pool.workload(); {
	case t.pool.pausing, left == 0 && spent < t.worth: // the next rank's share is no longer than this one's
		t.done = true
	case left == 0:
		t.comm.Send((t.comm.Rank()+1)%t.comm.Size(), t.asked, binary.LittleEndian.AppendUint32(nil, uint32(t.threads)))
		t.awaiting = true
	}
	return !t.done
}
