package partition

import (
	"hitucc/collective"
	"hitucc/internal/base/cputime"
	"hitucc/internal/core/diffset"
)

// findings are sets of lanes, each with the two rows of the table that gave it.
type findings struct {
	Bits []uint64
	Rows [][2]int
}

func (f findings) join(other findings) findings {
	return findings{append(f.Bits, other.Bits...), append(f.Rows, other.Rows...)}
}

// minimal returns the minimal ones of the sets over so many lanes, and after a stop others too.
func (f findings) minimal(lanes int, stop func() bool) (minimal findings) {
	list := diffset.New(lanes)
	for i := range f.Rows {
		list.Append(f.Bits[i*list.Words:][:list.Words], diffset.Pair{uint32(i), uint32(i)})
	}
	list.MergeUntil(stop)
	for _, index := range list.Pairs {
		minimal.Rows = append(minimal.Rows, f.Rows[index[0]])
	}
	minimal.Bits = list.Bits
	return minimal
}

func (s *Search) beginClosers(travelling *cut, q question) {
	cputime.Work(func() {
		for i := range s.own {
			s.own[i].begin(s.layout, travelling, q, s.sets)
		}
	})
}

// share gives all ranks the sets that any closer has found. It reports whether
// fingerprints had collided, which may have hidden other sets.
func (s *Search) share() (collided bool, err error) {
	c, lanes := s.workers.Comm, len(s.layout.lanes)
	merge := func(a, b findings) (merged findings) {
		c.Work(func() { merged = a.join(b).minimal(lanes, s.workers.Ended) })
		return merged
	}
	var found findings
	for i := range s.own[1:] {
		found = found.join(s.own[i+1].found)
	}
	found = collective.ReduceValue(c, merge(found, s.own[0].found), merge)
	if !c.Anywhere(c.Rank() == 0 && len(found.Rows) > 0) {
		return false, nil
	}
	var news struct {
		Sets       *diffset.List
		Collisions []collision
	}
	if s.prints == nil {
		news.Sets = &diffset.List{Columns: lanes, Words: s.sets.Words, Bits: found.Bits}
		for _, rows := range found.Rows {
			news.Sets.Pairs = append(news.Sets.Pairs, diffset.Pair{uint32(min(rows[0], rows[1])), uint32(max(rows[0], rows[1]))})
		}
	} else if news.Sets, news.Collisions, err = s.prints.confirm(s.layout, found); err != nil {
		return false, err
	}
	if c.Rank() == 0 {
		c.Work(func() {
			// Two rows that a collision has brought together may differ in a required column.
			news.Sets = keepWithout(news.Sets, s.required)
			news.Sets.MergeUntil(s.workers.Ended, s.sets)
		})
	}
	news = collective.BroadcastValue(c, news)
	if s.sets = news.Sets; len(news.Collisions) == 0 {
		return false, nil
	}
	for _, print := range news.Collisions {
		s.prints.collided[print] = true
	}
	return true, s.makeRecords()
}
