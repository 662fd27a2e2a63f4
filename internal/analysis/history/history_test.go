package history

import (
	"context"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"hitucc/collective"
	"hitucc/encode"
	"hitucc/internal/analysis/keys"
	"hitucc/internal/core/codes"
	"hitucc/internal/core/diffset"
	"hitucc/internal/source"
	"hitucc/internal/testing/brute"
	"hitucc/rank"
)

func TestOnlySetsThatLostARowAreDropped(t *testing.T) {
	sets := diffset.New(2)
	sets.Append([]uint64{1}, diffset.Pair{0, 5})
	sets.Append([]uint64{2}, diffset.Pair{2, 3})
	if known := surviving(sets, 8, []uint32{1, 4, 7}); known.Rows != 5 || !reflect.DeepEqual(known.Sets.Pairs, []diffset.Pair{{0, 3}, {1, 2}}) {
		t.Errorf("got %d rows and pairs %v", known.Rows, known.Sets.Pairs)
	}
	if known := surviving(sets, 8, []uint32{3}); known.Rows != 0 || !reflect.DeepEqual(known.Sets.Pairs, []diffset.Pair{{0, 4}}) {
		t.Errorf("got %d rows and pairs %v", known.Rows, known.Sets.Pairs)
	}
}

func TestSampleIsUniformAndSeeded(t *testing.T) {
	const draws = 10_000
	counts := map[string]int{}
	for seed := range uint64(draws) {
		counts[fmt.Sprint(Sample(5, 2, seed))]++
	}
	for rows, count := range counts { // the standard deviation is 30
		if len(counts) != 10 || count < 880 || count > 1120 {
			t.Errorf("%s, one of %d samples, came %d times in %d", rows, len(counts), count, draws)
		}
	}
	// Scripts may rely on a seed's sample.
	if got := fmt.Sprint(Sample(1000, 3, 0), Sample(3, 10, 0)); got != "[216 565 969] [0 1 2]" {
		t.Errorf("got %s", got)
	}
}

func TestNarrowingKeepsTheSets(t *testing.T) {
	vectors := func(t *encode.Table, rule encode.NullRule) (columns []codes.Vector) {
		for i := range t.Columns {
			columns = append(columns, t.Columns[i].Under(rule))
		}
		return columns
	}
	const seeds, old, columns = 60, 150, 7
	narrowings := 0
	for seed := range uint64(seeds) {
		r, rule := rand.New(rand.NewPCG(seed, 9)), []encode.NullRule{encode.NullsEqual, encode.NullsDistinct}[seed%2]
		rows := brute.Table(r, old+1+r.IntN(10), columns)
		for i, row := range rows { // like a date, and a counter that starts again each day
			row[0], row[1] = fmt.Sprint(i/20), fmt.Sprint(i%20+r.IntN(2))
		}
		code := func(rows [][]string) *encode.Table {
			return encode.FromRecords(make([]string, columns), rows).Apply(encode.Rules{Nulls: []string{""}}, 1)
		}
		whole := problem{code(rows), rule, diffset.Known{Sets: brute.DifferenceSets(vectors(code(rows[:old]), rule)), Rows: old}}
		if _, kept := whole.narrowed(1); kept != nil {
			narrowings++
		}
		alone := Ranks{Comm: collective.Solo(), Threads: 1, Find: func(ctx context.Context, from source.Source, r keys.Request) (*keys.Outcome, error) {
			return rank.Find(ctx, collective.Solo(), keys.Job{Source: from, Request: r})
		}}
		got, err := alone.findSets(t.Context(), whole)
		if err != nil {
			t.Fatal(err)
		}
		all := vectors(whole.table, rule)
		if want := brute.DifferenceSets(all); !slices.Equal(got.Bits, want.Bits) {
			t.Fatalf("seed %d: got sets %b, want %b", seed, got.Bits, want.Bits)
		}
		for i, pair := range got.Pairs {
			if !slices.Equal(got.Set(i), brute.DifferenceSet(all, pair)) {
				t.Fatalf("seed %d: rows %v do not give set %b", seed, pair, got.Set(i))
			}
		}
	}
	if narrowings < seeds/2 {
		t.Errorf("only %d of %d tables were narrowed", narrowings, seeds)
	}
}
