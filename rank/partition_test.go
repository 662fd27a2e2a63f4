package rank

import (
	"bytes"
	"context"
	"encoding/csv"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"testing"

	"hitucc/encode"
	"hitucc/internal/analysis/keys"
	"hitucc/internal/analysis/recommend"
	"hitucc/internal/engine"
	"hitucc/internal/testing/brute"
)

// writeRows returns the path of a new CSV file.
func writeRows(t *testing.T, header []string, rows [][]string) string {
	var text bytes.Buffer
	if err := csv.NewWriter(&text).WriteAll(append([][]string{header}, rows...)); err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "t.csv")
	if err := os.WriteFile(path, text.Bytes(), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// inBlocks returns a setting that reads the rows from a file, into parts of a few rows.
func inBlocks(t *testing.T, r *rand.Rand, table *encode.Table, rows [][]string) setting {
	s := randomSetting(r)
	s.path, s.local.MaxDelay = writeRows(t, table.Names, rows), 0
	s.job.Request.Input.KeepEmptyRows = true
	s.job.Tuning.Strategy, s.job.Tuning.PartRows, s.job.Tuning.PrintBits = engine.StrategyPartition, pick(r, 3, 8, 20), pick(r, 0, 8, 8, 3)
	return s
}

// skewed returns rows with heavy values, nulls, and now and then a row that repeats one far above.
func skewed(r *rand.Rand, rows, columns int) [][]string {
	table := brute.Table(r, rows, columns)
	for c := range columns {
		heavy, share := pick(r, "", "0", "heavy"), pick(r, 0, 0, 0.3, 0.9)
		for _, row := range table {
			if r.Float64() < share {
				row[c] = heavy
			}
		}
	}
	if rows > 3 && r.IntN(4) == 0 {
		table[rows-1-r.IntN(2)] = slices.Clone(table[r.IntN(2)])
	}
	return table
}

func topOf(t *testing.T, o *keys.Outcome) []recommend.Candidate {
	best, err := recommend.Top(o, 4)
	if err != nil {
		t.Fatal(err)
	}
	return best
}

func TestBlocksGiveWhatTheWholeTableGives(t *testing.T) {
	for seed := range seeds(240) {
		r := rand.New(rand.NewPCG(uint64(seed), 12))
		columns := 2 + r.IntN(8)
		rows := skewed(r, pick(r, 0, 1, 2, 9, 30, 60, 120), columns)
		rules, choice := randomRules(r, rows, columns)
		table := tableOf(rows, columns)
		s := inBlocks(t, r, table, rows)
		s.job.Request.MaxSize, s.job.Request.Limit, s.job.Ranked = rules.MaxSize, pick(r, 0, 0, 0, 2), r.IntN(3) == 0
		want := brute.Keys(rows, columns, rules)
		if s.job.Request.Limit > 0 {
			want = want[:min(len(want), s.job.Request.Limit)]
		}

		got, whole := s.find(t, table, choice), setting{ranks: 1, job: keys.Job{Request: s.job.Request}}.find(t, table, choice)
		if len(got.Table.Columns) > 0 || got.Folded.Rows != whole.Folded.Rows || !slices.Equal(got.Folded.Forbidden, whole.Folded.Forbidden) {
			t.Fatalf("seed %d, %v: read %d columns whole; got %+v, want %+v", seed, s, len(got.Table.Columns), got.Folded, whole.Folded)
		}
		if a, b := got.Duplicates, whole.Duplicates; (a == nil) != (b == nil) ||
			a != nil && (a.Rows != b.Rows || a.Places != b.Places || choice.Use == nil && a.WholeRows != b.WholeRows) {
			t.Fatalf("seed %d, %v, %+v: duplicates %+v, want %+v", seed, s, rules, a, b)
		}
		if s.job.Ranked && !reflect.DeepEqual(topOf(t, got), topOf(t, whole)) {
			t.Fatalf("seed %d, %v: the best keys are %+v, want %+v", seed, s, topOf(t, got), topOf(t, whole))
		}
		if whole.Close(); !got.Complete || !sameKeys(keysOf(t, got), want) {
			t.Fatalf("seed %d, %v, %+v: the keys are not %v", seed, s, rules, want)
		}
	}
}

// Sets of these widths fill a word, or spill into the next, with lanes of every width.
func TestPartitionFindsTheSetsOfWideTables(t *testing.T) {
	for seed, columns := range widths(57, 64, 65, 130) {
		r := rand.New(rand.NewPCG(uint64(seed), 13))
		rows := skewed(r, 40, columns)
		table := tableOf(rows, columns)
		s := inBlocks(t, r, table, rows)
		s.ranks, s.job.Tuning.PartRows, s.job.Request.MaxSize = 2, 12, 2
		if got, want := keysOf(t, s.find(t, table, encode.Choice{})), brute.Keys(rows, columns, brute.Options{MaxSize: 2}); !sameKeys(got, want) {
			t.Errorf("%d columns in blocks: got %v, want %v", columns, got, want)
		}
		s.path, s.job.Request = "", keys.Request{Keep: engine.KeepSets}
		o := s.find(t, table, encode.Choice{})
		if want := brute.DifferenceSets(o.Folded.Columns); !slices.Equal(o.Sets.Bits, want.Bits) {
			t.Errorf("%d columns: got %d sets, want %d", columns, o.Sets.Len(), want.Len())
		}
		for i, pair := range o.Sets.Pairs {
			if !slices.Equal(o.Sets.Set(i), brute.DifferenceSet(o.Folded.Columns, pair)) {
				t.Fatalf("%d columns: set %d is not that of its rows", columns, i)
			}
		}
	}
}

func TestClosedColumnsAreResumedOnOtherRanks(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 14))
	rows := noise(r, 300, 9, 40)
	for i := range rows {
		rows[i][0] = strconv.Itoa(i % 3)
	}
	table := tableOf(rows, 9)
	for _, choice := range []encode.Choice{{Require: []int{0}}, {}}[:seeds(2)] {
		s := inBlocks(t, r, table, rows)
		s.job.Tuning.PartRows, s.job.Tuning.CheckpointDir = 20, t.TempDir()
		var closed []int
		for stopped := true; stopped; {
			ctx, cancel := context.WithCancel(t.Context())
			s.ranks, s.job.Hooks.Notice = 1+r.IntN(4), func(notice string) {
				if notice[0] == 's' { // saved
					cancel()
				}
			}
			o, err := s.try(ctx, table, choice)
			if cancel(); err != nil {
				t.Fatal(err)
			}
			got := keysOf(t, o)
			if stopped = !o.Complete; !stopped {
				if want := brute.Keys(rows, 9, brute.Options{Require: choice.Require}); !sameKeys(got, want) || len(closed) < 2 {
					t.Errorf("after closing %v: got %v, want %v", closed, got, want)
				}
			} else if state, _ := savedState(t, s.job.Tuning.CheckpointDir); !state.Partitioned {
				if len(state.ClosedColumns) <= len(closed) || !state.Spread {
					t.Fatalf("closed %v after %v", state.ClosedColumns, closed)
				}
				closed = state.ClosedColumns
			}
		}
	}
}

// The noise has too many sets to find them all.
func TestALimitBoundsPartition(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 15))
	rows := noise(r, 6000, 120, 2)
	for i := range rows {
		rows[i][5] = strconv.Itoa(i)
	}
	table := tableOf(rows, 120)
	s := inBlocks(t, r, table, rows)
	s.ranks, s.job.Tuning.PartRows, s.job.Tuning.PrintBits, s.job.Request.Limit = 2, 0, 0, 1
	if o := s.find(t, table, encode.Choice{}); !sameKeys(keysOf(t, o), [][]int{{5}}) || o.Sets.Len() > 20_000 {
		t.Errorf("the first key took %d sets", o.Sets.Len())
	}
}
