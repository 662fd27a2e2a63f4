package partition

import (
	"slices"

	"github.com/bits-and-blooms/bitset"

	"hitucc/internal/base/spill"
	"hitucc/internal/spread"
)

// send sends the light rows to their bins, and returns the heavy ones.
func (s *Search) send(p *pass, bins *spread.Bins) (selection, error) {
	count, stride := len(p.starts)-1, p.cut.stride
	piece := max(bins.PieceBytes/(8*stride), 1) * stride
	for i := range s.own {
		w := &s.own[i]
		w.records, w.filled = slices.Grow(w.records[:0], count*piece)[:count*piece], append(w.filled[:0], make([]int, count)...)
	}
	flush := func(w *worker, bin int) error {
		return bins.Flush(bin, func(bin int) ([]byte, int) {
			filled := w.filled[bin]
			w.filled[bin] = 0
			return spill.Bytes(w.records[bin*piece:][:filled]), filled / stride
		})
	}
	heavy := make(selection, len(s.records.chunks))
	s.showProgress(0.1, 0.4)
	return heavy, bins.Fill(len(s.records.chunks), func(worker, i int) error {
		w, c := &s.own[worker], &s.records.chunks[i]
		if err := s.routeChunk(p, w, i); err != nil {
			return err
		}
		if heavy[i] = w.setHeavyAside(p, c); len(w.rows) == 0 {
			return nil
		}
		err := s.loadWords(w, c, p.cut)
		for done, full := 0, 0; err == nil && done < len(w.rows); {
			if done, full = w.scatter(p.binOf, c.first, piece, done); full >= 0 {
				err = flush(w, full)
			}
		}
		return err
	}, func(worker int) (err error) {
		// Starting at this rank's own bins keeps the ranks from all sending to one.
		for i := 0; i < count && err == nil; i++ {
			err = flush(&s.own[worker], (bins.Own[0]+i)%count)
		}
		return err
	})
}

// setHeavyAside takes the rows of heavy buckets out of those at hand, and returns them.
func (w *worker) setHeavyAside(p *pass, c *chunk) *bitset.BitSet {
	first := slices.IndexFunc(w.buckets, func(bucket uint32) bool { return p.binOf[bucket] == stays })
	if first < 0 {
		return noRows
	}
	heavy, kept := make([]uint64, (c.rows+63)/64), first
	for i := first; i < len(w.rows); i++ {
		row, bucket := w.rows[i], w.buckets[i]
		isHeavy := uint32(p.binOf[bucket]) >> 31
		heavy[row/64] |= uint64(isHeavy) << (row % 64)
		w.rows[kept], w.buckets[kept] = row, bucket
		kept += int(1 - isHeavy)
	}
	w.rows, w.buckets = w.rows[:kept], w.buckets[:kept]
	return bitset.From(heavy)
}

// loadWords sets w.words to those of a chunk that travel.
func (s *Search) loadWords(w *worker, c *chunk, travelling *cut) error {
	w.words = w.words[:0]
	for _, number := range travelling.words {
		words, err := s.records.word(c, number, &w.buffers[number])
		if err != nil {
			return err
		}
		w.words = append(w.words, words)
	}
	return nil
}

// scatter copies the rows at hand, from one on, to the pieces of their bins. It
// returns the next row, and the bin if it stopped because a piece is full, or else -1.
func (w *worker) scatter(binOf []int32, first, piece, from int) (next, full int) {
	// Going word by word through a batch keeps the loops short, and lets their cache misses overlap.
	var places [128]int
	rows, stride := w.rows[from:min(from+len(places), len(w.rows))], 1+len(w.words)
	records, filled, buckets := w.records, w.filled, w.buckets[from:]
	full = -1
	for i, row := range rows {
		bin := int(binOf[buckets[i]])
		places[i] = bin*piece + filled[bin]
		records[places[i]] = uint64(buckets[i])<<rowBits | uint64(first+int(row))
		if filled[bin] += stride; filled[bin] == piece {
			rows, full = rows[:i+1], bin
			break
		}
	}
	for i, words := range w.words {
		copyWords(records[i+1:], places[:len(rows)], words, rows)
	}
	return from + len(rows), full
}

//go:noinline
func copyWords(dst []uint64, places []int, src []uint64, rows []uint32) {
	rows = rows[:len(places)]
	for i, at := range places {
		dst[at] = src[rows[i]]
	}
}
