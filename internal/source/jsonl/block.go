package jsonl

import "hitucc/encode"

// block codes a stretch of rows. The zero value is empty.
type block struct {
	columns []*column // by position; nil until the column has a value
	started int       // how many are not nil
	origins encode.Origins
	rows    int
	bytes   int // of the rows' text
}

// size bounds the memory of the block's table, up to a small factor. The text alone
// does not, as a field that a row lacks takes a code too.
func (b *block) size() int { return max(b.bytes, b.rows*b.started) }

// column finds or starts the column at a position.
func (b *block) column(position int) *column {
	for len(b.columns) <= position {
		b.columns = append(b.columns, nil)
	}
	if b.columns[position] == nil {
		b.columns[position] = &column{builder: encode.NewColumnBuilder(position)}
		b.started++
	}
	return b.columns[position]
}

// add gives the next row a value. Its other columns are null.
func (b *block) add(position int, value []byte) { b.column(position).add(b.rows, value) }

func (b *block) endRow(file, line int) {
	b.origins.Add(b.rows, file, line)
	b.rows++
}

// take returns the rows, without names or files, and empties the block. It shows keep
// each column's values, and leaves out the columns that keep does not want.
func (b *block) take(keep func(*encode.Column) bool) *encode.Table {
	t := &encode.Table{Rows: b.rows, Origins: b.origins}
	for position, c := range b.columns {
		if c == nil {
			continue
		}
		c.padNull(b.rows)
		if coded := c.builder.Column(); keep(&coded) {
			coded.Codes = c.fillGaps(coded.Codes)
			t.Columns = append(t.Columns, coded)
		}
		b.columns[position] = nil // so that its rows can be freed before the next column is made
	}
	*b = block{columns: b.columns}
	return t
}
