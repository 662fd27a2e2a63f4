package kernel

import (
	"math/bits"
	"slices"
	"sync/atomic"

	"hitucc/internal/diffset"
)

const (
	samples   = 8
	front     = 64
	direct    = 12
	cacheBits = 12
)

type Worker struct {
	columns int
	vector  bool
	known   known
	index   index

	tile      *Rows
	first     int
	alive     []uint16
	survivors []bitmap
	before    []bitmap
	step      int

	apart, set []uint64
	drawn      []uint64
	steps      []columnIndex
	picked     []int
	cache      []uint64
	random     uint64
	scanCost   int
}

func NewWorker(sets *diffset.List, vector bool) *Worker {
	words := sets.Words
	if words == 3 {
		words = 4
	}
	w := &Worker{
		columns: sets.Columns, vector: vector,
		known:     known{words: words, vector: vector, mask: make([]uint64, words), bits: make([]uint64, words*sets.Len()), pairs: slices.Clone(sets.Pairs)},
		index:     index{signatures: make([]signature, sets.Columns), columns: make([]columnIndex, sets.Columns)},
		alive:     make([]uint16, TileRows),
		survivors: make([]bitmap, TileRows+1),
		apart:     make([]uint64, words), set: make([]uint64, words),
		drawn: make([]uint64, samples*words),
		cache: make([]uint64, words<<cacheBits),
	}
	for i := range sets.Len() {
		copy(w.known.set(i), sets.Set(i))
	}
	return w
}

func (w *Worker) Sets() *diffset.List {
	sets := diffset.New(w.columns)
	for i, pair := range w.known.pairs {
		sets.Append(w.known.set(i)[:sets.Words], pair)
	}
	return sets
}

func (w *Worker) Compare(a *Rows, block int, b *Rows, fromTile, toTile int, abandon *atomic.Bool) bool {
	w.index.reset(a, block)
	defer func() { w.index.rows, w.tile = nil, nil }()
	for tile := fromTile; tile < toTile; tile++ {
		w.compareTile(b, tile, abandon)
		if abandon.Load() {
			return false
		}
	}
	return true
}

func (w *Worker) compareTile(rows *Rows, tile int, abandon *atomic.Bool) {
	x := &w.index
	from, to := rows.span(tile, tile+1)
	x.apart(w.apart, rows.tileSignatures(tile))
	if i := w.known.subset(w.apart, 0, len(w.known.pairs)); i >= 0 {
		w.known.promote(i)
		return
	}
	w.tile, w.first, w.alive = rows, from, w.alive[:0]
	if rows == x.rows && from < x.to {
		w.before, w.step = w.survivors, 1
		for row := max(from, x.from+1); row < to; row++ {
			w.alive = append(w.alive, uint16(row-from))
			w.survivors[row-from] = firstRows(row - x.from)
		}
	} else {
		w.before, w.step = w.survivors[TileRows:], 0
		w.before[0] = firstRows(x.to - x.from)
		for row := range to - from {
			w.alive = append(w.alive, uint16(row))
		}
	}
	for len(w.alive) > samples {
		if !w.choose() {
			break
		}
		if len(w.steps) == 0 {
			return
		}
		w.alive = w.alive[:w.sieve(w.steps, rows.lanes[from*rows.stride:], rows.stride, w.alive, w.before, w.step)]
		w.before, w.step = w.survivors, 1
	}
	for _, row := range w.alive {
		if abandon.Load() {
			return
		}
		b := &w.before[int(row)*w.step]
		for left := nonzero(b); left != 0; left &= left - 1 {
			i := bits.TrailingZeros(left)
			for word := b[i]; word != 0; word &= word - 1 {
				other := 64*i + bits.TrailingZeros64(word)
				w.difference(w.set, int(row), other)
				if !w.cached(w.set) {
					w.cover(w.set, int(row), other)
				}
			}
		}
	}
}

func nonzero(b *bitmap) (mask uint) {
	for i, word := range b {
		mask |= uint((word|-word)>>63) << i
	}
	return mask
}

func (w *Worker) difference(set []uint64, row, other int) {
	a, b := w.tile.row(w.first+row), w.index.rows.row(w.index.from+other)
	w.differ(set, a[:w.tile.laneBytes], b)
	w.tile.addWide(set, a, b)
}

func (w *Worker) cached(set []uint64) bool {
	var hash uint64
	for _, word := range set {
		hash = (hash ^ word ^ hash>>32) * 0x9e3779b97f4a7c15
	}
	entry := w.cache[int(hash>>(64-cacheBits))*len(set):][:len(set)]
	var changed uint64
	for i, word := range set {
		changed |= entry[i] ^ word
		entry[i] = word
	}
	return changed == 0 && hash != 0
}

func (w *Worker) cover(set []uint64, row, other int) int {
	if i := w.known.subset(set, 0, len(w.known.pairs)); i >= 0 {
		return w.known.promote(i)
	}
	return w.known.insert(set, diffset.Pair{w.tile.ids[w.first+row], w.index.rows.ids[w.index.from+other]})
}

func (w *Worker) choose() bool {
	k := &w.known
	total := 0
	var row, other int
	for s := range samples {
		w.random = w.random*6364136223846793005 + 1442695040888963407
		row = int(w.alive[(w.random>>48)*uint64(len(w.alive))>>16])
		b := &w.before[row*w.step]
		for _, word := range b {
			total += bits.OnesCount64(word)
		}
		i, turn := int(w.random>>40)%len(b), int(w.random>>32)%64
		i = (i + bits.TrailingZeros16(bits.RotateLeft16(uint16(nonzero(b)), -i))) % len(b)
		other = 64*i + (turn+bits.TrailingZeros64(bits.RotateLeft64(b[i], -turn)))%64
		w.differ(w.drawn[s*k.words:][:k.words], w.tile.row(w.first + row)[:w.tile.laneBytes], w.index.rows.row(w.index.from+other))
	}
	last := w.drawn[(samples-1)*k.words:]
	best, bestCost, bestHits := -1, 1, 0
	w.difference(w.set, row, other)
	first := w.cover(w.set, row, other)
	if !diffset.Subset(k.set(first), last) {
		return false
	}
	for i := first; i >= 0; i = k.subset(last, i+1, max(i+1, front)) {
		set := k.set(i)
		cost, hits := 3, 0
		for j, word := range set {
			cost += bits.OnesCount64(word &^ w.apart[j])
		}
		for rest := w.drawn; len(rest) > 0; rest = rest[k.words:] {
			if diffset.Subset(set, rest) {
				hits++
			}
		}
		if worth[hits*8/samples]*bestCost > worth[bestHits*8/samples]*cost || best < 0 {
			best, bestCost, bestHits = i, cost, hits
		}
	}
	if total*(3*bestHits-2)*direct < 3*samples*samples*bestCost {
		return false
	}
	best = k.promote(best)
	w.steps = w.steps[:0]
	for j, word := range k.set(best) {
		for word &^= w.apart[j]; word != 0; word &= word - 1 {
			c := w.index.column(64*j + bits.TrailingZeros64(word))
			if c == nil {
				return false
			}
			w.steps = append(w.steps, *c)
		}
	}
	return true
}

var worth = [9]int{0, 8, 20, 36, 55, 80, 115, 170, 280}
