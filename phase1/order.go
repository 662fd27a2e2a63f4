package phase1

import (
	"math/rand/v2"
	"slices"

	"hitucc/internal/core/codes"
	"hitucc/internal/core/diffset"
)

// sortRows puts similar rows side by side, in place. If some blocks are named,
// only they get their final rows, which is much less work. A stop leaves the rows in some order.
func sortRows(columns []codes.Vector, known *diffset.List, rows []uint32, g grain, stop func() bool, blocks ...int) []uint32 {
	s := sorter{stop: stop, grain: g, blocks: blocks, codes: make([]uint32, len(rows)), moved: make([]uint32, len(rows))}
	s.sort(rows, 0, sortKey(columns, known, float64(len(rows))/float64(g.blockRows()), stop))
	return rows
}

// sorter is a radix sort that goes from the first column to the last.
type sorter struct {
	stop         func() bool
	grain        grain
	blocks       []int // nil for all
	codes, moved []uint32
	counts       []uint32 // by code; zero between calls of split
}

// sort orders the rows that stand from an offset on. The order within a tile does not matter.
func (s *sorter) sort(rows []uint32, offset int, by []*codes.Vector) {
	last := offset + len(rows) - 1
	wanted := func(block int) bool { return offset/s.grain.blockRows() <= block && block <= last/s.grain.blockRows() }
	if len(by) == 0 || offset/s.grain.TileRows == last/s.grain.TileRows || s.blocks != nil && !slices.ContainsFunc(s.blocks, wanted) || s.stop() {
		return
	}
	from := uint32(0)
	for _, end := range s.split(rows, by[0]) {
		s.sort(rows[from:end], offset+int(from), by[1:])
		from = end
	}
}

// split orders rows by one column, and returns where the rows of each code end.
func (s *sorter) split(rows []uint32, by *codes.Vector) (ends []uint32) {
	if len(s.counts) < by.Distinct {
		s.counts = make([]uint32, by.Distinct)
	}
	values, counts := s.codes[:len(rows)], s.counts
	by.Gather(values, rows)
	var seen []uint32
	for _, code := range values {
		if counts[code] == 0 {
			seen = append(seen, code)
		}
		counts[code]++
	}
	slices.Sort(seen)
	start := uint32(0)
	for _, code := range seen {
		counts[code], start = start, start+counts[code]
	}
	for i, code := range values {
		s.moved[counts[code]] = rows[i]
		counts[code]++
	}
	copy(rows, s.moved)
	for i, code := range seen {
		seen[i], counts[code] = counts[code], 0
	}
	return seen
}

// deal hands sorted rows to the batches a block at a time, and returns them
// batch after batch. Tasks then cost about the same, as each batch has blocks
// from all over the table. The turn is shuffled each time round, or the tasks of
// neighbouring batches would get all the pairs of neighbouring blocks.
func deal(sorted []uint32, bounds []int, g grain) []uint32 {
	order := make([]uint32, len(sorted))
	random := rand.New(rand.NewPCG(1, 1))
	for filled := 0; len(sorted) > 0; filled += g.blockRows() {
		for _, b := range random.Perm(len(bounds) - 1) {
			from := min(bounds[b]+filled, bounds[b+1])
			sorted = sorted[copy(order[from:min(from+g.blockRows(), bounds[b+1])], sorted):]
		}
	}
	return order
}
