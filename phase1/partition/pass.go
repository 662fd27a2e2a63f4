package partition

// A pass brings together the rows that agree in some lanes, and closes them. The
// rows are counted by bucket, a hash of those lanes. Runs of buckets make bins of
// equal size, each on one rank, and the rows are sent there. A worker sorts a bin
// by bucket, and so has parts that fit its cache.

import (
	"math"
	"slices"

	"hitucc/collective"
	"hitucc/internal/base/cputime"
	"hitucc/internal/base/spill"
	"hitucc/internal/base/stopping"
	"hitucc/internal/spread"
)

const (
	// partBytes is the size of a part that stays in a core's second-level cache.
	partBytes = 192 << 10
	// There are no more than usualBins and usualBuckets, unless the memory or the ranks need it.
	usualBins    = 256
	usualBuckets = 1 << 18
	mostBuckets  = 1 << (64 - rowBits)
	partsABin    = 16
	// binsAWorker lets the workers of one rank end together.
	binsAWorker = 8
)

// pass is one trip of some rows.
type pass struct {
	question
	rows    selection
	buckets int
	// route lists w.rows' buckets in w.buckets. It may drop rows that agree with no other.
	route func(w *worker, c *chunk) error
	// heavy is the most rows that a bucket may have and still travel.
	heavy int

	cut    *cut
	counts []uint64 // by bucket, over all ranks
	binOf  []int32  // by bucket; stays for a heavy one
	starts []int    // by bin: its first bucket
}

const stays = -1

// worker is one worker's memory.
type worker struct {
	closer
	rows, buckets []uint32 // of the chunk at hand
	hashes        []uint64
	counts        []uint64
	buffers       [][]byte // by word of a record
	words         [][]uint64

	// records holds a piece for each bin while sending, and a bin while closing.
	records []uint64
	filled  []int
	_       [64]byte // keeps workers off each other's cache lines
}

func (s *Search) partRows(c *cut) int {
	if s.workers.PartRows > 0 {
		return s.workers.PartRows
	}
	return max(partBytes/(8*c.stride), 1<<10)
}

// mostRows returns the size of the largest part. It must fit a worker's memory, and
// should not be more than a worker's share of a pass.
func (s *Search) mostRows(c *cut) int {
	const least, most = 1 << 16, 1 << 22
	if s.workers.PartRows > 0 {
		return 2 * s.workers.PartRows
	}
	// A bin may be half as large again, and the closer has codes and groups for each row.
	fitting := int(s.capacity.Scratch) / (20*c.stride + 64)
	return max(min(fitting, max(s.rows/(2*s.capacity.Workers), least), most), 16)
}

// run closes the rows of the light buckets, and returns those of the heavy ones
// with their number on all ranks. It is collective.
func (s *Search) run(p *pass) (heavy selection, count int, err error) {
	s.passes++
	for again := true; again && err == nil; {
		if err = s.count(p); err != nil {
			break
		}
		var bins *spread.Bins
		cputime.Work(func() { bins, count = s.plan(p) })
		if heavy, err = s.send(p, bins); err == nil {
			again, err = s.closeBins(p, bins)
		}
	}
	return heavy, count, err
}

func (s *Search) count(p *pass) error {
	for i := range s.own {
		s.own[i].counts = append(s.own[i].counts[:0], make([]uint64, p.buckets)...)
	}
	s.showProgress(0, 0.1)
	if err := s.workers.Run(len(s.records.chunks), func(worker, i int) error {
		w := &s.own[worker]
		err := s.routeChunk(p, w, i)
		for _, bucket := range w.buckets {
			w.counts[bucket]++
		}
		return err
	}); err != nil {
		return err
	}
	add := func(sum, more []uint64) {
		cputime.Work(func() {
			for bucket, count := range more {
				sum[bucket] += count
			}
		})
	}
	sum := s.own[0].counts
	for i := range s.own[1:] {
		add(sum, s.own[i+1].counts)
	}
	c := s.workers.Comm
	p.counts = collective.Words(c.Broadcast(c.Reduce(spill.Bytes(sum), func(own, child []byte) []byte {
		add(sum, collective.Words(child))
		return own
	})))
	return nil
}

// plan puts the light buckets into bins, and counts the rows of the heavy ones. All ranks come to the same plan.
func (s *Search) plan(p *pass) (bins *spread.Bins, heavy int) {
	light := 0
	for _, count := range p.counts {
		if int(count) > p.heavy {
			heavy += int(count)
		} else {
			light += int(count)
		}
	}
	wanted := max(2*light/s.mostRows(p.cut), min(light/(partsABin*s.partRows(p.cut)), usualBins))
	if s.capacity.Workers > len(s.capacity.Threads) {
		wanted = max(wanted, min(binsAWorker*s.capacity.Workers, light/s.partRows(p.cut)))
	}
	bins = s.workers.NewBins(s.capacity, wanted, s.binStore())
	p.binOf, p.starts = make([]int32, p.buckets), p.starts[:0]
	before := 0
	for bucket, count := range p.counts {
		if int(count) > p.heavy {
			p.binOf[bucket] = stays
			continue
		}
		bin := min(int((float64(before)+float64(count)/2)/float64(light+1)*float64(bins.Len())), bins.Len()-1)
		for len(p.starts) <= bin {
			p.starts = append(p.starts, bucket)
		}
		p.binOf[bucket], before = int32(bin), before+int(count)
	}
	for len(p.starts) <= bins.Len() {
		p.starts = append(p.starts, p.buckets)
	}
	s.effort += light + heavy/scansAMove
	return bins, heavy
}

// closeBins closes this rank's bins, and shares what all have learnt. It reports
// whether the pass must be repeated.
func (s *Search) closeBins(p *pass, bins *spread.Bins) (again bool, err error) {
	s.beginClosers(p.cut, p.question)
	s.showProgress(0.4, 1)
	if err := s.workers.Run(len(bins.Own), func(worker, i int) error { return s.closeBin(p, &s.own[worker], bins, bins.Own[i]) }); err != nil {
		return false, err
	}
	return s.share()
}

func (s *Search) closeBin(p *pass, w *worker, bins *spread.Bins, bin int) error {
	first, stride := p.starts[bin], p.cut.stride
	if w.finished() {
		return nil
	}
	// Each bucket's next place starts at its start, and so ends up at its end.
	ends, size := make([]int, 0, p.starts[bin+1]-first), 0
	for bucket := first; bucket < p.starts[bin+1]; bucket++ {
		if ends = append(ends, size); p.binOf[bucket] != stays {
			size += int(p.counts[bucket]) * stride
		}
	}
	w.records = slices.Grow(w.records[:0], size)[:size]
	if err := bins.Each(bin, &w.buffers[0], func(piece []byte) { sortPiece(w.records, ends, spill.Numbers[uint64](piece), stride, first) }); err != nil {
		return err
	}
	start, least := 0, s.partRows(p.cut)*stride*3/4
	for _, end := range ends {
		if end-start < least && end < size {
			continue
		}
		if !w.closePart(w.records[start:end], math.MaxInt64) {
			return stopping.Err
		}
		start = end
	}
	return nil
}

// sortPiece copies each record to the next place of its bucket.
//
//go:noinline
func sortPiece(dst []uint64, next []int, piece []uint64, stride, firstBucket int) {
	for ; len(piece) >= stride; piece = piece[stride:] {
		at := &next[int(piece[0]>>rowBits)-firstBucket]
		copy(dst[*at:], piece[:stride])
		*at += stride
	}
}
