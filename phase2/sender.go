package phase2

import "hitucc/collective"

// keySender sends a rank's keys to rank 0. A rank has one message under way at
// most, and its workers block once the queue is full, so that a slow rank 0
// slows the search instead of being flooded.
type keySender struct {
	comm    *collective.Comm
	tag     collective.Tag
	collect func(chunk []uint64)
	queue   chan []byte
	sent    *collective.Request
}

// queuedChunks bounds the queue at a few megabytes: what workers find between two slow polls.
const queuedChunks = 64

// newKeySender redirects the pool's keys to the queue. It must be called before the workers start.
func newKeySender(c *collective.Comm, p *pool) *keySender {
	s := &keySender{comm: c, tag: c.NewTag(), collect: p.round.Collect, queue: make(chan []byte, queuedChunks)}
	if s.collect != nil && c.Rank() != 0 {
		p.deliver = func(chunk []uint64) {
			if s.queue <- collective.AppendWords(make([]byte, 0, 8*len(chunk)), chunk...); len(s.queue) >= queuedChunks/4 {
				p.signal()
			}
		}
	}
	return s
}

// move sends the queued keys, or on rank 0 receives keys, without waiting. It
// reports whether there were any.
func (s *keySender) move() (moved bool) {
	if s.collect == nil {
		return false
	}
	if s.comm.Rank() == 0 {
		for range s.comm.Size() {
			message, ok := s.comm.TryRecv(collective.AnyRank, s.tag)
			if !ok {
				break
			}
			s.collect(collective.Words(message.Data))
			moved = true
		}
		return moved
	}
	if len(s.queue) == 0 || s.sent != nil && !s.sent.Done() {
		return false
	}
	var data []byte
	for range len(s.queue) {
		data = append(data, <-s.queue...)
	}
	s.sent = s.comm.Send(0, s.tag, data)
	return true
}

// empty reports that rank 0 has taken all keys that were queued here.
func (s *keySender) empty() bool { return len(s.queue) == 0 && (s.sent == nil || s.sent.Done()) }
