package partition

// Before rows move, samples of them give first sets, and tell how evenly each lane
// would spread them.

import (
	"math"
	"math/rand/v2"
	"slices"

	"hitucc/collective"
	"hitucc/internal/base/cputime"
	"hitucc/internal/base/spill"
	"hitucc/internal/core/groups"
)

const (
	// surveyRows are drawn from all ranks. They are enough to see a value that fills a worker's share among 128.
	surveyRows = 2048
	// A worker learns first sets from runs of its own rows, as neighbours tend to be
	// alike. They are at most learntShare of them, and may take learntSteps each.
	learntRows  = 1 << 15
	learntShare = 16
	runRows     = 16
	learntSteps = 300

	// What a pivot costs beyond its pass, in passes: for each doubling of its groups,
	// and if all rows are heavy.
	doublingCost = 0.15
	heavyCost    = 6
)

// prospects is what a sample says of each lane.
type prospects struct {
	Agreement []float32 // the chance that two rows agree
	Weights   []float32 // the cost of closing it
}

// draw appends, as records, runs of the selected rows of a chunk that make up about the given share.
func (s *Search) draw(w *worker, i int, selected selection, travelling *cut, share float64, run int) error {
	c := &s.records.chunks[i]
	w.rows = appendRows(w.rows[:0], c, selected[i])
	random := rand.New(rand.NewPCG(uint64(c.first), uint64(s.passes)))
	gap := max(int(float64(run)/share), run)
	for start, loaded := 0, false; start < len(w.rows); start += gap {
		from := start + random.IntN(gap-run+1)
		if from >= len(w.rows) {
			break
		}
		if !loaded {
			if err := s.loadWords(w, c, travelling); err != nil {
				return err
			}
			loaded = true
		}
		for _, row := range w.rows[from:min(from+run, len(w.rows))] {
			w.records = append(w.records, uint64(c.first+int(row)))
			for _, words := range w.words {
				w.records = append(w.records, words[row])
			}
		}
	}
	return nil
}

// learnFirst lets each worker learn from some chunks of its own. It is collective.
func (s *Search) learnFirst(q question) error {
	travelling, chunks, rows := s.layout.cut(q.closed), len(s.records.chunks), 0
	for _, c := range s.records.chunks {
		rows += c.rows
	}
	s.beginClosers(travelling, q)
	if err := s.workers.Run(min(chunks, len(s.own)), func(worker, item int) error {
		const mostChunks = 16
		w, step := &s.own[worker], max(len(s.own), chunks/mostChunks)
		wanted := min(learntRows, rows/len(s.own)/learntShare, s.mostRows(travelling))
		w.records = slices.Grow(w.records[:0], (wanted+wanted/4)*travelling.stride)
		for i := item; i < chunks; i += step {
			if err := s.draw(w, i, s.all, travelling, float64((wanted+1)*step)/float64(rows), runRows); err != nil {
				return err
			}
		}
		w.closePart(w.records, learntSteps*int64(wanted))
		return nil
	}); err != nil {
		return err
	}
	_, err := s.share()
	return err
}

// survey learns from a sample of a node's rows, and weighs its lanes. It is collective.
func (s *Search) survey(n *node) error {
	travelling, c := s.layout.cut(n.closed), s.workers.Comm
	share := float64(min(surveyRows, s.mostRows(travelling))) / float64(n.count)
	for i := range s.own {
		s.own[i].records = s.own[i].records[:0]
	}
	if err := s.workers.Run(len(s.records.chunks), func(worker, i int) error { return s.draw(&s.own[worker], i, n.rows, travelling, share, 1) }); err != nil {
		return err
	}
	var drawn []uint64
	for i := range s.own {
		drawn = append(drawn, s.own[i].records...)
	}
	drawn = collective.Words(c.Reduce(spill.Bytes(drawn), func(a, b []byte) []byte { return slices.Concat(a, b) }))
	s.beginClosers(travelling, n.question)
	if c.Rank() == 0 {
		cputime.Work(func() {
			n.prospects = s.weigh(&s.own[0].closer, drawn, n)
			s.own[0].agreement = n.Agreement
			s.own[0].closePart(drawn, learntSteps*surveyRows)
		})
	}
	n.prospects = collective.BroadcastValue(c, n.prospects)
	_, err := s.share()
	return err
}

func (s *Search) weigh(c *closer, sample []uint64, n *node) prospects {
	p := prospects{Agreement: make([]float32, len(s.layout.lanes)), Weights: slices.Repeat([]float32{1}, len(s.layout.lanes))}
	if c.load(sample); c.rows < 2 {
		return p
	}
	var base, split groups.Groups
	c.group(&c.refiner, &base, &split, n.agreed)
	scale := float64(n.count) / float64(c.rows)
	for number, lane := range s.layout.lanes {
		if lane.column == unused || c.cut.at[lane.word] == 0 {
			continue
		}
		c.refiner.Refine(&split, &base, c.vector(number))
		heavy := 0
		for i := range split.Len() {
			if rows := len(split.Group(i)); float64(rows-1)*scale > float64(s.mostRows(c.cut)) {
				heavy += rows
			}
		}
		partners := 2 * float64(split.Pairs()) / float64(c.rows) * scale
		p.Agreement[number] = float32(float64(split.Pairs()) / float64(base.Pairs()+1))
		p.Weights[number] += float32(doublingCost*math.Log2(1+partners) + heavyCost*float64(heavy)/float64(c.rows))
	}
	return p
}
