package collective

import (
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
	for i, word := range Words(m.Data) {
		s.values[i] += int64(word)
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

func (s *Sum) packet() Packet { return Packet{Tag: s.tag, Data: AppendWords(nil, s.values...)} }

// Total is the blocking form of StartSum.
func (c *Comm) Total(values []int64) []int64 {
	s := c.StartSum(values)
	c.await(func() bool { return s.done })
	c.flush()
	return s.values
}

// Anywhere reports whether a condition holds on any rank.
func (c *Comm) Anywhere(condition bool) bool { return c.Total([]int64{Vote(condition)})[0] > 0 }

// Vote is a rank's part in a sum that counts the ranks on which a condition holds.
func Vote(condition bool) int64 {
	if condition {
		return 1
	}
	return 0
}
