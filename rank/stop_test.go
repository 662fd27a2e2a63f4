package rank

import (
	"context"
	"math/rand/v2"
	"slices"
	"strconv"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"hitucc/encode"
	"hitucc/internal/base/fault"
	"hitucc/internal/core/diffset"
	"hitucc/internal/engine"
	"hitucc/internal/testing/brute"
)

// countdown is a context that ends when it has been polled so many times.
type countdown struct {
	context.Context //nolint:containedctx // it is one
	cancel          func()
	polls           atomic.Int64
}

func endAfter(t *testing.T, polls int) *countdown {
	c := new(countdown)
	c.Context, c.cancel = context.WithCancel(t.Context())
	c.polls.Store(int64(polls))
	return c
}

func (c *countdown) Err() error {
	if c.polls.Add(-1) < 0 {
		c.cancel()
	}
	return c.Context.Err()
}

// A stop may come within a sample, a merge, a check or an answer of the oracle.
func TestAStopAtAnyPollGivesTrueKeysAndResumes(t *testing.T) {
	withKeys := 0
	for seed := range max(4, seeds(12)) {
		r := rand.New(rand.NewPCG(uint64(seed), 13))
		const columns = 10
		rows, dir := noise(r, 40, columns, 3+r.IntN(3)), t.TempDir()
		table, s := tableOf(rows, columns), randomSetting(r)
		var rules brute.Options
		switch s.ranks, s.local.MaxDelay = min(s.ranks, 3), 0; seed % 4 {
		case 0:
			rules.Tolerance = 1 + r.IntN(3)
			s.job.Tuning.Strategy, s.job.Request.Tolerance = engine.StrategySample, strconv.Itoa(rules.Tolerance)
		case 1:
			s.job.Tuning.Strategy = engine.StrategySample
		case 2:
			s.job.Tuning.Strategy, s.path = engine.StrategyPartition, writeRows(t, table.Names, rows)
		}
		s.job.Tuning.CheckpointDir = dir
		want := brute.Keys(rows, columns, rules)
		for most := 16; ; most *= 2 {
			o, err := s.try(endAfter(t, r.IntN(most)), table, encode.Choice{})
			if fault.Status(err) == fault.Incomplete {
				continue // while reading
			} else if err != nil {
				t.Fatalf("seed %d, %v: %v", seed, s, err)
			}
			got := keysOf(t, o)
			isKey := func(key []int) bool {
				return slices.ContainsFunc(want, func(k []int) bool { return slices.Equal(k, key) })
			}
			if o.Complete && !sameKeys(got, want) || slices.ContainsFunc(got, func(key []int) bool { return !isKey(key) }) {
				t.Fatalf("seed %d, %v, complete %t:\ngot  %v\nwant %v", seed, s, o.Complete, got, want)
			}
			if o.Complete {
				break
			}
			withKeys += min(1, len(got))
		}
	}
	if withKeys == 0 {
		t.Error("no stopped run had keys")
	}
}

func TestAResumedRunTellsWhetherItGotFurther(t *testing.T) {
	rows := noise(rand.New(rand.NewPCG(1, 1)), 40, 10, 4)
	table, s := tableOf(rows, 10), setting{ranks: 1}
	s.job.Tuning = engine.Tuning{Strategy: engine.StrategySample, CheckpointDir: t.TempDir()}
	stalls := func(polls int) bool {
		o := fault.Must(s.try(endAfter(t, polls), table, encode.Choice{}))
		if o.Close(); o.Complete || !o.Saved.Exists {
			t.Fatalf("after %d polls: complete %t, %+v", polls, o.Complete, o.Saved)
		}
		return o.Saved.Stalled
	}
	if got, want := []bool{stalls(0), stalls(0), stalls(100), stalls(0)}, []bool{false, true, false, true}; !slices.Equal(got, want) {
		t.Errorf("stalled %v, want %v", got, want)
	}
}

func TestAStopEndsTheDescribingOfColumnsInBlocks(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		rows := noise(rand.New(rand.NewPCG(1, 1)), 30, 9, 5)
		table, described := tableOf(rows, 9), 0
		s := setting{ranks: 1, path: writeRows(t, table.Names, rows)}
		s.job.Tuning.Strategy, s.job.Ranked = engine.StrategyPartition, true
		s.job.Hooks.Progress = func(p engine.Progress) {
			if p.Phase == "describing columns" {
				if described++; described > 4 {
					cancel()
					time.Sleep(time.Second) // of the test's own clock
				}
			}
		}
		o, err := s.try(ctx, table, encode.Choice{})
		if err != nil {
			t.Fatal(err)
		}
		defer o.Close()
		best := topOf(t, o)
		if o.Complete || described != 6 || len(best) == 0 {
			t.Fatalf("complete %t after %d columns, with %d keys", o.Complete, described, len(best))
		}
		for _, c := range best {
			if brute.Excess(rows, c.Key, false) > 0 {
				t.Errorf("%v is no key", c.Key)
			}
		}
	})
}

// overdue is a countdown that makes each poll after its end take a second of the test's own clock.
type overdue struct{ *countdown }

func (o overdue) Err() error {
	err := o.countdown.Err()
	if err != nil {
		time.Sleep(time.Second)
	}
	return err
}

// Finding the duplicates is a run's last work, so it makes the last polls.
func TestAStopEndsTheFindingOfDuplicatesInBlocks(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		rows := noise(rand.New(rand.NewPCG(1, 1)), 30, 3, 2)
		table := tableOf(rows, 3)
		s := setting{ranks: 1, path: writeRows(t, table.Names, rows)}
		s.job.Tuning.Strategy = engine.StrategyPartition
		for polls, searched := 0, false; ; polls++ {
			o, err := s.try(overdue{endAfter(t, polls)}, table, encode.Choice{})
			if fault.Status(err) == fault.Incomplete {
				continue // while reading
			} else if err != nil || o.Complete != (o.Duplicates != nil) {
				t.Fatalf("after %d polls: %v, %+v", polls, err, o)
			}
			if o.Close(); o.Complete {
				if !searched || o.Duplicates.Rows != brute.Excess(rows, []int{0, 1, 2}, false) {
					t.Errorf("stopped after the search: %t; %+v", searched, o.Duplicates)
				}
				return
			}
			searched = o.Sets.Len() == 1 && diffset.Size(o.Sets.Set(0)) == 0
		}
	})
}
