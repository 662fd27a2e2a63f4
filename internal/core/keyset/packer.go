package keyset

import (
	"math/bits"

	"hitucc/internal/core/diffset"
)

// packer turns folded keys into the records of their first expansions.
//
// It keeps the key's positions as a bit set, which yields them in ascending
// order without a sort. A search finds keys that differ little from the one
// before, so that set is updated, not rebuilt.
type packer struct {
	layout
	firsts    []int
	twinned   []uint64
	last      []uint64 // the folded key packed last
	positions []uint64 // its first expansion

	entries []entry
	records []uint64 // one for each of entries
}

// An entry describes a record.
type entry struct {
	size, stride int32
	twinned      bool
}

func newPacker(s *Shape, firsts []int) *packer {
	p := &packer{
		layout: layoutFor(s.Columns), firsts: firsts, twinned: s.twinned(),
		last: make([]uint64, s.words()), positions: make([]uint64, diffset.WordsFor(s.Columns)),
	}
	for _, position := range s.Required {
		diffset.Add(p.positions, position)
	}
	return p
}

// packAll replaces entries and records by those of a chunk.
func (p *packer) packAll(chunk []uint64) {
	p.entries, p.records = p.entries[:0], p.records[:0]
	for ; len(chunk) > 0; chunk = chunk[len(p.last):] {
		start, twinned := len(p.records), p.moveTo(chunk)
		size := p.packPositions()
		p.entries = append(p.entries, entry{int32(size), int32(len(p.records) - start), twinned})
	}
}

// moveTo makes a folded key the last, and reports whether it has twins.
func (p *packer) moveTo(folded []uint64) bool {
	firsts, positions := p.firsts, p.positions
	var twinned uint64
	for i, last := range p.last {
		p.last[i] = folded[i]
		twinned |= folded[i] & p.twinned[i]
		for changed := folded[i] ^ last; changed != 0; changed &= changed - 1 {
			position := firsts[i<<6+bits.TrailingZeros64(changed)]
			positions[position>>6] ^= 1 << (position & 63)
		}
	}
	return twinned != 0
}

// packPositions appends the last key's record, and returns its size.
func (p *packer) packPositions() int {
	var word uint64
	size, free, radix := 0, p.perWord, p.radix()
	for i, set := range p.positions {
		for base := uint64(i << 6); set != 0; set &= set - 1 {
			if free == 0 {
				p.records = append(p.records, p.align(word, p.perWord))
				word, free, size = 0, p.perWord, size+p.perWord
			}
			word = word*radix + base + uint64(bits.TrailingZeros64(set))
			free--
		}
	}
	p.records = append(p.records, p.align(word, p.perWord-free))
	return size + p.perWord - free
}
