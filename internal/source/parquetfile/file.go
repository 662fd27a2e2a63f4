package parquetfile

import (
	"io"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"hitucc/internal/base/fault"
	"hitucc/internal/base/names"
)

// mostRows is more than any real file has, and keeps sums of rows from overflowing.
const mostRows = 1 << 48

// File is a Parquet file whose footer has been read.
type File struct {
	file   *parquet.File
	name   string
	starts []int // the first row of each row group, and then the number of rows

	names     []string
	positions []int // of the chosen columns
}

// Open reads the footer. The name is for messages and origins.
func Open(data *io.SectionReader, name string) (*File, error) {
	f := &File{name: name, starts: []int{0}}
	err := catchPanic(func() (err error) {
		f.file, err = parquet.OpenFile(data, data.Size(), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true), parquet.ReadBufferSize(64<<10))
		return err
	})
	if err != nil {
		return nil, fault.Inputf("%s: the Parquet file is cut off or damaged (%s); copy or export it again", name, names.Printable(err.Error()))
	}
	if len(f.file.Root().Columns()) == 0 {
		return nil, fault.Inputf("%s is empty: it has no columns", name)
	}
	for _, group := range f.file.RowGroups() {
		rows := group.NumRows()
		if rows < 0 || rows > int64(mostRows-f.Rows()) {
			return nil, fault.Inputf("%s: the Parquet file is damaged (a row group claims %d rows); copy or export it again", name, rows)
		}
		f.starts = append(f.starts, f.Rows()+int(rows))
	}
	if stated := f.file.NumRows(); stated > int64(f.Rows()) {
		return nil, fault.Inputf("%s: the Parquet file is damaged (it holds %d of its %d rows); copy or export it again", name, f.Rows(), stated)
	}
	return f, nil
}

// Choose says which columns to code, as Options.Header does.
func (f *File) Choose(header func(raw []string) (names []string, code []bool, err error)) (err error) {
	var raw []string
	for _, field := range f.file.Root().Columns() {
		raw = append(raw, field.Name())
	}
	var code []bool
	if f.names, code, err = header(raw); err != nil {
		return err
	}
	for position, chosen := range code {
		if chosen {
			f.positions = append(f.positions, position)
		}
	}
	return nil
}

// Rows returns the number of rows.
func (f *File) Rows() int { return f.starts[len(f.starts)-1] }

// Groups returns the number of row groups.
func (f *File) Groups() int { return len(f.starts) - 1 }

// Group returns the first row of a row group, and the row after its last.
func (f *File) Group(group int) (first, end int) { return f.starts[group], f.starts[group+1] }

// RowBytes estimates the length of a row as delimited text. The footer does not
// tell how long the texts behind a dictionary are, so those count as a number does.
func (f *File) RowBytes() int {
	const numberBytes = 8
	var total float64
	for _, group := range f.file.Metadata().RowGroups {
		for i := range group.Columns {
			chunk := &group.Columns[i].MetaData
			size := numberBytes * float64(chunk.NumValues)
			if chunk.Type == format.ByteArray || chunk.Type == format.FixedLenByteArray {
				size = max(size, float64(chunk.TotalUncompressedSize))
			}
			total += size
		}
	}
	return int(min(max(total/float64(max(f.Rows(), 1)), 1), 1<<30))
}
