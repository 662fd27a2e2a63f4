// Package check tests candidate keys against the table, and learns from those
// that fail what a key must hit. The table is one or more columns of two or
// more rows, and a candidate is a path: its columns in the order of the search.
package check

// prefixCache keeps the rows that agree in each prefix of the last path, as a T. A
// search changes the end of its path most often, where few rows are left, and a
// prefix under which no candidate turns up is never refined at all.
type prefixCache[T any] struct {
	// refine sets dst to src split by a column. A nil src stands for all rows.
	refine func(dst, src *T, column int)
	path   []int
	levels []*T // levels[i] is of path[:i+1]
}

// at returns the rows of a path, or nil for the empty one. They are valid until the
// next call. It reports false if a stop came first.
func (c *prefixCache[T]) at(path []int, stop func() bool) (rows *T, ok bool) {
	for i, column := range path {
		if i == len(c.levels) {
			c.levels = append(c.levels, new(T))
		}
		if i == len(c.path) || c.path[i] != column {
			if stop() {
				return nil, false
			}
			c.refine(c.levels[i], rows, column)
			c.path = append(c.path[:i], column)
		}
		rows = c.levels[i]
	}
	return rows, true
}
