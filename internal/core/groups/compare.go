package groups

import (
	"hitucc/internal/core/codes"
	"hitucc/internal/core/diffset"
)

// Comparer turns row pairs into difference sets. It copies the rows at hand
// side by side first, since a table is stored column by column.
type Comparer struct {
	columns []codes.Vector
	rows    []uint32
	cells   []uint32 // row after row
	column  []uint32
	set     []uint64
}

// NewComparer returns a comparer for one goroutine.
func NewComparer(columns []codes.Vector) *Comparer {
	return &Comparer{columns: columns, set: make([]uint64, diffset.WordsFor(len(columns)))}
}

// Load makes rows the rows at hand.
func (c *Comparer) Load(rows []uint32) {
	c.rows = rows
	c.cells = sized(c.cells, len(rows)*len(c.columns))
	c.column = sized(c.column, len(rows))
	for j := range c.columns {
		c.columns[j].Gather(c.column, rows)
		for i, code := range c.column {
			c.cells[i*len(c.columns)+j] = code
		}
	}
}

// Compare returns the difference set of the i-th and j-th rows at hand. The set
// is valid until the next call.
func (c *Comparer) Compare(i, j int) ([]uint64, diffset.Pair) {
	width := len(c.columns)
	a, b := c.cells[i*width:][:width], c.cells[j*width:][:width]
	for w := range c.set {
		var word uint64
		for k := min(width, 64*w+64) - 1; k >= 64*w; k-- {
			word = word<<1 | uint64(bit(a[k] != b[k]))
		}
		c.set[w] = word
	}
	return c.set, diffset.Pair{c.rows[i], c.rows[j]}
}
