package partition

import (
	"math/bits"
	"slices"
)

// byLanes returns a pass that routes so many rows by the lanes in which they must agree.
func (s *Search) byLanes(q question, rows selection, count int) *pass {
	p := &pass{question: q, rows: rows, cut: s.layout.cut(q.closed)}
	p.heavy = s.mostRows(p.cut)
	p.buckets = min(max(min(2*count/s.partRows(p.cut), usualBuckets), partsABin*count/p.heavy, 1), mostBuckets)
	p.route = func(w *worker, c *chunk) error { return s.hashRows(w, c, q.agreed, p.buckets) }
	return p
}

func (s *Search) hashRows(w *worker, c *chunk, lanes []int, buckets int) error {
	const odd = 0x9e3779b97f4a7c15
	w.hashes = slices.Grow(w.hashes[:0], len(w.rows))[:len(w.rows)]
	clear(w.hashes)
	for _, number := range lanes {
		lane := &s.layout.lanes[number]
		words, err := s.records.word(c, lane.word, &w.buffers[lane.word])
		if err != nil {
			return err
		}
		if s.prints != nil && s.prints.apart[lane.column] {
			w.dropNulls(words)
		}
		hashes, shift, mask := w.hashes[:len(w.rows)], lane.shift&63, lane.mask()
		for i, row := range w.rows {
			high, low := bits.Mul64(hashes[i]+words[row]>>shift&mask+odd, odd)
			hashes[i] = (high ^ low) * odd
		}
	}
	w.buckets = slices.Grow(w.buckets[:0], len(w.rows))[:len(w.rows)]
	for i, hash := range w.hashes[:len(w.buckets)] {
		w.buckets[i] = uint32(hash >> 32 * uint64(buckets) >> 32)
	}
	return nil
}

// dropNulls drops the rows that hold a null in a lane of fingerprints.
func (w *worker) dropNulls(prints []uint64) {
	kept := 0
	for i, row := range w.rows {
		w.rows[kept], w.hashes[kept] = row, w.hashes[i]
		kept += 1 - int(prints[row]/nullPrint)
	}
	w.rows = w.rows[:kept]
}

// routeChunk lists the selected rows of a chunk, and their buckets.
func (s *Search) routeChunk(p *pass, w *worker, i int) error {
	if w.rows, w.buckets = appendRows(w.rows[:0], &s.records.chunks[i], p.rows[i]), w.buckets[:0]; len(w.rows) == 0 {
		return nil
	}
	return p.route(w, &s.records.chunks[i])
}
