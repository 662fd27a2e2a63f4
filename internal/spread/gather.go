package spread

import (
	"cmp"
	"slices"
	"sync/atomic"

	"hitucc/collective"
	"hitucc/encode"
)

// Rank 0 needs about so much for a gathered table, at the peak.
const (
	gatheredBytesARow  = 150
	gatheredBytesACell = 12
	gatheredTextCopies = 3
)

// gathered is some rows of one block on their way to rank 0.
type gathered struct {
	First, File int
	Lines       []int
	Cells       []byte // as in a key, column after column
}

// Gather gives rank 0 a table of the marked rows, with their origins and the columns
// at the ascending positions, exact or not. Nil marks no row. It is collective.
func (t *Table) Gather(marks Marks, positions []int, exact bool) (*encode.Table, error) {
	own := make([]gathered, len(marks))
	if err := t.eachMarked(marks, positions, exact, func(i int, rows gathered) { own[i] = rows }); err != nil {
		return nil, err
	}
	return t.assemble(own, positions, exact), nil
}

// GatherBytes returns about the memory that Gather takes on rank 0 for all columns. It is collective.
func (t *Table) GatherBytes(marks Marks) (int64, error) {
	var bytes atomic.Int64
	err := t.eachMarked(marks, t.Positions, t.Exact, func(_ int, rows gathered) {
		bytes.Add(int64(len(rows.Lines)*(gatheredBytesARow+gatheredBytesACell*len(t.Positions)) + gatheredTextCopies*len(rows.Cells)))
	})
	return t.Comm.Total([]int64{bytes.Load()})[0], err
}

// eachMarked yields the marked rows of each block that has any. It is collective.
func (t *Table) eachMarked(marks Marks, positions []int, exact bool, yield func(block int, rows gathered)) error {
	readers := t.Readers()
	return t.Run(len(marks), func(worker, i int) error {
		if marks[i].None() {
			return nil
		}
		block, err := readers[worker].read(i, positions, exact)
		if err != nil {
			return err
		}
		rows := gathered{First: block.First, File: t.blocks[i].File}
		for row := range marks[i].EachSet() {
			_, line := block.Origins.Of(int(row))
			rows.Lines = append(rows.Lines, line)
		}
		for column := range block.Columns {
			for row := range marks[i].EachSet() {
				rows.Cells = AppendKey(rows.Cells, block.Columns[column:column+1], int(row))
			}
		}
		yield(i, rows)
		return nil
	})
}

// assemble gives rank 0 the table of all ranks' rows. It is collective.
func (t *Table) assemble(own []gathered, positions []int, exact bool) *encode.Table {
	all := slices.Concat(collective.GatherValues(t.Comm, own)...)
	if t.Comm.Rank() != 0 {
		return nil
	}
	slices.SortFunc(all, func(a, b gathered) int { return cmp.Compare(a.First, b.First) })
	whole := &encode.Table{Names: t.Names, Origins: encode.Origins{Files: t.Files}}
	for _, rows := range all {
		for _, line := range rows.Lines {
			whole.Origins.Add(whole.Rows, rows.File, line)
			whole.Rows++
		}
	}
	for _, position := range positions {
		builder := encode.NewColumnBuilder(position)
		for i := range all {
			for range all[i].Lines {
				var value []byte
				if value, all[i].Cells = CutValue(all[i].Cells); value == nil {
					builder.AddNull()
				} else {
					builder.Add(value)
				}
			}
		}
		column := builder.Column()
		column.Spelling = *t.spelling(position, exact)
		whole.Columns = append(whole.Columns, column)
	}
	return whole
}
