package phase1

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"hitucc/internal/codes"
	"hitucc/internal/diffset"
)

func rowRange(from, to int) []uint32 {
	rows := make([]uint32, to-from)
	for i := range rows {
		rows[i] = uint32(from + i)
	}
	return rows
}

// sortRows puts similar rows side by side, in place.
func sortRows(columns []codes.Vector, known *diffset.List, rows []uint32, g grain) []uint32 {
	s := sorter{enough: g.TileRows / 4, codes: make([]uint32, len(rows)), moved: make([]uint32, len(rows))}
	by := sortColumns(columns, known, rows)
	s.sort(rows, by)
	return rows
}

var sortColumns = func(columns []codes.Vector, known *diffset.List, rows []uint32) []*codes.Vector {
	var by []*codes.Vector
	for i := range columns {
		by = append(by, &columns[i])
	}
	slices.SortStableFunc(by, func(a, b *codes.Vector) int { return cmp.Compare(a.Distinct, b.Distinct) })
	return by
}

// sorter is a radix sort that goes from the first column to the last.
type sorter struct {
	enough       int // so few rows are left as they are
	codes, moved []uint32
	counts       []uint32 // by code; zero between calls of split
}

func (s *sorter) sort(rows []uint32, by []*codes.Vector) {
	if len(rows) <= s.enough || len(by) == 0 {
		return
	}
	from := uint32(0)
	for _, end := range s.split(rows, by[0]) {
		s.sort(rows[from:end], by[1:])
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
