package encode

import "hitucc/internal/core/codes"

// ColumnBuilder codes a column a row at a time.
type ColumnBuilder struct {
	position   int
	dictionary Dictionary
	codes      []uint32
}

// NewColumnBuilder starts the column at a position of the input.
func NewColumnBuilder(position int) *ColumnBuilder {
	return &ColumnBuilder{position: position, dictionary: NewDictionary()}
}

// Add appends a row. The builder keeps a copy of the value.
func (b *ColumnBuilder) Add(value []byte) { b.codes = append(b.codes, b.dictionary.Code(value)) }

// AddNull appends a row that holds null, which differs from every value, the empty one too.
func (b *ColumnBuilder) AddNull() { b.codes = append(b.codes, b.dictionary.nullCode(nil)) }

// Len returns the number of rows added so far.
func (b *ColumnBuilder) Len() int { return len(b.codes) }

// Last returns the code of the row that was added last.
func (b *ColumnBuilder) Last() uint32 { return b.codes[len(b.codes)-1] }

// AddCode appends a row with a code that Last has returned. A format with
// dictionaries of its own thus looks up each value only once.
func (b *ColumnBuilder) AddCode(code uint32) { b.codes = append(b.codes, code) }

// PadNull appends nulls until there are so many rows.
func (b *ColumnBuilder) PadNull(rows int) {
	for b.Len() < rows {
		b.AddNull()
	}
}

// Reset forgets the rows and keeps the memory, so an earlier Column must no longer be used.
func (b *ColumnBuilder) Reset() {
	b.dictionary.Reset()
	b.codes = b.codes[:0]
}

// Column returns the rows added so far.
func (b *ColumnBuilder) Column() Column {
	d := &b.dictionary
	return Column{Position: b.position, Codes: codes.From(b.codes, d.values.Len()), Values: d.values, Null: d.null}
}

// FromRecords codes rows exactly, with no nulls, as if they stood below a
// header line in one unnamed file.
func FromRecords(names []string, rows [][]string) *Table {
	t := &Table{Names: names, Rows: len(rows), Origins: Origins{Files: []string{""}}}
	if len(rows) > 0 {
		t.Origins.Add(0, 0, 2)
	}
	for position := range names {
		b := NewColumnBuilder(position)
		for _, row := range rows {
			b.Add([]byte(row[position]))
		}
		t.Columns = append(t.Columns, b.Column())
	}
	return t
}
