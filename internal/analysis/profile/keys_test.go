package profile

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"hitucc/collective"
	"hitucc/internal/analysis/keys"
	"hitucc/internal/base/fault"
	"hitucc/internal/source"
	"hitucc/rank"
)

func (n numbers) outcome(t *testing.T, r keys.Request) *keys.Outcome {
	o := fault.Must(rank.Find(t.Context(), collective.Solo(), keys.Job{Source: &source.Loaded{Table: n.table(n.names())}, Request: r}))
	t.Cleanup(o.Close)
	return o
}

func TestDigestCountsAsIfTwinsWereExpanded(t *testing.T) {
	for seed := range uint64(60) {
		r := rand.New(rand.NewPCG(seed, 9))
		var n numbers
		for rows := 1 + r.IntN(20); len(n) < 10; {
			column := make([]int, rows)
			for i := range column {
				column[i] = r.IntN(5)
			}
			n = append(n, slices.Repeat(numbers{column}, 1+r.IntN(3))...)
		}
		o := n.outcome(t, keys.Request{DistinctRows: true, Limit: []int{0, 0, 7}[r.IntN(3)], Require: n.names()[:r.IntN(2)]})
		count, bySize, holding := 0, make([]int, len(n)+1), map[string]int{}
		if err := o.Keys.Each(func(key []int) bool {
			count++
			bySize[len(key)]++
			for _, position := range key {
				holding[o.Table.Names[position]]++
			}
			return true
		}); err != nil {
			t.Fatal(err)
		}
		k := fault.Must(DigestKeys(o))
		if !k.Complete || k.Count != count || len(k.First) != count || !slices.Equal(k.BySize, bySize[:len(k.BySize)]) ||
			len(k.Shares) != len(holding) || slices.ContainsFunc(k.Shares, func(s Share) bool { return s.Keys != holding[s.Column] }) {
			t.Fatalf("seed %d: got %+v, want %d keys, by size %v, by column %v", seed, k, count, bySize, holding)
		}
	}
}

// pairsOfTwins has one folded key, which stands for 2^pairs.
func pairsOfTwins(pairs int) (n numbers) {
	for pair := range pairs {
		column := make([]int, pairs+1)
		column[pair] = 1
		n = append(n, column, column)
	}
	return n
}

func TestDigestDoesNotExpandTwins(t *testing.T) {
	o, polls := pairsOfTwins(40).outcome(t, keys.Request{}), 0
	o.Stop = func() bool { polls++; return polls > 10*listedKeys }
	k := fault.Must(DigestKeys(o))
	if !k.Complete || k.Count != 1<<40 || len(k.First) != listedKeys || len(k.Shares) != 80 || k.Shares[79].Keys != 1<<39 {
		t.Errorf("complete %t, with %d keys, %d listed, and shares %v", k.Complete, k.Count, len(k.First), k.Shares)
	}
	if _, err := DigestKeys(pairsOfTwins(63).outcome(t, keys.Request{})); !errors.Is(err, fault.ErrInput) {
		t.Errorf("2^63 keys: %v", err)
	}
}
