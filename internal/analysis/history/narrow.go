package history

// An old row can give a new difference set only with a new row that agrees with
// it in some column of every known set. So it needs, for every known set, a
// column in which its value occurs among the new rows. New rows tend to bring
// new dates and identifiers, and then few old rows pass that test. It costs a
// look-up for each column of the few sets that a sample shows to be the strictest.

import (
	"slices"

	"hitucc/internal/base/parallel"
	"hitucc/internal/core/codes"
	"hitucc/internal/core/diffset"
	"hitucc/internal/core/groups"
)

const (
	sampledRows  = 256 // old rows by which the sets are chosen
	sweepRows    = 1 << 13
	mostSieves   = 16
	mostPassRate = 0.9 // a set that lets more of the rows pass is not worth a sweep
)

// narrowed returns a problem with the same difference sets over fewer rows, and
// the row of p for each of those. If that would not pay, it returns p and nil.
func (p problem) narrowed(threads int) (problem, []uint32) {
	if p.known.Rows == 0 || p.known.Rows == p.table.Rows {
		return p, nil
	}
	s := newSieve(p)
	sets := s.strictest(p.known)
	if len(sets) == 0 {
		return p, nil
	}
	passed := make([][]uint32, (p.known.Rows+sweepRows-1)/sweepRows)
	parallel.For(threads, len(passed), func(_, i int) {
		passed[i] = s.sift(i*sweepRows, min((i+1)*sweepRows, p.known.Rows), sets)
	})
	rows := slices.Concat(passed...)
	for _, pair := range p.known.Sets.Pairs {
		rows = append(rows, pair[:]...)
	}
	slices.Sort(rows)
	if rows = slices.Compact(rows); len(rows) > p.known.Rows/2 {
		return p, nil
	}
	known := diffset.Known{Sets: p.known.Sets.Clone(), Rows: len(rows)}
	renumber(known.Sets, func(row uint32) uint32 {
		at, _ := slices.BinarySearch(rows, row)
		return uint32(at)
	})
	rows = append(rows, groups.Range(p.known.Rows, p.table.Rows)...)
	return problem{p.table.Take(rows, threads), p.nulls, known}, rows
}

// renumber changes the rows of the sets' pairs, in a way that keeps their order.
func renumber(sets *diffset.List, to func(row uint32) uint32) {
	for i, pair := range sets.Pairs {
		sets.Pairs[i] = diffset.Pair{to(pair[0]), to(pair[1])}
	}
}

// sieve knows, for each column, which codes occur among the new rows.
type sieve struct {
	columns []*codes.Vector
	inNew   [][]uint8 // 1 or 0
}

func newSieve(p problem) *sieve {
	s := new(sieve)
	for i := range p.table.Columns {
		column := &p.table.Columns[i].Codes
		inNew := make([]uint8, column.Distinct)
		for row := p.known.Rows; row < p.table.Rows; row++ {
			inNew[column.At(row)] = 1
		}
		s.columns, s.inNew = append(s.columns, column), append(s.inNew, inNew)
	}
	return s
}

// sift returns the rows of a range that share a value with the new rows in some column of each set.
func (s *sieve) sift(from, to int, sets [][]uint64) []uint32 {
	rows, values, shares := groups.Range(from, to), make([]uint32, to-from), make([]uint8, to-from)
	for _, set := range sets {
		clear(shares)
		for _, column := range diffset.AppendColumns(nil, set) {
			s.columns[column].Gather(values, rows)
			inNew := s.inNew[column]
			for i, code := range values[:len(rows)] {
				shares[i] |= inNew[code]
			}
		}
		kept := 0
		for i, row := range rows {
			rows[kept] = row
			kept += int(shares[i])
		}
		rows = rows[:kept]
	}
	return rows
}

// strictest chooses sets greedily, or none if most old rows would pass them all.
func (s *sieve) strictest(known diffset.Known) (chosen [][]uint64) {
	sampled := min(sampledRows, known.Rows)
	var passing [][]uint64 // for each sampled row, the columns in which it shares a value
	for i := range sampled {
		shared := make([]uint64, known.Sets.Words)
		for column := range s.columns {
			if s.inNew[column][s.columns[column].At(i*known.Rows/sampled)] == 1 {
				diffset.Add(shared, column)
			}
		}
		passing = append(passing, shared)
	}
	for len(chosen) < mostSieves {
		var best []uint64
		fewest := int(mostPassRate * float64(len(passing)))
		for i := range known.Sets.Len() {
			set, passed := known.Sets.Set(i), 0
			for j := 0; j < len(passing) && passed < fewest; j++ {
				if diffset.Meet(passing[j], set) {
					passed++
				}
			}
			if passed < fewest {
				best, fewest = set, passed
			}
		}
		if best == nil {
			break
		}
		chosen = append(chosen, best)
		passing = slices.DeleteFunc(passing, func(shared []uint64) bool { return !diffset.Meet(shared, best) })
	}
	if len(passing) > sampled/2 {
		return nil
	}
	return chosen
}
