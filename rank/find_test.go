package rank

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"hitucc/encode"
	"hitucc/internal/analysis/keys"
	"hitucc/internal/base/fault"
	"hitucc/internal/core/diffset"
	"hitucc/internal/engine"
	"hitucc/internal/testing/brute"
)

func randomRules(r *rand.Rand, rows [][]string, columns int) (brute.Options, encode.Choice) {
	choice := encode.Choice{
		DistinctRows: r.IntN(3) == 0, Nulls: pick(r, encode.NullsEqual, encode.NullsDistinct, encode.NullsForbid),
	}
	if r.IntN(4) == 0 {
		choice.Use = slices.Sorted(slices.Values(r.Perm(columns)[:1+r.IntN(columns)]))
	}
	if r.IntN(3) == 0 {
		for _, c := range r.Perm(columns)[:min(columns, 1+r.IntN(2))] {
			forbidden := choice.Nulls == encode.NullsForbid && slices.ContainsFunc(rows, func(row []string) bool { return row[c] == "" })
			if !forbidden && (choice.Use == nil || slices.Contains(choice.Use, c)) {
				choice.Require = append(choice.Require, c)
			}
		}
	}
	return brute.Options{
		DistinctRows: choice.DistinctRows, Use: choice.Use, Require: choice.Require,
		NullsDistinct: choice.Nulls == encode.NullsDistinct, NullsForbid: choice.Nulls == encode.NullsForbid,
		MaxSize: pick(r, 0, 0, 0, 1, 2, 4),
	}, choice
}

func TestKeysAgreeWithBruteForce(t *testing.T) {
	for seed := range seeds(600) {
		r := rand.New(rand.NewPCG(uint64(seed), 1))
		columns := 1 + r.IntN(11)
		rows := brute.Table(r, pick(r, 0, 1, 2, 3, 8, 20, 40, 70), columns)
		rules, choice := randomRules(r, rows, columns)
		s := randomSetting(r)
		s.job.Request.MaxSize, s.job.Request.Limit = rules.MaxSize, pick(r, 0, 0, 0, 1, 5, 1000)
		if r.IntN(3) == 0 && s.job.Tuning.Strategy != engine.StrategyPairs && s.job.Tuning.Strategy != engine.StrategyPartition {
			rules.Tolerance = r.IntN(5)
			s.job.Request.Tolerance = strconv.Itoa(rules.Tolerance)
		}
		want := brute.Keys(rows, columns, rules)
		if s.job.Request.Limit > 0 {
			want = want[:min(len(want), s.job.Request.Limit)]
		}

		o := s.find(t, tableOf(rows, columns), choice)
		if got := keysOf(t, o); !sameKeys(got, want) || !o.Complete {
			t.Fatalf("seed %d, %v, %+v, limit %d:\ngot  %v\nwant %v", seed, s, rules, s.job.Request.Limit, got, want)
		}
		if s.job.Request.Limit == 0 && o.Tally.Total().Int64() != int64(len(want)) {
			t.Fatalf("seed %d: counted %v keys, want %d", seed, o.Tally.Total(), len(want))
		}
		if rules.MaxSize == 0 && (len(want) == 0) != (o.Duplicates != nil) {
			t.Fatalf("seed %d: %d keys, but duplicates %+v", seed, len(want), o.Duplicates)
		}
		if o.Excess != nil && !rules.DistinctRows {
			for _, key := range want {
				if got, want := o.Excess(key), brute.Excess(rows, key, rules.NullsDistinct); got != want {
					t.Fatalf("seed %d: %v has excess %d, want %d", seed, key, got, want)
				}
			}
		}
	}
}

// Brute force cannot try all combinations of so many columns, so they are bounded in size.
func TestWidthsAroundWordBoundaries(t *testing.T) {
	for i, columns := range widths(63, 64, 65, 127, 128, 129) {
		r := rand.New(rand.NewPCG(uint64(i), 2))
		rows := noise(r, 14, columns, 6)
		table, want := tableOf(rows, columns), brute.Keys(rows, columns, brute.Options{MaxSize: 2})
		for range seeds(4) {
			s := randomSetting(r)
			s.job.Request.MaxSize, s.job.Tuning.Algorithm = 2, engine.MMCS
			o := s.find(t, table, encode.Choice{})
			if got := keysOf(t, o); len(want) == 0 || len(o.Folded.Columns) != columns || !sameKeys(got, want) {
				t.Fatalf("%d columns, %v: got %d keys, want %d", columns, s, len(got), len(want))
			}
		}
	}
}

// Each row differs from the first in one column, so the only key is all of them.
func TestOneKeyOfAllColumns(t *testing.T) {
	for _, columns := range widths(64, 65, 128, 129) {
		rows := [][]string{slices.Repeat([]string{"0"}, columns)}
		var all []int
		for c := range columns {
			rows, all = append(rows, slices.Clone(rows[0])), append(all, c)
			rows[c+1][c] = "1"
		}
		for _, strategy := range []engine.Strategy{engine.StrategyPairs, engine.StrategySample} {
			s := setting{ranks: 2, job: keys.Job{Tuning: engine.Tuning{Strategy: strategy, Threads: 2}}}
			if got := keysOf(t, s.find(t, tableOf(rows, columns), encode.Choice{})); !sameKeys(got, [][]int{all}) {
				t.Errorf("%d columns, %s: got %v", columns, strategy, got)
			}
		}
	}
}

// overlapping has the difference sets AB, AC and BC, and those are its keys too.
var overlapping = [][]string{{"x", "x", "x"}, {"y", "y", "x"}, {"y", "x", "y"}, {"x", "y", "y"}}

func TestOracleTriesEachChoiceOfCriticalSets(t *testing.T) {
	s := setting{ranks: 1, job: keys.Job{Tuning: engine.Tuning{Strategy: engine.StrategyPairs, Algorithm: engine.Oracle}}}
	if got := keysOf(t, s.find(t, tableOf(overlapping, 3), encode.Choice{})); !sameKeys(got, [][]int{{0, 1}, {0, 2}, {1, 2}}) {
		t.Errorf("got %v", got)
	}
}

func TestSetsAreCompleteAndKnownOnesAreUsed(t *testing.T) {
	for seed := range seeds(120) {
		r := rand.New(rand.NewPCG(uint64(seed), 4))
		columns := 1 + r.IntN(9)
		rows := brute.Table(r, r.IntN(50), columns)
		vectors, old := brute.Vectors(rows, columns), r.IntN(len(rows)+1)
		s := randomSetting(r)
		s.job.Request.Keep = engine.KeepSets
		s.known = diffset.Known{Sets: brute.DifferenceSets(brute.Vectors(rows[:old], columns)), Rows: pick(r, 0, old)}
		o := s.find(t, tableOf(rows, columns), encode.Choice{})
		got, want := o.Folded.UnfoldSets(o.Sets, columns), brute.DifferenceSets(vectors)
		if !slices.Equal(got.Bits, want.Bits) {
			t.Fatalf("seed %d, %v: got sets %b, want %b", seed, s, got.Bits, want.Bits)
		}
		for i, pair := range got.Pairs {
			if !slices.Equal(got.Set(i), brute.DifferenceSet(vectors, pair)) {
				t.Fatalf("seed %d: rows %v do not give %b", seed, pair, got.Set(i))
			}
		}

		rules, choice := randomRules(r, rows, columns)
		s.job.Request.Keep, s.job.Request.MaxSize = engine.KeepAll, rules.MaxSize
		if got, want := keysOf(t, s.find(t, tableOf(rows, columns), choice)), brute.Keys(rows, columns, rules); !sameKeys(got, want) {
			t.Fatalf("seed %d, %v, %+v: got %v, want %v", seed, s, rules, got, want)
		}
	}
}

func TestStreamGivesEachKeyOnce(t *testing.T) {
	for seed := range seeds(24) {
		r := rand.New(rand.NewPCG(uint64(seed), 5))
		rows := brute.Table(r, 60, 12)
		s := randomSetting(r)
		var got [][]int
		s.job.Hooks.Stream = func(keys [][]int) error {
			for _, key := range keys {
				got = append(got, slices.Clone(key))
			}
			return nil
		}
		if o := s.find(t, tableOf(rows, 12), encode.Choice{}); o.Keys != nil {
			if s.job.Tuning.Strategy == engine.StrategyPairs {
				t.Errorf("seed %d: complete sets, but no stream", seed)
			}
			got = append(got, keysOf(t, o)...)
		}
		if brute.SortKeys(got); !sameKeys(got, brute.Keys(rows, 12, brute.Options{})) {
			t.Fatalf("seed %d, %v: got %v", seed, s, got)
		}
	}
}

func TestStreamErrorEndsAllRanks(t *testing.T) {
	full := errors.New("disk full")
	s := setting{ranks: 3, job: keys.Job{Tuning: engine.Tuning{Strategy: engine.StrategyPairs, Threads: 2}, Hooks: keys.Hooks{Stream: func([][]int) error { return full }}}}
	table := tableOf(noise(rand.New(rand.NewPCG(6, 6)), 100, 24, 3), 24)
	if _, err := s.try(t.Context(), table, encode.Choice{}); !errors.Is(err, full) {
		t.Errorf("got %v", err)
	}
}

// Forty pairs of twins make one folded key stand for 2^40 keys.
func TestAStopEndsAnEndlessStream(t *testing.T) {
	rows := [][]string{slices.Repeat([]string{"0"}, 80)}
	for c := range 40 {
		rows = append(rows, slices.Clone(rows[0]))
		rows[c+1][2*c], rows[c+1][2*c+1] = "1", "1"
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	s := setting{ranks: 2, job: keys.Job{Tuning: engine.Tuning{Strategy: engine.StrategyPairs}, Hooks: keys.Hooks{Stream: func([][]int) error { cancel(); return nil }}}}
	if o, err := s.try(ctx, tableOf(rows, 80), encode.Choice{}); err != nil || o.Complete {
		t.Errorf("got %+v, %v; want an incomplete result", o, err)
	}
}

func TestDuplicatesAreDescribed(t *testing.T) {
	rows := [][]string{{"a", "1", "p"}, {"b", "2", "q"}, {"b", "2", "q"}, {"a", "1", "r"}}
	for _, c := range []struct {
		choice encode.Choice
		want   keys.Duplicates
	}{
		{encode.Choice{}, keys.Duplicates{Rows: 1, Places: [2]string{"line 3", "line 4"}, WholeRows: true}},
		{encode.Choice{Use: []int{0, 1}}, keys.Duplicates{Rows: 2, Places: [2]string{"line 3", "line 4"}}},
		{encode.Choice{Use: []int{0, 1}, DistinctRows: true}, keys.Duplicates{Rows: 1, Places: [2]string{"line 2", "line 5"}}},
	} {
		if got := (setting{ranks: 2}).find(t, tableOf(rows, 3), c.choice).Duplicates; got == nil || got.Rows != c.want.Rows || got.Places != c.want.Places || got.WholeRows != c.want.WholeRows {
			t.Errorf("%+v: got %+v, want %+v", c.choice, got, c.want)
		}
	}
}

func TestAShareOfRowsRoundsDown(t *testing.T) {
	rows := make([][]string, 199)
	for i := range rows {
		rows[i] = []string{strconv.Itoa(i)}
	}
	s := setting{ranks: 1, job: keys.Job{Request: keys.Request{Tolerance: "1%"}}}
	if got := s.find(t, tableOf(rows, 1), encode.Choice{}).Tolerance; got != 1 {
		t.Errorf("1%% of 199 rows is %d", got)
	}
	s.job.Tuning.Strategy = engine.StrategyPairs
	if _, err := s.try(context.Background(), tableOf(rows, 1), encode.Choice{}); fault.Status(err) != fault.BadInput {
		t.Errorf("near-keys by pairs: %v", err)
	}
}
