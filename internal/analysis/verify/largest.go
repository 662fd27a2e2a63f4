package verify

import (
	"cmp"
	"slices"

	"hitucc/internal/core/groups"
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

// Largest returns the first n of Groups by size and then by their first row.
func (f *Finding) Largest(n int) [][]uint32 { return largest(f.Groups, n) }

func largest(g *groups.Groups, n int) [][]uint32 {
	r := ranking[[]uint32]{n, largerFirst}
	var list [][]uint32
	for i := range g.Len() {
		if rows := g.Group(i); r.admits(list, rows) {
			list = r.add(list, rows)
		}
	}
	return r.best(list)
}

// variants splits a dependency's group by the values of the dependents. It counts
// the parts, and returns the n largest.
func (f *Finding) variants(refiner *groups.Refiner, rows []uint32, n int) (count int, list [][]uint32) {
	var several groups.Groups
	refiner.Refine(&several, &groups.Groups{Rows: rows, Ends: []uint32{uint32(len(rows))}}, f.dependent)
	list = largest(&several, n)
	// If the list has room, it has all larger parts, and any other code is that of a single row.
	isListed := map[uint32]bool{}
	for _, variant := range list {
		isListed[f.dependent.At(int(variant[0]))] = true
	}
	for i := 0; i < len(rows) && len(list) < n; i++ {
		if !isListed[f.dependent.At(int(rows[i]))] {
			list = append(list, rows[i:i+1])
		}
	}
	return len(rows) - several.Excess(), list
}
