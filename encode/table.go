// Package encode turns records into a dictionary-coded table, and holds that
// table's packed and folded forms. It is not an API: it may change in any release.
package encode

import (
	"sort"

	"hitucc/internal/core/codes"
)

// The limits of a table.
const (
	MaxColumns = 16384
	MaxRows    = 1<<31 - 1
)

// NoNull is Column.Null of a column that holds no null.
const NoNull = -1

// Table is a dictionary-coded table. Its vectors are never changed in place,
// so tables derived from it may share them.
type Table struct {
	// Names has a distinct name for every column of the input, coded or not.
	Names []string
	// Columns are the coded columns, by ascending position.
	Columns []Column
	Rows    int
	Origins Origins
}

// Column is one coded column. Every code below Codes.Distinct occurs, and codes
// are numbered in order of first appearance, so two columns group the rows
// alike exactly when their vectors are equal.
type Column struct {
	Position int // in the input, and so in Table.Names
	Codes    codes.Vector
	Values   Values // the bytes of each code, which tell it from all others but null
	Null     int    // the one code that stands for null, or NoNull
	Spelling Spelling
}

// Column returns the coded column at a position of the input, or nil.
func (t *Table) Column(position int) *Column {
	i := sort.Search(len(t.Columns), func(i int) bool { return t.Columns[i].Position >= position })
	if i == len(t.Columns) || t.Columns[i].Position != position {
		return nil
	}
	return &t.Columns[i]
}

// Value returns the Text in a row. The caller must not change it.
func (c *Column) Value(row int) []byte { return c.Text(int(c.Codes.At(row))) }

// IsNull reports whether a row holds null.
func (c *Column) IsNull(row int) bool { return int(c.Codes.At(row)) == c.Null }
