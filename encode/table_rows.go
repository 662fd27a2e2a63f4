package encode

import (
	"runtime"
	"slices"

	"hitucc/internal/base/parallel"
	"hitucc/internal/core/codes"
)

// Concat returns the rows of one or more tables, one table after another. All
// must have the same coded columns, and at most MaxRows rows together. The
// names are the first table's, and Origins.Files lists each table's files in turn.
func Concat(tables ...*Table) *Table {
	first := tables[0]
	if len(tables) == 1 {
		return first
	}
	whole := &Table{Names: first.Names, Columns: make([]Column, len(first.Columns))}
	for _, t := range tables {
		for _, run := range t.Origins.Runs {
			if run.Row < t.Rows {
				whole.Origins.Add(whole.Rows+run.Row, len(whole.Origins.Files)+run.File, run.Line)
			}
		}
		whole.Origins.Files = append(whole.Origins.Files, t.Origins.Files...)
		whole.Rows += t.Rows
	}
	parallel.For(runtime.GOMAXPROCS(0), len(whole.Columns), func(_, i int) {
		whole.Columns[i] = concatColumn(tables, i, whole.Rows)
	})
	return whole
}

func concatColumn(tables []*Table, i, rows int) Column {
	d, spelling := NewDictionary(), Plain
	recoded := make([][]uint32, len(tables))
	for part, t := range tables {
		c := &t.Columns[i]
		spelling = max(spelling, c.Spelling)
		recoded[part] = make([]uint32, c.Values.Len())
		for code := range recoded[part] {
			if code == c.Null {
				recoded[part][code] = d.nullCode(c.Values.At(code))
			} else {
				recoded[part][code] = d.Code(c.Values.At(code))
			}
		}
	}
	vector := codes.New(rows, d.values.Len())
	before := 0
	for part, t := range tables {
		old := &t.Columns[i].Codes
		for row := range t.Rows {
			vector.Set(before+row, recoded[part][old.At(row)])
		}
		before += t.Rows
	}
	whole := Column{Position: tables[0].Columns[i].Position, Codes: vector, Values: d.values, Null: d.null, Spelling: spelling}
	whole.QuoteIfMixed()
	return whole
}

// Take returns the table of the given rows, which must ascend. They keep their origins.
func (t *Table) Take(rows []uint32, threads int) *Table {
	if len(rows) == t.Rows {
		return t
	}
	taken := &Table{Names: t.Names, Columns: make([]Column, len(t.Columns)), Rows: len(rows), Origins: t.Origins.take(rows)}
	parallel.For(threads, len(t.Columns), func(_, i int) { taken.Columns[i] = t.Columns[i].take(rows) })
	return taken
}

func (c *Column) take(rows []uint32) Column {
	taken := Column{Position: c.Position, Null: NoNull, Spelling: c.Spelling}
	sparse := c.Codes.Take(rows)
	var old []uint32
	taken.Codes, old = sparse.Renumber()
	if c.Null != NoNull {
		taken.Null = slices.Index(old, uint32(c.Null)) // NoNull if it is gone
	}
	taken.Values = c.Values.take(old)
	return taken
}
