package spread_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
	"time"

	"hitucc/collective"
	"hitucc/encode"
	"hitucc/internal/core/codes"
	"hitucc/internal/core/groups"
	"hitucc/internal/spread"
	"hitucc/internal/testing/brute"
	"hitucc/internal/testing/spreadtest"
)

const columns = 4

// randomTable has nulls, two files, and rows that take several lines.
func randomTable(r *rand.Rand) *encode.Table {
	t := encode.FromRecords([]string{"a", "b", "c", "d"}, brute.Table(r, r.IntN(60), columns))
	t.Origins = encode.Origins{Files: []string{"one", "two"}}
	for row, line := 0, 2; row < t.Rows; row, line = row+1, line+1+r.IntN(4)/3 {
		t.Origins.Add(row, 2*row/t.Rows, line)
	}
	return t.Apply(encode.Rules{Nulls: []string{""}}, 1)
}

// check is collective, and gets the same random numbers on all ranks.
type check func(r *rand.Rand, whole *encode.Table, table *spread.Table) error

// onRandomTables runs a check on 1 to 7 ranks, with random blocks, workers and
// delays, and often so little memory that the stores spill.
func onRandomTables(t *testing.T, do check) {
	t.Parallel()
	seeds := uint64(28)
	if testing.Short() {
		seeds = 7
	}
	for seed := range seeds {
		err := collective.Local(1+int(seed%7), collective.LocalOptions{Seed: seed, MaxDelay: time.Duration(seed%3/2) * time.Millisecond}, func(c *collective.Comm) error {
			r := rand.New(rand.NewPCG(seed, 1))
			whole := randomTable(r)
			o := spread.Options{Threads: 1 + (c.Rank()+r.IntN(3))%3, PartRows: r.IntN(4) * 3, Memory: int64(r.IntN(3) * 500), Exact: true}
			table, closeTable, err := spreadtest.Of(c, whole, 1+r.IntN(20), seed, o)
			defer closeTable()
			if err != nil {
				return err
			}
			return c.Agree(do(r, whole, table))
		})
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
	}
}

// differs compares two things by how they print.
func differs(what string, got, want any) error {
	if fmt.Sprint(got) == fmt.Sprint(want) {
		return nil
	}
	return fmt.Errorf("%s: got %v, want %v", what, got, want)
}

// joined returns the lists of all ranks on each, sorted.
func joined(c *collective.Comm, own []string) []string {
	return slices.Sorted(slices.Values(collective.BroadcastValue(c, slices.Concat(collective.GatherValues(c, own)...))))
}

// describe gives a row's place, and its values in the columns at the positions.
func describe(t *encode.Table, row int, positions []int) string {
	file, line := t.Origins.Of(row)
	text := t.Origins.Files[file] + ":" + strconv.Itoa(line)
	for _, position := range positions {
		text += fmt.Sprintf(" %q %v", t.Column(position).Value(row), t.Column(position).IsNull(row))
	}
	return text
}

func groupsOf(t *encode.Table, positions []int) *groups.Groups {
	var vectors []*codes.Vector
	for _, position := range positions {
		vectors = append(vectors, &t.Column(position).Codes)
	}
	return groups.Of(t.Rows, vectors...)
}

func TestBlocksHoldEveryRow(t *testing.T) {
	onRandomTables(t, func(_ *rand.Rand, whole *encode.Table, table *spread.Table) error {
		var got, want []string
		err := table.Each(func(b spread.Block) error {
			for row := range b.Rows {
				got = append(got, fmt.Sprint(b.First+row, describe(b.Table, row, table.Positions)))
			}
			return nil
		})
		for row := range whole.Rows {
			want = append(want, fmt.Sprint(row, describe(whole, row, table.Positions)))
		}
		slices.Sort(want)
		return errors.Join(err, differs("rows", joined(table.Comm, got), want), differs("count", table.Rows, whole.Rows))
	})
}
