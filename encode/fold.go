package encode

import (
	"bytes"
	"cmp"
	"hash/maphash"
	"slices"

	"hitucc/internal/base/parallel"
	"hitucc/internal/core/codes"
	"hitucc/internal/core/groups"
)

// Folded is the table that the phases work on: what is left after a Choice,
// without constant columns, and with each family of twins as one column.
type Folded struct {
	Rows int // after Choice.DistinctRows
	// Columns have the most distinct values first, and Twins has the positions
	// that each stands for. With required columns, two rows agree in one of
	// Columns only if they also agree in all of Required, so the minimal keys of
	// Columns are just what must be added to Required.
	Columns []codes.Vector
	Twins   [][]int

	Required  []int
	Constant  []int // in use, but never telling apart rows that agree in Required
	Forbidden []int // left out by NullsForbid

	// Base is the groups of rows that agree in Required, or nil without such columns.
	Base *groups.Groups
	// Kept maps the rows to the table's. It is nil if they are the same.
	Kept []uint32
}

// Fold applies a choice to the table.
func (t *Table) Fold(c Choice, threads int) *Folded {
	f := &Folded{Required: slices.Compact(slices.Sorted(slices.Values(c.Require)))}
	if c.DistinctRows {
		if kept := t.DistinctRows(); len(kept) < t.Rows {
			f.Kept, t = kept, t.Take(kept, threads)
		}
	}
	f.Rows = t.Rows

	var free []*Column
	var required []*codes.Vector
	for i := range t.Columns {
		column := &t.Columns[i]
		switch {
		case c.Use != nil && !slices.Contains(c.Use, column.Position):
		case slices.Contains(f.Required, column.Position):
			required = append(required, new(column.Under(c.Nulls)))
		case c.Nulls == NullsForbid && column.Null != NoNull:
			f.Forbidden = append(f.Forbidden, column.Position)
		default:
			free = append(free, column)
		}
	}

	unsplit := min(1, t.Rows) // the values of a column that tells nothing
	if len(required) > 0 {
		f.Base = groups.Of(t.Rows, required...)
		unsplit = t.Rows - f.Base.Excess()
	}
	vectors := make([]codes.Vector, len(free))
	parallel.For(threads, len(free), func(_, i int) {
		if vectors[i] = free[i].Under(c.Nulls); f.Base != nil {
			vectors[i] = within(f.Base, &vectors[i])
		}
	})
	f.foldTwins(free, vectors, unsplit)
	return f
}

// Duplicates returns the groups of rows that agree in all columns in use.
func (f *Folded) Duplicates() *groups.Groups {
	if len(f.Columns) == 0 && f.Base != nil {
		return f.Base
	}
	columns := make([]*codes.Vector, len(f.Columns))
	for i := range columns {
		columns[i] = &f.Columns[i]
	}
	return groups.Of(f.Rows, columns...)
}

// foldTwins relies on codes in order of first appearance, which makes twins equal.
func (f *Folded) foldTwins(free []*Column, vectors []codes.Vector, unsplit int) {
	order := make([]int, len(free))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(vectors[b].Distinct, vectors[a].Distinct) })
	type likeness struct {
		distinct int
		head     uint64
		whole    uint64 // only if an earlier column starts alike, as sparse ones do
	}
	alike, seed := map[likeness][]int{}, maphash.MakeSeed()
	for _, i := range order {
		if vectors[i].Distinct == unsplit {
			f.Constant = append(f.Constant, free[i].Position)
			continue
		}
		memory := vectors[i].Bytes()
		like := likeness{distinct: vectors[i].Distinct, head: maphash.Bytes(seed, memory[:min(len(memory), 4096)])}
		isTwin := func(j int) bool { return bytes.Equal(memory, f.Columns[j].Bytes()) }
		at := slices.IndexFunc(alike[like], isTwin)
		if at < 0 && len(alike[like]) > 0 {
			like.whole = maphash.Bytes(seed, memory)
			at = slices.IndexFunc(alike[like], isTwin)
		}
		if at >= 0 {
			f.Twins[alike[like][at]] = append(f.Twins[alike[like][at]], free[i].Position)
			continue
		}
		alike[like] = append(alike[like], len(f.Columns))
		f.Columns = append(f.Columns, vectors[i])
		f.Twins = append(f.Twins, []int{free[i].Position})
	}
}

// within codes the column together with the columns that made base.
func within(base *groups.Groups, column *codes.Vector) codes.Vector {
	var refined groups.Groups
	new(groups.Refiner).Refine(&refined, base, column)
	first := refined.Firsts(column.Len())
	distinct := uint32(0)
	for row, leader := range first {
		if leader == uint32(row) {
			first[row] = distinct
			distinct++
		} else {
			first[row] = first[leader]
		}
	}
	return codes.From(first, int(distinct))
}

// DistinctRows returns, ascending, the first of each set of rows that agree in
// every coded column, nulls equal.
func (t *Table) DistinctRows() []uint32 {
	columns := make([]*codes.Vector, len(t.Columns))
	for i := range columns {
		columns[i] = &t.Columns[i].Codes
	}
	first := groups.Of(t.Rows, columns...).Firsts(t.Rows)
	kept := first[:0]
	for row, leader := range first {
		if leader == uint32(row) {
			kept = append(kept, leader)
		}
	}
	return kept
}

// Under returns codes that are equal where rows agree under the null rule, in
// order of first appearance.
func (c *Column) Under(rule NullRule) codes.Vector {
	if rule != NullsDistinct || c.Null == NoNull {
		return c.Codes
	}
	fresh := make([]uint32, c.Codes.Len())
	next := make([]uint32, c.Codes.Distinct) // the new code plus one
	distinct := uint32(0)
	for row := range fresh {
		code := c.Codes.At(row)
		if next[code] == 0 || int(code) == c.Null {
			distinct++
			next[code] = distinct
		}
		fresh[row] = next[code] - 1
	}
	return codes.From(fresh, int(distinct))
}
