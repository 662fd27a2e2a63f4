package spread

import (
	"slices"
	"sort"

	"hitucc/collective"
	"hitucc/encode"
	"hitucc/internal/base/spill"
	"hitucc/internal/core/codes"
)

// Fetch gives rank 0 a table of the rows that it names, which must ascend, with
// their origins and the columns at the ascending positions. It is collective. It
// reads cell by cell, and so is for few rows.
func (t *Table) Fetch(rows, positions []int) (*encode.Table, error) {
	rows = slices.DeleteFunc(slices.Clone(collective.BroadcastValue(t.Comm, rows)), func(row int) bool { return t.blockOf(row) < 0 })
	own, buffers := make([]gathered, len(rows)), make([][]byte, t.Threads)
	if err := t.Run(len(rows), func(worker, i int) (err error) {
		own[i], err = t.fetchRow(rows[i], positions, &buffers[worker])
		return err
	}); err != nil {
		return nil, err
	}
	return t.assemble(own, positions, false), nil
}

func (t *Table) fetchRow(row int, positions []int, buffer *[]byte) (gathered, error) {
	b := &t.blocks[t.blockOf(row)]
	fetched, row := gathered{First: row, File: b.File, Lines: []int{0}}, row-b.First
	for _, position := range positions {
		value, err := t.cell(find(b.columns, position), b.rows, row, buffer)
		if err != nil {
			return fetched, err
		}
		fetched.Cells = appendValue(fetched.Cells, value, value == nil)
	}
	data, err := t.store.Get(b.runs, buffer)
	if runs := spill.Numbers[uint64](data); err == nil && len(runs) > 0 {
		run := runs[2*(sort.Search(len(runs)/2, func(i int) bool { return int(runs[2*i]) > row })-1):]
		fetched.Lines[0] = b.Lines + int(run[1]) + row - int(run[0])
	}
	return fetched, err
}

// cell returns a value, or nil for null.
func (t *Table) cell(c *storedColumn, rows, row int, buffer *[]byte) ([]byte, error) {
	if c == nil {
		return nil, nil
	}
	width := codes.WidthFor(int(c.distinct))
	at := c.codesAt(rows) + row*width
	data, err := t.store.Get(c.extent.Slice(at, at+width), buffer)
	if err != nil {
		return nil, err
	}
	code := int(new(codes.View(data, int(c.distinct))).At(0))
	if code == int(c.null) {
		return nil, nil
	}
	if data, err = t.store.Get(c.extent.Slice(4*max(code-1, 0), 4*code+4), buffer); err != nil {
		return nil, err
	}
	ends, text := append([]uint32{0}, spill.Numbers[uint32](data)...), 4*int(c.distinct)
	data, err = t.store.Get(c.extent.Slice(text+int(ends[len(ends)-2]), text+int(ends[len(ends)-1])), buffer)
	return append([]byte{}, data...), err
}
