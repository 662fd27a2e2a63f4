// Package check tests candidate keys against the table, and learns from those
// that fail what a key must hit. The table is one or more columns of two or
// more rows, and a candidate is a path: its columns in the order of the search.
package check

// trail keeps the rows that agree in each prefix of the last path, as a T. A
// search changes the end of its path most often, where few rows are left, and a
// prefix under which no candidate turns up is never refined at all.
type trail[T any] struct {
	// refine sets dst to src split by a column. A nil src stands for all rows.
	refine func(dst, src *T, column int)
	path   []int
	levels []*T // levels[i] is of path[:i+1]
}

// at returns the rows of a path, or nil for the empty one. They are valid until the next call.
func (t *trail[T]) at(path []int) (rows *T) {
	for i, column := range path {
		if i == len(t.levels) {
			t.levels = append(t.levels, new(T))
		}
		if i == len(t.path) || t.path[i] != column {
			t.refine(t.levels[i], rows, column)
			t.path = append(t.path[:i], column)
		}
		rows = t.levels[i]
	}
	return rows
}
