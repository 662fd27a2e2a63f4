package jsonl

import "hitucc/encode"

// block codes a stretch of rows. The zero value is empty.
type block struct {
	builders []*encode.ColumnBuilder // by position; nil until the column has a value
	columns  int                     // how many builders there are
	origins  encode.Origins
	rows     int
	bytes    int // of the rows' text
}

// size bounds the block's memory, up to a small factor. The text alone does not,
// as a field that a row lacks takes a code too.
func (b *block) size() int { return max(b.bytes, b.rows*b.columns) }

// builder finds or starts the column at a position.
func (b *block) builder(position int) *encode.ColumnBuilder {
	for len(b.builders) <= position {
		b.builders = append(b.builders, nil)
	}
	if b.builders[position] == nil {
		b.builders[position] = encode.NewColumnBuilder(position)
		b.columns++
	}
	return b.builders[position]
}

// add gives the next row a value. Its other columns are null.
func (b *block) add(position int, value []byte) {
	builder := b.builder(position)
	builder.PadNull(b.rows)
	builder.Add(value)
}

func (b *block) endRow(file, line int) {
	b.origins.Add(b.rows, file, line)
	b.rows++
}

// take returns the rows, without names or files, and empties the block.
func (b *block) take() *encode.Table {
	t := &encode.Table{Rows: b.rows, Origins: b.origins}
	for position, builder := range b.builders {
		if builder != nil {
			builder.PadNull(b.rows)
			t.Columns = append(t.Columns, builder.Column())
			b.builders[position] = nil // so that its rows can be freed before the next column is made
		}
	}
	*b = block{builders: b.builders}
	return t
}
