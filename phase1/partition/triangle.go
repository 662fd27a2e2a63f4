package partition

import (
	"math"
	"math/bits"
)

// shards returns an even number of shards, of which any two make a part.
func (s *Search) shards(n *node) int {
	most := s.mostRows(s.layout.cut(n.closed))
	return 2 * ((n.count + most - 1) / most)
}

// triangle closes a node without a pivot. Its rows fall into shards, and each two
// of those meet in one pass of a round-robin tournament.
func (s *Search) triangle(n *node) error {
	shards := s.shards(n)
	for round := range shards - 1 {
		p := &pass{question: n.question, rows: n.rows, buckets: shards / 2, heavy: math.MaxInt, cut: s.layout.cut(n.closed)}
		p.route = func(w *worker, c *chunk) error {
			for _, row := range w.rows {
				shard, _ := bits.Mul64(uint64(c.first+int(row))*0x9e3779b97f4a7c15, uint64(shards))
				w.buckets = append(w.buckets, uint32(match(int(shard), round, shards)))
			}
			return nil
		}
		if _, _, err := s.run(p); err != nil {
			return err
		}
		if _, done := s.pivot(n); done {
			break
		}
	}
	n.count = 0 // no rows are left to close
	return nil
}

// match returns where a shard plays in a round. The last shard stays at table 0,
// and the others stand in a circle that turns, each facing the one across.
func match(shard, round, shards int) int {
	circle := shards - 1
	if shard == circle {
		return 0
	}
	place := (shard + circle - round) % circle
	return min(place, circle-place)
}
