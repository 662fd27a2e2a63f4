package phase2

import "hitucc/collective"

// courier carries a rank's keys to rank 0. A rank has one message under way at
// most, and its workers block once the queue is full, so that a slow rank 0
// slows the search instead of being flooded.
type courier struct {
	comm    *collective.Comm
	tag     collective.Tag
	collect func(chunk []uint64)
	queue   chan []byte
	sent    *collective.Request
}

// queuedChunks bounds the queue at a few megabytes: what workers find between two slow polls.
const queuedChunks = 64

// newCourier takes over the pool's keys. It must come before the workers start.
func newCourier(c *collective.Comm, p *pool) *courier {
	k := &courier{comm: c, tag: c.NewTag(), collect: p.round.Collect, queue: make(chan []byte, queuedChunks)}
	if k.collect != nil && c.Rank() != 0 {
		p.deliver = func(chunk []uint64) {
			if k.queue <- appendWords(make([]byte, 0, 8*len(chunk)), chunk); len(k.queue) >= queuedChunks/4 {
				p.signal()
			}
		}
	}
	return k
}

// move passes on what it can without waiting, and reports whether there was any.
func (k *courier) move() (moved bool) {
	if k.collect == nil {
		return false
	}
	if k.comm.Rank() == 0 {
		for range k.comm.Size() {
			message, ok := k.comm.TryRecv(collective.AnyRank, k.tag)
			if !ok {
				break
			}
			k.collect(wordsOf(message.Data))
			moved = true
		}
		return moved
	}
	if len(k.queue) == 0 || k.sent != nil && !k.sent.Done() {
		return false
	}
	var data []byte
	for range len(k.queue) {
		data = append(data, <-k.queue...)
	}
	k.sent = k.comm.Send(0, k.tag, data)
	return true
}

// empty reports that rank 0 has taken all keys that were queued here.
func (k *courier) empty() bool { return len(k.queue) == 0 && (k.sent == nil || k.sent.Done()) }
