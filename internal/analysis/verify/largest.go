package verify

import (
	"cmp"
	"maps"
	"slices"
)

// largerFirst orders sets of ascending rows by size, and then by their first row.
func largerFirst(a, b []uint32) int {
	return cmp.Or(cmp.Compare(len(b), len(a)), cmp.Compare(a[0], b[0]))
}

// Largest returns the first n of Groups by size and then by their first row, without sorting all.
func (f *Finding) Largest(n int) [][]uint32 {
	var best [][]uint32
	var bar []uint32 // the best group that has been dropped
	for i := range f.Groups.Len() {
		if rows := f.Groups.Group(i); bar == nil || largerFirst(rows, bar) < 0 {
			best = append(best, rows)
		}
		if len(best)/2 > n {
			slices.SortFunc(best, largerFirst)
			best, bar = best[:n], best[n]
		}
	}
	slices.SortFunc(best, largerFirst)
	return best[:min(n, len(best))]
}

// Variants splits a dependency's group by the values of the dependents, the largest first.
func (f *Finding) Variants(rows []uint32) [][]uint32 {
	byCode := map[uint32][]uint32{}
	for _, row := range rows {
		code := f.dependent.At(int(row))
		byCode[code] = append(byCode[code], row)
	}
	return slices.SortedFunc(maps.Values(byCode), largerFirst)
}
