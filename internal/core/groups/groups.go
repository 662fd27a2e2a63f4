// Package groups finds the rows that agree in a combination of columns, by
// refining groups of equal rows one column at a time.
package groups

import (
	"cmp"
	"slices"

	"hitucc/internal/core/codes"
	"hitucc/internal/core/diffset"
)

// Groups are the sets of two or more rows that agree in some columns. A row
// that agrees with no other is left out, so a key has no groups.
type Groups struct {
	Rows []uint32 // group after group, each ascending
	Ends []uint32 // where each group ends in Rows
}

// BytesARow is about the most memory that Of takes for each row.
const BytesARow = 16

// All returns the groups of no column: one, with every row.
func All(rows int) *Groups {
	if rows < 2 {
		return &Groups{}
	}
	return &Groups{Rows: Range(0, rows), Ends: []uint32{uint32(rows)}}
}

// Range lists the rows from one up to another, which is left out.
func Range(from, to int) []uint32 {
	rows := make([]uint32, to-from)
	for i := range rows {
		rows[i] = uint32(from + i)
	}
	return rows
}

// Of returns the groups of a combination of columns.
func Of(rows int, columns ...*codes.Vector) *Groups {
	// The column with the most values tends to leave the fewest rows for the others.
	columns = slices.SortedStableFunc(slices.Values(columns), func(a, b *codes.Vector) int {
		return cmp.Compare(b.Distinct, a.Distinct)
	})
	if len(columns) == 0 {
		return All(rows)
	}
	var refiner Refiner
	groups, spare := new(Groups), new(Groups)
	refiner.Split(groups, columns[0])
	for _, column := range columns[1:] {
		if groups.Len() == 0 {
			break
		}
		refiner.Refine(spare, groups, column)
		groups, spare = spare, groups
	}
	return groups
}

// Len returns the number of groups.
func (g *Groups) Len() int { return len(g.Ends) }

// Group returns the rows of group i.
func (g *Groups) Group(i int) []uint32 {
	if i == 0 {
		return g.Rows[:g.Ends[0]]
	}
	return g.Rows[g.Ends[i-1]:g.Ends[i]]
}

// Excess returns how many rows must go to leave no group: rows − distinct.
func (g *Groups) Excess() int { return len(g.Rows) - len(g.Ends) }

// Pairs returns the number of row pairs that agree.
func (g *Groups) Pairs() int64 {
	var pairs int64
	start := uint32(0)
	for _, end := range g.Ends {
		size := int64(end - start)
		pairs += size * (size - 1) / 2
		start = end
	}
	return pairs
}

// FirstPair returns the first row that repeats another, after that other.
func (g *Groups) FirstPair() diffset.Pair {
	first := diffset.Pair(g.Group(0))
	for i := range g.Len() {
		if group := g.Group(i); group[1] < first[1] {
			first = diffset.Pair(group)
		}
	}
	return first
}

// Codes returns one column in which rows agree just where they share a group.
func (g *Groups) Codes(rows int) *codes.Vector { return new(codes.From(g.Firsts(rows), rows)) }

// Firsts returns for each row the first row that agrees with it.
func (g *Groups) Firsts(rows int) []uint32 {
	first := Range(0, rows)
	for i := range g.Len() {
		group := g.Group(i)
		for _, row := range group {
			first[row] = group[0]
		}
	}
	return first
}
