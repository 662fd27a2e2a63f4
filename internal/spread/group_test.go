package spread_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"hitucc/encode"
	"hitucc/internal/core/groups"
	"hitucc/internal/spread"
)

func randomGrouping(r *rand.Rand) spread.Grouping {
	positions := r.Perm(columns)[:r.IntN(columns+1)]
	return spread.Grouping{Positions: positions, NotNull: positions[:r.IntN(len(positions)+1)/2]}
}

// naiveGroups groups some rows, in order of first appearance.
func naiveGroups(t *encode.Table, rows []uint32, by spread.Grouping) (all []spread.Group) {
	var used []encode.Column
	for _, position := range by.Positions {
		used = append(used, *t.Column(position))
	}
	firsts, index := groupsOf(t, by.Positions).Firsts(t.Rows), map[uint32]int{}
	for _, row := range rows {
		if slices.ContainsFunc(by.NotNull, func(position int) bool { return t.Column(position).IsNull(int(row)) }) {
			continue
		}
		if i, ok := index[firsts[row]]; ok {
			all[i].Rows, all[i].Second = all[i].Rows+1, min(all[i].Second, int(row))
			continue
		}
		index[firsts[row]] = len(all)
		all = append(all, spread.Group{Key: spread.AppendKey(nil, used, int(row)), Rows: 1, First: int(row), Second: spread.NoRow})
	}
	return all
}

// maybeDropRepeats returns the rows that count.
func maybeDropRepeats(r *rand.Rand, whole *encode.Table, table *spread.Table) ([]uint32, error) {
	if r.IntN(2) == 0 {
		return groups.Range(0, whole.Rows), nil
	}
	return whole.DistinctRows(), table.DropRepeats()
}

func TestGroup(t *testing.T) {
	onRandomTables(t, func(r *rand.Rand, whole *encode.Table, table *spread.Table) error {
		rows, err := maybeDropRepeats(r, whole, table)
		if err != nil {
			return err
		}
		by := randomGrouping(r)
		all, err := table.Group(by, int64(r.IntN(3)*100))
		if err != nil {
			return err
		}
		defer all.Close()
		var mutex sync.Mutex
		var got, want []string
		err = table.Run(all.Bins(), func(worker, bin int) error {
			return all.Each(worker, bin, func(g spread.Group) {
				mutex.Lock()
				defer mutex.Unlock()
				got = append(got, fmt.Sprint(g))
			})
		})
		for _, g := range naiveGroups(whole, rows, by) {
			want = append(want, fmt.Sprint(g))
		}
		slices.Sort(want)
		return errors.Join(err, differs("groups", joined(table.Comm, got), want))
	})
}

func TestRepeats(t *testing.T) {
	onRandomTables(t, func(r *rand.Rand, whole *encode.Table, table *spread.Table) error {
		by := spread.Grouping{Positions: randomGrouping(r).Positions}
		got, err := table.Repeats(by)
		several, want := groupsOf(whole, by.Positions), spread.Repeats{}
		if several.Len() > 0 {
			pair := several.FirstPair()
			want = spread.Repeats{Rows: several.Excess(), Pair: [2]int{int(pair[0]), int(pair[1])}}
		}
		return errors.Join(err, differs("repeats", got, want))
	})
}

func TestDropRepeats(t *testing.T) {
	onRandomTables(t, func(_ *rand.Rand, whole *encode.Table, table *spread.Table) error {
		var got, want []string
		err := errors.Join(table.DropRepeats(), table.Each(func(b spread.Block) error {
			for row := range b.Rows {
				if b.Counts(row, nil) {
					got = append(got, fmt.Sprintf("%03d", b.First+row))
				}
			}
			return nil
		}))
		for _, row := range whole.DistinctRows() {
			want = append(want, fmt.Sprintf("%03d", row))
		}
		return errors.Join(err, differs("rows", joined(table.Comm, got), want), differs("count", table.Kept, len(want)))
	})
}
