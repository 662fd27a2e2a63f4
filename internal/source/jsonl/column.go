package jsonl

import (
	"hitucc/encode"
	"hitucc/internal/core/codes"
)

// longGap is the fewest nulls in a row that are counted and not stored.
const longGap = 16

// column codes a field in memory that grows with its values, however many rows lack it.
type column struct {
	builder *encode.ColumnBuilder // has one null for each gap
	gaps    []gap
	rows    int
}

// gap says that a null of the builder stands for so many rows.
type gap struct{ at, rows uint32 }

// padNull appends nulls until there are so many rows.
func (c *column) padNull(rows int) {
	if missing := rows - c.rows; missing < longGap {
		c.builder.PadNull(c.builder.Len() + missing)
	} else {
		c.gaps = append(c.gaps, gap{uint32(c.builder.Len()), uint32(missing)})
		c.builder.AddNull()
	}
	c.rows = rows
}

// add gives a row a value. The rows since the last value are null.
func (c *column) add(row int, value []byte) {
	if row > c.rows {
		c.padNull(row)
	}
	c.builder.Add(value)
	c.rows++
}

// fillGaps returns a code for each row, given the builder's.
func (c *column) fillGaps(stored codes.Vector) codes.Vector {
	if len(c.gaps) == 0 {
		return stored
	}
	filled, gaps, row := codes.New(c.rows, stored.Distinct), c.gaps, 0
	for at := range stored.Len() {
		code, end := stored.At(at), row+1
		if len(gaps) > 0 && int(gaps[0].at) == at {
			end, gaps = row+int(gaps[0].rows), gaps[1:]
		}
		for ; code != 0 && row < end; row++ { // a new vector is all 0
			filled.Set(row, code)
		}
		row = end
	}
	return filled
}
