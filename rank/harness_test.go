package rank

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
	"time"

	"hitucc/collective"
	"hitucc/encode"
	"hitucc/internal/job"
)

// setting is all about a run that must not bear on its keys.
type setting struct {
	ranks int
	local collective.LocalOptions
	job   job.Job
}

func (s setting) String() string {
	return fmt.Sprintf("%d ranks %+v, %s, %s, %d threads, %d batches", s.ranks, s.local, s.job.Strategy, s.job.Search, s.job.Threads, s.job.Batches)
}

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

func randomSetting(r *rand.Rand) setting {
	return setting{
		ranks: pick(r, 1, 1, 2, 3, 4, 7),
		local: collective.LocalOptions{
			Seed: r.Uint64(), MaxDelay: pick(r, 0, 200*time.Microsecond), NoWindow: r.IntN(4) == 0, RanksPerNode: r.IntN(3),
		},
		job: job.Job{
			Strategy: pick(r, job.Auto, job.Pairs, job.Sample), Search: pick(r, job.MMCS, job.MMCS, job.Oracle),
			Threads: 1 + r.IntN(3), Batches: pick(r, 0, 1, 3, 9),
		},
	}
}

func seeds(full int) int {
	if testing.Short() {
		return (full + 7) / 8
	}
	return full
}

// tableOf codes rows with the empty field as null.
func tableOf(rows [][]string, columns int) *encode.Table {
	names := make([]string, columns)
	for i := range names {
		names[i] = "c" + strconv.Itoa(i)
	}
	return encode.FromRecords(names, rows).Apply(encode.Rules{Nulls: []string{""}}, 1)
}

func (s setting) try(ctx context.Context, table *encode.Table, choice encode.Choice) (outcome *job.Outcome, err error) {
	s.job.Load = func(context.Context) (*encode.Table, encode.Choice, error) { return table, choice, nil }
	err = collective.Local(s.ranks, s.local, func(c *collective.Comm) error {
		o, err := Find(ctx, c, s.job)
		if c.Rank() == 0 {
			outcome = o
		}
		return err
	})
	return outcome, err
}

func (s setting) find(t *testing.T, table *encode.Table, choice encode.Choice) *job.Outcome {
	t.Helper()
	outcome, err := s.try(t.Context(), table, choice)
	if err != nil {
		t.Fatalf("%v: %v", s, err)
	}
	return outcome
}

// keysOf lists and closes the outcome's keys.
func keysOf(t *testing.T, o *job.Outcome) (keys [][]int) {
	t.Helper()
	if err := o.Keys.Each(func(key []int) bool {
		keys = append(keys, slices.Clone(key))
		return true
	}); err != nil {
		t.Fatal(err)
	}
	if err := o.Keys.Close(); err != nil {
		t.Fatal(err)
	}
	return keys
}

func sameKeys(a, b [][]int) bool { return slices.EqualFunc(a, b, slices.Equal) }

// noise returns rows of independent columns with so many values each.
func noise(r *rand.Rand, rows, columns, values int) [][]string {
	table := make([][]string, rows)
	for i := range table {
		for range columns {
			table[i] = append(table[i], strconv.Itoa(r.IntN(values)))
		}
	}
	return table
}
