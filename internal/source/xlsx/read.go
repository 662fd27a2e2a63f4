// Package xlsx codes one sheet of an Excel workbook, by the values that its
// cells store.
//
// It streams the parts with archive/zip and encoding/xml. The libraries for the
// format end a sheet silently at an XML error, and the fullest of them costs
// every run of the program milliseconds at its start.
package xlsx

import (
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strconv"

	"hitucc/encode"
	"hitucc/internal/base/fault"
	"hitucc/internal/base/names"
)

// The limits of a sheet. The first is Excel's.
const (
	maxRows  = 1 << 20
	maxCells = 1 << 28 // empty ones too
)

// Options say which cells are the table.
type Options struct {
	Sheet         string // empty means the first visible one
	SkipRows      int
	NoHeader      bool
	KeepEmptyRows bool
	Progress      func() // called now and then; may be nil
}

// Read returns a sheet with every column coded under its raw name, and notices
// for the user. An empty cell is the empty text, and a row's line is its number in the sheet.
func Read(ctx context.Context, data *io.SectionReader, name string, o Options) (*encode.Table, []string, error) {
	book, err := openWorkbook(data)
	if errors.Is(err, errNoWorkbook) {
		return nil, nil, fault.Inputf("%s is a zip archive, but no xlsx workbook; unpack it, or save the sheet as xlsx or CSV", name)
	}
	if err != nil {
		return nil, nil, damaged(name, err)
	}
	chosen, notices, err := book.choose(o.Sheet, name)
	if err != nil {
		return nil, nil, err
	}
	s := &scanner{ctx: ctx, book: book, grid: grid{Options: o, place: name + ", sheet " + names.Quote(chosen.Name)}}
	if err := book.read(chosen.part, s.scan); err != nil {
		return nil, nil, damaged(name, err)
	}
	table, more, err := s.grid.table(name, s.row)
	if err != nil && len(notices) > 0 { // another sheet may be the one meant
		err = fmt.Errorf("%w\n%s", err, notices[0])
	}
	return table, append(notices, more...), err
}

func damaged(name string, err error) error {
	if fault.Status(err) == fault.BadInput {
		return err
	}
	return fault.Inputf("%s: the workbook is cut off or damaged (%s); copy or save it again", name, names.Printable(err.Error()))
}

// scanner walks the cells of a sheet.
type scanner struct {
	ctx         context.Context
	book        *workbook
	grid        grid
	row, column int // of the last cell, from 1
	cell        content
}

func (s *scanner) scan(d *xml.Decoder) error {
	return elements(d, func(start xml.StartElement) error {
		switch start.Name.Local {
		case "row":
			return s.startRow(attribute(start, "r"))
		case "c":
			return s.readCell(d, start)
		case "extLst", "AlternateContent": // drawings have rows too
			return d.Skip()
		}
		return nil
	})
}

func (s *scanner) startRow(number string) (err error) {
	row := s.row + 1
	if number != "" {
		row, err = strconv.Atoi(number)
	}
	if err != nil || row <= s.row || row > maxRows {
		return fmt.Errorf("the row after %d is out of order or past the limit of %d", s.row, maxRows)
	}
	s.row, s.column = row, 0
	if row%1024 == 0 && s.grid.Progress != nil {
		s.grid.Progress()
	}
	return s.ctx.Err()
}

func (s *scanner) readCell(d *xml.Decoder, start xml.StartElement) error {
	reference, kind := attribute(start, "r"), attribute(start, "t")
	column := s.column + 1
	if reference != "" {
		column = columnOf(reference)
	}
	if s.row == 0 || column <= s.column || column > encode.MaxColumns {
		return fmt.Errorf("a cell of row %d is out of order or past the limit of %d columns", s.row, encode.MaxColumns)
	}
	s.column = column
	if err := s.cell.read(d); err != nil || s.row <= s.grid.SkipRows {
		return err
	}
	if s.cell.formula && (!s.cell.hasValue || len(s.cell.text) == 0 && kind != "str") {
		return fault.Inputf("%s, row %d: the formula in cell %s has no saved result; open the workbook in a spreadsheet program and save it", s.grid.place, s.row, names.Printable(reference))
	}
	value, err := s.book.value(s.cell.text, kind, attribute(start, "s"))
	if err != nil || len(value) == 0 {
		return err
	}
	return s.grid.add(s.row, column-1, value)
}

// columnOf returns the 1-based column of a reference such as AB12.
func columnOf(reference string) int {
	column := 0
	for i := 0; i < min(len(reference), 4) && 'A' <= reference[i] && reference[i] <= 'Z'; i++ {
		column = 26*column + int(reference[i]-'A') + 1
	}
	return column
}
