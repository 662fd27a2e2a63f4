package partition

import (
	"cmp"

	"hitucc/collective"
	"hitucc/internal/core/codes"
	"hitucc/internal/spread"
)

// chunkRows is the size of the chunks of a coded table.
const chunkRows = 1 << 15

// OfColumns prepares to search a coded table that rank 0 holds. Its codes are
// exact, so nothing needs to be confirmed. It is collective.
func OfColumns(w *spread.Workers, columns []codes.Vector, o Options) (*Search, error) {
	var shape struct {
		Bits []uint
		Rows int
	}
	for i := range columns {
		shape.Bits, shape.Rows = append(shape.Bits, uint(8*columns[i].Width())), columns[i].Len()
	}
	shape = collective.BroadcastValue(w.Comm, shape)
	s := newSearch(w, w.Capacity(), newLayout(shape.Bits), len(shape.Bits), shape.Rows, w.StoredMemory(), o)
	size := cmp.Or(w.PartRows, chunkRows)
	if columns != nil {
		s.records.chunks = make([]chunk, (shape.Rows+size-1)/size)
	}
	s.all = make(selection, len(s.records.chunks))
	writers := make([]chunkWriter, w.Threads)
	return s, w.Run(len(s.records.chunks), func(worker, i int) error {
		writer := &writers[worker]
		writer.begin(s.layout, min(size, shape.Rows-i*size))
		for column := range columns {
			lane := &s.layout.lanes[s.layout.laneOf[column]]
			columns[column].AddScaled(writer.lane(lane), i*size, 1<<lane.shift)
		}
		return s.records.put(i, i*size, writer)
	})
}
