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

// A replacer replaces a position by a higher one in records of one size, and
// keeps them ascending without unpacking them. Each position from the old one
// up to the new gives way to its successor or to the new one, whichever is
// lower. That is done in all lanes of a word at once, with the carry-free
// comparison of Warren's Hacker's Delight, chapter 2.
type replacer struct {
	layout
	lows, highs uint64   // the lowest and the highest bit of each lane
	used        []uint64 // the lanes of each word that hold a position
	last        uint64   // the last word's last such lane
}

func (l layout) replacerFor(size int) *replacer {
	r := &replacer{layout: l, lows: l.pack(nil, slices.Repeat([]int{1}, l.perWord))[0]}
	r.highs = r.lows << (l.width - 1)
	full := int(l.radix() - 1)
	r.used = l.pack(nil, slices.Repeat([]int{full}, size))
	r.last = l.align(uint64(full), (size-1)%l.perWord+1)
	return r
}

// below sets the highest bit of each lane in which a is less than b.
func (r *replacer) below(a, b uint64) uint64 {
	return (b&^a | ^(a^b)&^((a|r.highs)-(b&^r.highs))) & r.highs
}

// fill spreads the highest bit of each lane over it.
func (r *replacer) fill(highs uint64) uint64 { return highs | (highs - highs>>((r.width-1)&63)) }

// replace sets dst to the records with one position replaced. They may be the same slice.
func (r *replacer) replace(dst, records []uint64, old, twin int) {
	olds, twins := uint64(old)*r.lows, uint64(twin)*r.lows
	within := 0
	for i, word := range records {
		used := r.used[within]
		var successors uint64
		if within++; within < len(r.used) {
			successors = r.slide(word, records[i+1])
		} else {
			successors, within = word*r.radix()|r.last, 0
		}
		lower := twins ^ (twins^successors)&r.fill(r.below(successors, twins))
		dst[i] = word ^ (word^lower)&used&r.fill(r.below(word, twins)&^r.below(word, olds))
	}
}
