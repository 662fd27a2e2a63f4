package partition

import (
	"slices"

	"github.com/bits-and-blooms/bitset"

	"hitucc/internal/base/spill"
	"hitucc/internal/core/codes"
)

// records are one rank's rows at rest. They stay where they were read, and each
// pass sends copies.
type records struct {
	store  *spill.Store
	chunks []chunk
}

// chunk is some consecutive rows: the first word of each, then the second, and so on.
type chunk struct {
	first, rows int
	extent      spill.Extent
}

// selection says which rows of each chunk take part. A nil bitset means all.
type selection []*bitset.BitSet

// noRows selects no row of a chunk.
var noRows = bitset.New(0)

// word returns one word of each row of a chunk.
func (r *records) word(c *chunk, word int, buffer *[]byte) ([]uint64, error) {
	data, err := r.store.Get(c.extent.Slice(8*word*c.rows, 8*(word+1)*c.rows), buffer)
	return spill.Numbers[uint64](data), err
}

// appendRows lists the selected rows of a chunk.
func appendRows(dst []uint32, c *chunk, selected *bitset.BitSet) []uint32 {
	if selected == nil {
		dst = slices.Grow(dst, c.rows)[:c.rows]
		for row := range dst {
			dst[row] = uint32(row)
		}
		return dst
	}
	for row := range selected.EachSet() {
		dst = append(dst, uint32(row))
	}
	return dst
}

// chunkWriter makes chunks for one worker.
type chunkWriter struct {
	words  []uint64
	values []uint64 // by code, of the column at hand
	rows   int
}

func (w *chunkWriter) begin(l *layout, rows int) {
	w.words, w.rows = slices.Grow(w.words[:0], rows*len(l.words))[:rows*len(l.words)], rows
	clear(w.words)
}

// lane returns the words that hold a lane.
func (w *chunkWriter) lane(l *lane) []uint64 { return w.words[l.word*w.rows:][:w.rows] }

// translate gives each row the value of its code, shifted to its lane already.
func translate(dst []uint64, v *codes.Vector, values []uint64) {
	switch v.Width() {
	case 1:
		lookUp(dst, v.U8, values)
	case 2:
		lookUp(dst, v.U16, values)
	default:
		lookUp(dst, v.U32, values)
	}
}

//go:noinline
func lookUp[C codes.Code](dst []uint64, column []C, values []uint64) {
	column = column[:len(dst)]
	for row, code := range column {
		dst[row] |= values[code]
	}
}

func (r *records) put(i, first int, w *chunkWriter) (err error) {
	r.chunks[i] = chunk{first: first, rows: w.rows}
	r.chunks[i].extent, err = r.store.Put(spill.Bytes(w.words))
	return err
}
