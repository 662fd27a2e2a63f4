package recommend

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"hitucc/encode"
	"hitucc/internal/analysis/keys"
	"hitucc/internal/testing/brute"
)

// respell gives a number another kind, length or range, or makes one of them null.
var respell = []func(int) string{
	strconv.Itoa,
	func(v int) string { return strconv.Itoa(v * v * 7919) },
	func(v int) string { return fmt.Sprintf("%d.5", v) },
	func(v int) string { return fmt.Sprintf("x%x", v*v*104729) },
	func(v int) string { return fmt.Sprint("a remark of many words on number ", v) },
	func(v int) string { return strings.Repeat("1", v) },
}

// twinned returns rows in which each of some random columns has up to three spellings, in any order.
func twinned(r *rand.Rand) [][]string {
	rows := make([][]string, 3+r.IntN(60))
	for range 2 + r.IntN(5) {
		values, distinct := r.Perm(len(rows)), []int{2, 4, 9, len(rows) - 1, len(rows)}[r.IntN(5)]
		for range 1 + r.IntN(3) {
			spell := respell[r.IntN(len(respell))]
			for i, v := range values {
				rows[i] = append(rows[i], spell(v%distinct))
			}
		}
	}
	order := r.Perm(len(rows[0]))
	for i, row := range rows {
		rows[i] = nil
		for _, column := range order {
			rows[i] = append(rows[i], row[column])
		}
	}
	return rows
}

// rankExpanded scores every key by itself.
func rankExpanded(t *testing.T, o *keys.Outcome) (all []scored) {
	table := newTraits(o)
	if err := o.Keys.Each(func(key []int) bool {
		s := score{columns: len(key), expected: table.pairs, weighed: len(key) > 0}
		for _, position := range key {
			c := table.of(position)
			s.withNulls, s.bytes, s.expected = s.withNulls+min(c.nulls, 1), s.bytes+c.cost.bytes, s.expected*c.agreement
			if c.kind != identifier {
				s.unfit++
			}
		}
		if o.Excess != nil {
			s.excess = o.Excess(key)
		}
		all = append(all, scored{s, slices.Clone(key)})
		return true
	}); err != nil {
		t.Fatal(err)
	}
	slices.SortStableFunc(all, func(a, b scored) int { return a.compare(b.score) })
	return all
}

func TestTopRanksAsIfTwinsWereExpanded(t *testing.T) {
	for seed := range uint64(150) {
		r := rand.New(rand.NewPCG(seed, 4))
		rows := twinned(r)
		choice := encode.Choice{DistinctRows: true, Nulls: []encode.NullRule{encode.NullsEqual, encode.NullsDistinct}[r.IntN(2)]}
		if r.IntN(4) == 0 {
			choice.Require = []int{r.IntN(len(rows[0]))}
		}
		o := search(t, tableOf(rows, len(rows[0])), choice, []string{"", "", "2"}[r.IntN(3)])
		all := rankExpanded(t, o)
		for _, n := range []int{1, 2, 5, 40} {
			got, want := top(t, o, n), all[:min(n, len(all))]
			if !o.Complete || !slices.EqualFunc(got, want, func(c Candidate, s scored) bool {
				return slices.Equal(c.Key, s.key) && c.ExpectedCollisions == s.expected && c.Excess == s.excess
			}) {
				t.Fatalf("seed %d: the best %d are\n%v, not\n%v", seed, n, got, want)
			}
		}
	}
}

// pairsOfTwins has one folded key, which stands for 2^n. The second twin of each pair is the shorter.
func pairsOfTwins(n int) [][]string {
	rows := make([][]string, n+1)
	for i := range rows {
		for pair := range n {
			bit := "0"
			if pair == i {
				bit = "1"
			}
			rows[i] = append(rows[i], "v"+bit, bit)
		}
	}
	return rows
}

func TestTopDoesNotExpandTwins(t *testing.T) {
	o := search(t, tableOf(pairsOfTwins(40), 80), encode.Choice{}, "")
	polls := 0
	o.Stop = func() bool { polls++; return polls > 10_000 }
	want := make([]int, 40)
	for i := range want {
		want[i] = 2*i + 1
	}
	if best := top(t, o, 3); !o.Complete || len(best) != 3 || !slices.Equal(best[0].Key, want) {
		t.Errorf("complete %t after %d steps: %v", o.Complete, polls, best)
	}
}

func TestAStoppedRankingSaysSoAndHoldsTrueKeys(t *testing.T) {
	rows := pairsOfTwins(12)
	for _, allowed := range []int{0, 1, 30, 200} {
		o := search(t, tableOf(rows, 24), encode.Choice{}, "")
		polls := 0
		o.Stop = func() bool { polls++; return polls > allowed }
		best := top(t, o, 4000)
		if o.Complete || len(best) == 0 || len(best) > allowed+1 {
			t.Errorf("complete %t, with %d keys after %d steps", o.Complete, len(best), allowed)
		}
		for _, c := range best {
			if len(c.Key) != 12 || brute.Excess(rows, c.Key, false) > 0 {
				t.Errorf("%v is no minimal key", c.Key)
			}
		}
	}
}
