package partition

// A column of a spread table with few values has exact codes. Any other has a
// fingerprint of each value. A collision can only make rows agree, so a key of the
// records is a key of the table, but a set may lack a column. So no set is kept
// until its two rows have been fetched and compared by their values. If they
// differ in more than the set says, the values that collided get other
// fingerprints, and the pass is repeated.

import (
	"runtime"
	"slices"

	"github.com/zeebo/xxh3"

	"hitucc/encode"
	"hitucc/internal/base/fault"
	"hitucc/internal/core/codes"
	"hitucc/internal/core/diffset"
	"hitucc/internal/spread"
)

// nullPrint is in no value's fingerprint. A null that agrees with nothing has its row below it.
const nullPrint = 1 << 63

// prints makes the records of a spread table, and confirms what is learnt from them.
type prints struct {
	table     *spread.Table
	positions []int  // by column
	apart     []bool // by column: it has nulls that agree with nothing
	mask      uint64
	collided  map[collision]bool
}

// collision is a fingerprint that two values of a column have had.
type collision struct {
	Column int
	Print  uint64
}

// OfSpread prepares to search the columns at some positions of a spread table,
// among the pairs of rows that agree in the required ones. It is collective.
func OfSpread(t *spread.Table, free, required []int, nulls encode.NullRule, o Options) (*Search, error) {
	if t.Rows > maxRows {
		return nil, fault.Inputf("the table has more than %d rows, which is the limit", maxRows)
	}
	// The reader's buffers are garbage now, and cheaper to use again than fresh pages are.
	runtime.GC()
	p := &prints{table: t, positions: slices.Concat(free, required), mask: nullPrint - 1, collided: map[collision]bool{}}
	if o.PrintBits > 0 {
		p.mask = 1<<o.PrintBits - 1
	}
	var bits []uint
	for column, position := range p.positions {
		p.apart = append(p.apart, nulls == encode.NullsDistinct && t.HasNull(position))
		if d := t.Dictionary(position); d == nil || p.apart[column] {
			bits = append(bits, 64)
		} else {
			bits = append(bits, uint(8*codes.WidthFor(d.Values().Len()+1)))
		}
	}
	s := newSearch(t.Workers, t.Capacity(), newLayout(bits), len(free), t.Kept, t.FreeMemory(), o)
	s.prints, s.required = p, s.layout.laneOf[len(free):]
	s.records.chunks, s.all = make([]chunk, t.Blocks()), make(selection, t.Blocks())
	return s, s.makeRecords()
}

func (p *prints) of(column int, value []byte) uint64 {
	print := xxh3.Hash(value) & p.mask
	for seed := uint64(1); len(p.collided) > 0 && p.collided[collision{column, print}]; seed++ {
		print = xxh3.HashSeed(value, seed) &^ nullPrint
	}
	return print
}

// makeRecords makes a chunk of each block. It is collective.
func (s *Search) makeRecords() error {
	p, writers, readers := s.prints, make([]chunkWriter, s.workers.Threads), s.prints.table.Readers()
	s.records.store.Reset()
	before := s.records.store.Spilled()
	defer func() { s.workers.BytesSpilled += s.records.store.Spilled() - before }()
	s.showProgress(0, 1)
	return s.workers.Run(p.table.Blocks(), func(worker, i int) error {
		block, err := readers[worker].Block(i, p.positions)
		if err != nil {
			return err
		}
		w := &writers[worker]
		w.begin(s.layout, block.Rows)
		for column := range block.Columns {
			p.fill(w, &s.layout.lanes[s.layout.laneOf[column]], &block.Columns[column], block.First)
		}
		s.all[i] = block.Kept
		return s.records.put(i, block.First, w)
	})
}

// fill writes a block's column to its lane.
func (p *prints) fill(w *chunkWriter, l *lane, c *encode.Column, first int) {
	values, d := slices.Grow(w.values[:0], c.Values.Len())[:c.Values.Len()], p.table.Dictionary(c.Position)
	for code := range values {
		switch {
		case l.bits == 64 && code == c.Null:
			values[code] = nullPrint
		case l.bits == 64:
			values[code] = p.of(l.column, c.Values.At(code))
		case code == c.Null:
			values[code] = uint64(d.Values().Len()) << l.shift
		default:
			values[code] = uint64(d.Code(c.Values.At(code))) << l.shift
		}
	}
	w.values = values
	words := w.lane(l)
	if translate(words, &c.Codes, values); p.apart[l.column] && c.Null != encode.NoNull {
		for row, print := range words {
			if print == nullPrint {
				words[row] |= uint64(first + row)
			}
		}
	}
}

// confirm gives rank 0 the true sets of the rows that it has found, and the
// collisions that made any of its sets too small. It is collective.
func (p *prints) confirm(l *layout, found findings) (sets *diffset.List, collisions []collision, err error) {
	var rows []int
	for _, pair := range found.Rows {
		rows = append(rows, pair[:]...)
	}
	slices.Sort(rows)
	rows = slices.Compact(rows)
	fetched, err := p.table.Fetch(rows, slices.Sorted(slices.Values(p.positions)))
	if fetched == nil {
		return nil, nil, err
	}
	sets, set := diffset.New(len(l.lanes)), l.newSet()
	for i, pair := range found.Rows {
		a, _ := slices.BinarySearch(rows, pair[0])
		b, _ := slices.BinarySearch(rows, pair[1])
		clear(set)
		for column, position := range p.positions {
			c, lane := fetched.Column(position), l.laneOf[column]
			if c.Codes.At(a) == c.Codes.At(b) && (!p.apart[column] || !c.IsNull(a)) {
				continue
			}
			if diffset.Add(set, lane); !diffset.Has(found.Bits[i*len(set):], lane) {
				collisions = append(collisions, collision{column, p.of(column, c.Values.At(int(c.Codes.At(a))))})
			}
		}
		sets.Append(set, diffset.Pair{})
	}
	return sets, collisions, nil
}
