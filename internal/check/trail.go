// Package check tests candidate keys against the table, and learns from those
// that fail what a key must hit.
package check

import (
	"hitucc/internal/codes"
	"hitucc/internal/groups"
)

// Table is what all checkers of a rank share.
type Table struct {
	columns []codes.Vector
	all     *groups.Groups
}

// NewTable takes one or more columns of two or more rows.
func NewTable(columns []codes.Vector) *Table {
	return &Table{columns: columns, all: groups.All(columns[0].Len())}
}

// trail keeps the row groups of each prefix of the last path. A search changes
// the end of its path most often, where the groups are smallest, and a prefix
// under which no candidate turns up is never refined at all.
type trail struct {
	*Table
	refiner groups.Refiner
	path    []int
	levels  []*groups.Groups // levels[i] is of path[:i+1]
	steps   int64            // rows visited, as the measure of work
}

// groupsOf returns the groups of a path. They are valid until another is asked for.
func (t *trail) groupsOf(path []int) *groups.Groups {
	current := t.all
	for i, column := range path {
		if i == len(t.levels) {
			t.levels = append(t.levels, new(groups.Groups))
		}
		if i == len(t.path) || t.path[i] != column {
			t.refiner.Refine(t.levels[i], current, &t.columns[column])
			t.path = append(t.path[:i], column)
			t.steps += int64(len(current.Rows))
		}
		current = t.levels[i]
	}
	return current
}

// excess returns rows − distinct of a path, or some number above bound.
func (t *trail) excess(path []int, bound int) int {
	if len(path) == 0 {
		return t.all.Excess()
	}
	parent := t.groupsOf(path[:len(path)-1])
	t.steps += int64(len(parent.Rows)) / 3
	return t.refiner.Excess(parent, &t.columns[path[len(path)-1]], bound)
}
