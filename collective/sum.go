package collective

import (
	"encoding/binary"
	"slices"
)

// sumFanOut is wide because each level costs a sleep, and each child only a few
// microseconds: 1,024 ranks stand two levels below the root.
const sumFanOut = 32

// Sum is an all-reduce under way. It advances whenever its rank polls.
type Sum struct {
	comm    *Comm
	tag     Tag
	values  []int64
	missing int // children whose values are still to come
	done    bool
}

// StartSum starts to add up the values of all ranks, element by element, and
// returns at once. It is collective, and all ranks pass as many values. No rank
// gets the totals before all ranks have started.
func (c *Comm) StartSum(values []int64) *Sum {
	s := &Sum{comm: c, tag: c.newOwnTag(), values: slices.Clone(values)}
	first, end := s.children()
	s.missing = end - first
	c.handle(s.tag, s.receive)
	if first == end {
		s.passUp()
	}
	return s
}

// Poll returns the totals, which are the same on all ranks, once they are known.
func (s *Sum) Poll() ([]int64, bool) {
	if !s.done {
		s.comm.pollIfDue()
	}
	if !s.done {
		return nil, false
	}
	return s.values, true
}

func (s *Sum) children() (first, end int) {
	first = s.comm.Rank()*sumFanOut + 1
	return min(first, s.comm.Size()), min(first+sumFanOut, s.comm.Size())
}

func (s *Sum) receive(m Message) {
	fromParent := m.From < s.comm.Rank()
	if fromParent {
		clear(s.values)
	}
	for i := range s.values {
		s.values[i] += int64(binary.LittleEndian.Uint64(m.Data[8*i:]))
	}
	if fromParent {
		s.passDown()
	} else if s.missing--; s.missing == 0 {
		s.passUp()
	}
}

func (s *Sum) passUp() {
	if s.comm.Rank() == 0 {
		s.passDown()
		return
	}
	s.comm.sendPacket((s.comm.Rank()-1)/sumFanOut, s.packet())
}

func (s *Sum) passDown() {
	p := s.packet()
	for child, end := s.children(); child < end; child++ {
		s.comm.sendPacket(child, p)
	}
	s.done = true
	delete(s.comm.handlers, s.tag)
}

func (s *Sum) packet() Packet { return Packet{Tag: s.tag, Data: appendWords(nil, s.values...)} }

// total is the blocking form of StartSum.
func (c *Comm) total(values []int64) []int64 {
	s := c.StartSum(values)
	c.await(func() bool { return s.done })
	c.flush()
	return s.values
}

// anywhere reports whether a condition holds on any rank.
func (c *Comm) anywhere(condition bool) bool {
	count := []int64{0}
	if condition {
		count[0] = 1
	}
	return c.total(count)[0] > 0
}

func appendWords[T int64 | uint64](data []byte, words ...T) []byte {
	for _, w := range words {
		data = binary.LittleEndian.AppendUint64(data, uint64(w))
	}
	return data
}
