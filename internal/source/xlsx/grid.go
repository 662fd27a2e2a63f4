package xlsx

import (
	"fmt"

	"hitucc/encode"
	"hitucc/internal/base/fault"
	"hitucc/internal/base/names"
	"hitucc/internal/base/option"
)

// grid makes a table from the cells that hold something, given row by row.
// Rows have their 1-based numbers in the sheet.
type grid struct {
	Options
	place       string   // file and sheet, for messages
	top, bottom int      // the first and last row that hold something
	filled      []uint32 // the table's rows that hold something
	header      []string
	builders    []*encode.ColumnBuilder

	// These tell a title from a header.
	named     int // cells in the header
	cells     int // so far in the bottom row
	fullRows  int // rows that reach past the header and have clearly more cells
	firstFull int
	lastFull  int
}

func (g *grid) firstRow() int {
	if g.NoHeader {
		return g.top
	}
	return g.top + 1
}

func (g *grid) add(row, position int, value []byte) error {
	if g.top == 0 {
		g.top = row
	}
	if row != g.bottom {
		g.bottom, g.cells = row, 0
	}
	g.cells++
	for len(g.builders) <= position {
		g.builders = append(g.builders, encode.NewColumnBuilder(len(g.builders)))
	}
	if row < g.firstRow() {
		g.header = append(append(g.header, make([]string, position-len(g.header))...), string(value))
		g.named++
		return nil
	}
	if err := g.checkSize(row); err != nil {
		return err
	}
	if !g.NoHeader && position >= len(g.header) && g.cells > g.named && g.lastFull != row && (g.named <= 2 || g.cells >= 2*g.named) {
		if g.fullRows++; g.fullRows == 1 {
			g.firstFull = row
		}
		g.lastFull = row
	}
	if g.cells == 1 {
		g.filled = append(g.filled, uint32(row-g.firstRow()))
	}
	pad(g.builders[position], row-g.firstRow())
	g.builders[position].Add(value)
	return nil
}

func (g *grid) checkSize(row int) error {
	if (row-g.top)*len(g.builders) > maxCells {
		return fault.Inputf("%s, row %d: the used cells span more than the limit of %d; clear stray cells far from the table", g.place, row, maxCells)
	}
	return nil
}

func pad(builder *encode.ColumnBuilder, rows int) {
	for builder.Len() < rows {
		builder.Add(nil)
	}
}

// table ends the sheet, whose last row may hold nothing but formatting.
func (g *grid) table(file string, lastRow int) (table *encode.Table, notices []string, err error) {
	if g.top == 0 {
		return nil, nil, fault.Inputf("%s is empty; check %s and %s", g.place, option.Sheet, option.SkipRows)
	}
	if g.fullRows > 0 && 2*g.fullRows >= g.bottom-g.firstFull+1 && g.fullRows > min(1, g.bottom-g.firstFull) {
		return nil, nil, fault.Inputf("%s, row %d: this looks like a title, since the rows below it are wider; if the header is in row %d, give %s %d, or else name every column",
			g.place, g.top, g.firstFull, option.SkipRows, g.firstFull-1)
	}
	if g.KeepEmptyRows {
		g.bottom = lastRow
		if err := g.checkSize(lastRow); err != nil {
			return nil, nil, err
		}
	} else if lastRow > g.bottom {
		notices = append(notices, fmt.Sprintf("%s: dropped the empty rows after row %d; %s keeps them", g.place, g.bottom, option.KeepEmptyRows))
	}
	table = &encode.Table{
		Names:   append(g.header, make([]string, len(g.builders)-len(g.header))...),
		Rows:    g.bottom - g.firstRow() + 1,
		Origins: encode.Origins{Files: []string{file}},
	}
	if table.Rows > 0 {
		table.Origins.Add(0, 0, g.firstRow())
	}
	for _, builder := range g.builders {
		pad(builder, table.Rows)
		table.Columns = append(table.Columns, builder.Column())
	}
	if empty := table.Rows - len(g.filled); empty > 0 && len(g.builders) > 1 && !g.KeepEmptyRows {
		notices = append(notices, fmt.Sprintf("%s: dropped %s inside the table; %s keeps such rows", g.place, names.Plural(empty, "empty row"), option.KeepEmptyRows))
		table = table.Take(g.filled, 1)
	}
	return table, notices, nil
}
