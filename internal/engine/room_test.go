package engine_test

import (
	"errors"
	"runtime"
	"strings"
	"testing"

	"hitucc/collective"
	"hitucc/encode"
	"hitucc/internal/base/fault"
	"hitucc/internal/base/memory"
	"hitucc/internal/core/keyset"
	"hitucc/internal/engine"
	"hitucc/internal/testing/brute"
)

func TestStepsThatDoNotFitAreRefusedOnAllRanksOrAvoided(t *testing.T) {
	columns := brute.Vectors([][]string{{"x", "x"}, {"x", "y"}, {"y", "x"}}, 2)
	shape := &keyset.Shape{Columns: 2, Twins: [][]int{{0}, {1}}}
	for strategy, want := range map[engine.Strategy]string{engine.StrategyAuto: "", engine.StrategySample: "checking", engine.StrategyPairs: "all pairs"} {
		for _, ranks := range []int{1, 3} {
			if err := collective.Local(ranks, collective.LocalOptions{}, func(c *collective.Comm) error {
				e := engine.New(c, engine.Tuning{Strategy: strategy, Memory: 1, RootMemory: 1}, engine.Hooks{})
				defer e.Close()
				var table *encode.Folded
				if c.Rank() == 0 {
					table = &encode.Folded{Rows: 3, Columns: columns, Twins: shape.Twins}
				}
				e.SetTable(table)
				target := unique(columns)
				target.Output = engine.Output{Shape: shape, MaxSize: 2}
				result, err := e.Search(t.Context(), target)
				if want == "" {
					if err != nil || c.Rank() == 0 && (result.Stats.Strategy != engine.StrategyPartition || result.Tally.Total().Int64() != 1) {
						t.Errorf("auto, rank %d of %d: got %+v, %v", c.Rank(), ranks, result, err)
					}
				} else if fault.Status(err) != fault.Failure || !strings.Contains(err.Error(), want) || c.Rank() == 0 && !errors.Is(err, fault.ErrMemory) {
					t.Errorf("%s, rank %d of %d: got %v", strategy, c.Rank(), ranks, err)
				}
				return nil
			}); err != nil {
				t.Error(err)
			}
		}
	}
}

// The search is far too long to end by itself, and only rank 1 lacks memory.
func TestChecksStopWhenAnyRankPassesItsBound(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux tells the memory in use")
	}
	const triples = 50
	rows, shape := make([][]string, 1+triples), &keyset.Shape{Columns: 3 * triples}
	for column := range shape.Columns {
		shape.Twins = append(shape.Twins, []int{column})
		for row := range rows {
			rows[row] = append(rows[row], map[bool]string{true: "y"}[row == 1+column/3])
		}
	}
	columns := brute.Vectors(rows, shape.Columns)
	if err := collective.Local(2, collective.LocalOptions{}, func(c *collective.Comm) error {
		e := engine.New(c, engine.Tuning{Strategy: engine.StrategySample, Memory: int64(c.Rank())}, engine.Hooks{})
		defer e.Close()
		var table *encode.Folded
		if c.Rank() == 0 {
			table = &encode.Folded{Rows: len(rows), Columns: columns, Twins: shape.Twins}
		}
		e.SetTable(table)
		target := unique(columns)
		target.Pairs, target.Output = engine.Pairs{}, engine.Output{Shape: shape, MaxSize: shape.Columns, Keep: engine.KeepCount}
		if _, err := e.Search(t.Context(), target); fault.Status(err) != fault.Failure || !strings.Contains(err.Error(), "more memory than the limit") {
			t.Errorf("rank %d: got %v", c.Rank(), err)
		}
		return nil
	}); err != nil {
		t.Error(err)
	}
}

func TestKeysTakeAQuarterOfTheMemoryAtMost(t *testing.T) {
	for bound, most := range map[memory.Bound]int64{0: 256 << 20, 1 << 40: 256 << 20, 256 << 20: 64 << 20, 32 << 20: 8 << 20} {
		if got := engine.KeyBytes(bound); got <= 0 || got > most {
			t.Errorf("got %d of %d", got, bound)
		}
	}
}
