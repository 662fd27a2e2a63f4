package keyset

import "slices"

// chains links each position to its later twins.
type chains struct {
	next    []int // the next twin, or 0 for none
	options []int // the position itself and its later twins
}

func chainsOf(columns int, twins [][]int) *chains {
	c := &chains{next: make([]int, columns), options: slices.Repeat([]int{1}, columns)}
	for _, positions := range twins {
		positions = slices.Sorted(slices.Values(positions))
		for i, position := range positions[:len(positions)-1] {
			c.next[position], c.options[position] = positions[i+1], len(positions)-i
		}
	}
	return c
}

// weigh returns how many keys a record stands for, or any number above most if it is more.
func (c *chains) weigh(key []int, most int) int {
	weight := 1
	for _, position := range key {
		weight = min(weight*c.options[position], most+1)
	}
	return weight
}

// A mover replaces a position by a higher one in records of one size, and
// keeps them ascending without unpacking them. Each position from the old one
// up to the new gives way to its successor or to the new one, whichever is
// lower. That is done in all lanes of a word at once, with the carry-free
// comparison of Warren's Hacker's Delight, chapter 2.
type mover struct {
	layout
	lows, highs uint64   // the lowest and the highest bit of each lane
	used        []uint64 // the lanes of each word that hold a position
	last        uint64   // the last word's last such lane
}

func (l layout) moverFor(size int) *mover {
	m := &mover{layout: l, lows: l.pack(nil, slices.Repeat([]int{1}, l.perWord))[0]}
	m.highs = m.lows << (l.width - 1)
	full := int(l.radix() - 1)
	m.used = l.pack(nil, slices.Repeat([]int{full}, size))
	m.last = l.align(uint64(full), (size-1)%l.perWord+1)
	return m
}

// below sets the highest bit of each lane in which a is less than b.
func (m *mover) below(a, b uint64) uint64 {
	return (b&^a | ^(a^b)&^((a|m.highs)-(b&^m.highs))) & m.highs
}

// fill spreads the highest bit of each lane over it.
func (m *mover) fill(highs uint64) uint64 { return highs | (highs - highs>>((m.width-1)&63)) }

// move sets dst to the records with one position replaced. They may be the same slice.
func (m *mover) move(dst, records []uint64, old, twin int) {
	olds, twins := uint64(old)*m.lows, uint64(twin)*m.lows
	within := 0
	for i, word := range records {
		used := m.used[within]
		var successors uint64
		if within++; within < len(m.used) {
			successors = m.slide(word, records[i+1])
		} else {
			successors, within = word*m.radix()|m.last, 0
		}
		lower := twins ^ (twins^successors)&m.fill(m.below(successors, twins))
		dst[i] = word ^ (word^lower)&used&m.fill(m.below(word, twins)&^m.below(word, olds))
	}
}
