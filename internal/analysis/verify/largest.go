package verify

import (
	"cmp"
	"maps"
	"slices"
)

// ranking finds the first n of many items in a list of at most 2n + 1. Once that is
// longer than n, its item n comes after all items before it, and bars later ones.
type ranking[T any] struct {
	n     int
	order func(a, b T) int
}

func (r ranking[T]) admits(list []T, item T) bool {
	return len(list) <= r.n || r.order(item, list[r.n]) < 0
}

func (r ranking[T]) add(list []T, item T) []T {
	if list = append(list, item); len(list)-1 == r.n || len(list)/2 > r.n {
		slices.SortFunc(list, r.order)
		return list[:r.n+1]
	}
	return list
}

func (r ranking[T]) merge(list, other []T) []T {
	for _, item := range other {
		if r.admits(list, item) {
			list = r.add(list, item)
		}
	}
	return list
}

// best ends the search, and returns the first n in order.
func (r ranking[T]) best(list []T) []T {
	slices.SortFunc(list, r.order)
	return firstOf(list, r.n)
}

func firstOf[T any](list []T, n int) []T { return list[:min(n, len(list))] }

// largerFirst orders sets of ascending rows by size, and then by their first row.
func largerFirst(a, b []uint32) int {
	return cmp.Or(cmp.Compare(len(b), len(a)), cmp.Compare(a[0], b[0]))
}

// Largest returns the first n of Groups by size and then by their first row, without sorting all.
func (f *Finding) Largest(n int) [][]uint32 {
	largest := ranking[[]uint32]{n, largerFirst}
	var list [][]uint32
	for i := range f.Groups.Len() {
		if rows := f.Groups.Group(i); largest.admits(list, rows) {
			list = largest.add(list, rows)
		}
	}
	return largest.best(list)
}

// variants splits a dependency's group by the values of the dependents, the largest first.
func (f *Finding) variants(rows []uint32) [][]uint32 {
	byCode := map[uint32][]uint32{}
	for _, row := range rows {
		code := f.dependent.At(int(row))
		byCode[code] = append(byCode[code], row)
	}
	return slices.SortedFunc(maps.Values(byCode), largerFirst)
}
