package encode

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
