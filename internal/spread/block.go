package spread

import (
	"slices"
	"sync"

	"github.com/bits-and-blooms/bitset"

	"hitucc/encode"
	"hitucc/internal/base/spill"
	"hitucc/internal/core/codes"
)

// storedBlock is where a block lies in the store.
type storedBlock struct {
	Placed
	rows           int
	columns, exact []storedColumn // by ascending position
	runs           spill.Extent   // of its origins: a row and a line each, as words
	kept           *bitset.BitSet // the rows that are no repeats; nil for all
}

// storedColumn is the ends of the values as 32-bit numbers, their text, padding
// up to a multiple of 4, and the codes.
type storedColumn struct {
	extent                   spill.Extent
	position, distinct, null int32
	spelling                 encode.Spelling
}

func storeBlock(store *spill.Store, t *encode.Table) (block storedBlock, err error) {
	block.rows = t.Rows
	var runs []uint64
	for _, run := range t.Origins.Runs {
		runs = append(runs, uint64(run.Row), uint64(run.Line))
	}
	if block.runs, err = store.Put(spill.Bytes(runs)); err == nil {
		block.columns, err = storeColumns(store, t)
	}
	return block, err
}

// shortEnds holds buffers for the ends of a column's values.
var shortEnds = sync.Pool{New: func() any { return new([]uint32) }}

func storeColumns(store *spill.Store, t *encode.Table) ([]storedColumn, error) {
	stored := make([]storedColumn, len(t.Columns))
	var padding [4]byte
	buffer := shortEnds.Get().(*[]uint32)
	defer shortEnds.Put(buffer)
	for i := range t.Columns {
		c := &t.Columns[i]
		text, ends := c.Values.Parts()
		*buffer = slices.Grow((*buffer)[:0], len(ends))
		short := (*buffer)[:len(ends)]
		for code, end := range ends {
			short[code] = uint32(end)
		}
		extent, err := store.Put(spill.Bytes(short), text, padding[:-len(text)&3], c.Codes.Bytes())
		if err != nil {
			return nil, err
		}
		stored[i] = storedColumn{extent, int32(c.Position), int32(len(ends)), int32(c.Null), c.Spelling}
	}
	return stored, nil
}

// find returns the column at a position, or nil if the block lacks it.
func find(columns []storedColumn, position int) *storedColumn {
	i, ok := slices.BinarySearchFunc(columns, position, func(c storedColumn, position int) int { return int(c.position) - position })
	if !ok {
		return nil
	}
	return &columns[i]
}

// codesAt returns where the codes start in a column of so many rows.
func (c *storedColumn) codesAt(rows int) int {
	return c.extent.Size - rows*codes.WidthFor(int(c.distinct))
}

// Block is some consecutive rows of the table.
type Block struct {
	*encode.Table     // its origins name the table's files and true lines
	First         int // the number of its first row in the whole table
	// Kept has the rows that count, or is nil if all do.
	Kept *bitset.BitSet
}

// Reader reads blocks for one goroutine, and reuses its memory.
type Reader struct {
	table   *Table
	buffers [][]byte
	ends    [][]int
	runs    []byte
}

// Readers returns a reader for each worker.
func (t *Table) Readers() []Reader { return slices.Repeat([]Reader{{table: t}}, t.Threads) }

// Block returns one of this rank's blocks, with the columns at the positions in that
// order. It is valid until the reader's next call.
func (r *Reader) Block(i int, positions []int) (Block, error) {
	return r.read(i, positions, false)
}

// Exact is Block for the values as the files spell them. It needs Options.Exact.
func (r *Reader) Exact(i int, positions []int) (Block, error) {
	return r.read(i, positions, true)
}

func (r *Reader) read(block int, positions []int, exact bool) (Block, error) {
	b := &r.table.blocks[block]
	stored := b.columns
	if exact {
		stored = b.exact
	}
	t := &encode.Table{Names: r.table.Names, Rows: b.rows, Columns: make([]encode.Column, len(positions))}
	for len(r.buffers) < len(positions) {
		r.buffers, r.ends = append(r.buffers, nil), append(r.ends, nil)
	}
	for i, position := range positions {
		c := find(stored, position)
		if c == nil {
			t.Columns[i] = encode.Column{Position: position, Codes: codes.New(b.rows, 1), Values: encode.ValuesOf(nil, []int{0}), Spelling: *r.table.spelling(position, exact)}
			continue
		}
		data, err := r.table.store.Get(c.extent, &r.buffers[i])
		if err != nil {
			return Block{}, err
		}
		short, at := spill.Numbers[uint32](data[:4*c.distinct]), c.codesAt(b.rows)
		ends := slices.Grow(r.ends[i][:0], len(short))[:len(short)]
		for code, end := range short {
			ends[code] = int(end)
		}
		r.ends[i] = ends
		t.Columns[i] = encode.Column{
			Position: position, Codes: codes.View(data[at:], len(ends)), Values: encode.ValuesOf(data[4*len(ends):at], ends), Null: int(c.null),
			Spelling: *r.table.spelling(position, exact),
		}
	}
	runs, err := r.table.store.Get(b.runs, &r.runs)
	t.Origins.Files = r.table.Files
	for run := range slices.Chunk(spill.Numbers[uint64](runs), 2) {
		t.Origins.Runs = append(t.Origins.Runs, encode.Run{Row: int(run[0]), File: b.File, Line: b.Lines + int(run[1])})
	}
	return Block{Table: t, First: b.First, Kept: b.kept}, err
}
