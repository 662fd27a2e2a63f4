package keyset

import (
	"math/bits"

	"hitucc/internal/diffset"
)

// packer turns folded keys into the records of their first expansions.
type packer struct {
	layout
	firsts    []int
	words     int      // of a folded key
	required  []uint64 // as a set of positions
	positions []uint64 // scratch; passing through a set sorts them
	key       []int

	sizes   []extent
	records []uint64
}

func newPacker(s *Shape, firsts []int) *packer {
	p := &packer{layout: layoutFor(s.Columns), firsts: firsts, words: s.words()}
	p.required = make([]uint64, diffset.WordsFor(s.Columns))
	p.positions = make([]uint64, len(p.required))
	for _, position := range s.Required {
		diffset.Add(p.required, position)
	}
	return p
}

// packAll replaces sizes and records by those of a chunk.
func (p *packer) packAll(chunk []uint64) {
	p.sizes, p.records = p.sizes[:0], p.records[:0]
	for ; len(chunk) > 0; chunk = chunk[p.words:] {
		copy(p.positions, p.required)
		for i, word := range chunk[:p.words] {
			for ; word != 0; word &= word - 1 {
				diffset.Add(p.positions, p.firsts[i<<6+bits.TrailingZeros64(word)])
			}
		}
		p.key = diffset.AppendColumns(p.key[:0], p.positions)
		start := len(p.records)
		p.records = p.pack(p.records, p.key)
		p.sizes = append(p.sizes, extent{len(p.key), len(p.records) - start})
	}
}
