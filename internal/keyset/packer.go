package keyset

import (
	"math/bits"

	"hitucc/internal/diffset"
)

// packer turns folded keys into the records of their first expansions.
//
// Passing through a set of positions sorts them. A search finds keys that
// differ little from the one before, so that set is updated, not rebuilt.
type packer struct {
	layout
	firsts    []int
	last      []uint64 // the folded key packed last
	positions []uint64 // its first expansion

	sizes   []int
	records []uint64 // one for each of sizes
}

func newPacker(s *Shape, firsts []int) *packer {
	p := &packer{
		layout: layoutFor(s.Columns), firsts: firsts,
		last: make([]uint64, s.words()), positions: make([]uint64, diffset.WordsFor(s.Columns)),
	}
	for _, position := range s.Required {
		diffset.Add(p.positions, position)
	}
	return p
}

// packAll replaces sizes and records by those of a chunk.
func (p *packer) packAll(chunk []uint64) {
	p.sizes, p.records = p.sizes[:0], p.records[:0]
	for ; len(chunk) > 0; chunk = chunk[len(p.last):] {
		p.moveTo(chunk)
		p.packPositions()
	}
}

func (p *packer) moveTo(folded []uint64) {
	firsts, positions := p.firsts, p.positions
	for i, last := range p.last {
		p.last[i] = folded[i]
		for changed := folded[i] ^ last; changed != 0; changed &= changed - 1 {
			position := firsts[i<<6+bits.TrailingZeros64(changed)]
			positions[position>>6] ^= 1 << (position & 63)
		}
	}
}

func (p *packer) packPositions() {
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
	p.sizes = append(p.sizes, size+p.perWord-free)
}
