// Package parquetfile codes the columns of a Parquet file. Each top-level field
// is a column. Every value becomes a text that people can read, such that two
// values of a column are equal exactly when their texts are.
package parquetfile

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"hitucc/encode"
	"hitucc/internal/base/fault"
	"hitucc/internal/base/names"
	"hitucc/internal/base/option"
	"hitucc/internal/base/parallel"
)

// Options say which columns to read. Both functions must be set.
type Options struct {
	Threads int
	// Header takes the fields' names, and returns the columns' names and which to code.
	Header func(raw []string) (names []string, code []bool, err error)
	// Progress is called now and then, by one goroutine at a time.
	Progress func()
}

// Read codes the chosen columns, a column to a thread, and touches no others.
// A row's line is its 1-based number.
func Read(ctx context.Context, data *io.SectionReader, name string, o Options) (*encode.Table, error) {
	var file *parquet.File
	err := catchPanic(func() (err error) {
		file, err = parquet.OpenFile(data, data.Size(), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true), parquet.ReadBufferSize(64<<10))
		return err
	})
	if err != nil {
		return nil, fault.Inputf("%s: the Parquet file is cut off or damaged (%s); copy or export it again", name, names.Printable(err.Error()))
	}
	table, fields, err := emptyTable(file, name, o)
	if err != nil {
		return nil, err
	}
	var progress sync.Mutex
	tick := func() error {
		progress.Lock()
		defer progress.Unlock()
		o.Progress()
		return ctx.Err()
	}
	return table, parallel.Try(o.Threads, len(table.Columns), func(_, i int) error {
		position := table.Columns[i].Position
		err := catchPanic(func() (err error) {
			table.Columns[i], err = readColumn(file, fields[position], position, tick)
			return err
		})
		if err != nil {
			return fault.Inputf("%s: cannot read column %s (%s); export the file again, or leave the column out with %s",
				name, names.Quote(table.Names[position]), names.Printable(err.Error()), option.Exclude)
		}
		return nil
	})
}

// catchPanic turns a panic into an error, since the library panics on some damaged files.
func catchPanic(do func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	return do()
}

// emptyTable returns the file's table, with only the positions of its columns filled in.
func emptyTable(file *parquet.File, name string, o Options) (*encode.Table, []*parquet.Column, error) {
	fields := file.Root().Columns()
	if len(fields) == 0 {
		return nil, nil, fault.Inputf("%s is empty: it has no columns", name)
	}
	table := &encode.Table{Origins: encode.Origins{Files: []string{name}}}
	for _, group := range file.RowGroups() {
		rows := group.NumRows()
		if rows < 0 || rows > int64(encode.MaxRows-table.Rows) {
			return nil, nil, fault.Inputf("%s has more than %d rows, which is the limit", name, encode.MaxRows)
		}
		table.Rows += int(rows)
	}
	if stated := file.NumRows(); stated > int64(table.Rows) {
		return nil, nil, fault.Inputf("%s: the Parquet file is damaged (it holds %d of its %d rows); copy or export it again", name, table.Rows, stated)
	}
	if table.Rows > 0 {
		table.Origins.Add(0, 0, 1)
	}
	raw := make([]string, len(fields))
	for position, field := range fields {
		raw[position] = field.Name()
	}
	distinct, code, err := o.Header(raw)
	if err != nil {
		return nil, nil, err
	}
	table.Names = distinct
	for position := range fields {
		if code[position] {
			table.Columns = append(table.Columns, encode.Column{Position: position})
		}
	}
	return table, fields, nil
}

func readColumn(file *parquet.File, field *parquet.Column, position int, tick func() error) (encode.Column, error) {
	builder := encode.NewColumnBuilder(position)
	for _, group := range file.RowGroups() {
		end := builder.Len() + int(group.NumRows())
		var err error
		switch {
		case end == builder.Len():
		case field.Leaf() && !field.Repeated():
			err = addFlat(builder, field, group.ColumnChunks()[field.Index()], tick)
		default:
			err = addNested(builder, field, group, tick)
		}
		if err == nil && builder.Len() != end {
			err = errRowCount
		}
		if err != nil {
			return encode.Column{}, err
		}
	}
	return builder.Column(), nil
}

var errRowCount = errors.New("its values do not match the number of rows")

// logicalType returns a field's annotation, or nil.
func logicalType(field *parquet.Column) format.LogicalTypeValue {
	if logical := field.Type().LogicalType(); logical != nil {
		return logical.Value
	}
	return nil
}
