package e2e

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"hitucc/internal/testing/brute"
)

// ways covers each strategy with each search, with and without mpirun.
var ways = []struct {
	ranks int
	flags []string
}{
	{alone, nil},
	{alone, []string{"--strategy", "pairs", "--search", "oracle", "--threads", "3", "--batches", "1000"}},
	{alone, []string{"--strategy", "sample", "--threads", "1"}},
	{alone, []string{"--strategy", "partition", "--part-rows", "500", "--search", "oracle"}},
	{1, []string{"--strategy", "pairs"}},
	{2, nil},
	{2, []string{"--strategy", "sample", "--search", "oracle", "--threads", "2"}},
	{3, []string{"--strategy", "pairs", "--threads", "2", "--batches", "13"}},
	{3, []string{"--strategy", "partition", "--part-rows", "200", "--threads", "2"}},
	{4, []string{"--strategy", "sample"}},
	{5, []string{"--strategy", "pairs", "--search", "oracle", "--batches", "2"}},
}

func randomRows(r *rand.Rand, rows, columns, values int) [][]string {
	table := make([][]string, rows)
	for i := range table {
		for range columns {
			table[i] = append(table[i], fmt.Sprint(r.IntN(values)))
		}
	}
	return table
}

func TestEveryWayGivesTheKeysOfBruteForce(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	// The last column tells all rows apart, so these tables have keys.
	numbered := func(rows [][]string) [][]string {
		for i := range rows {
			rows[i] = append(rows[i], fmt.Sprint(i))
		}
		return rows
	}
	for _, c := range []struct {
		name    string
		rows    [][]string
		flags   []string
		options brute.Options
	}{
		{"several blocks", randomRows(r, 2100, 6, 150), nil, brute.Options{}},
		{"twins and nulls", numbered(brute.Table(r, 60, 11)), []string{"--nulls", "distinct"}, brute.Options{NullsDistinct: true}},
		{"wider than two words", randomRows(r, 14, 130, 9), []string{"--max-size", "2"}, brute.Options{MaxSize: 2}},
		{"fewer rows than ranks", numbered(randomRows(r, 3, 6, 2)), nil, brute.Options{}},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			columns := len(c.rows[0])
			table, keys := writeTable(t, c.rows, columns), brute.Keys(c.rows, columns, c.options)
			if len(keys) < 2 {
				t.Fatalf("a table with %d keys shows too little", len(keys))
			}
			for _, way := range ways {
				cmd := command(t, way.ranks, slices.Concat(way.flags, c.flags, []string{"--format", "indexes", table})...)
				if got, want := succeed(t, cmd), indexes(keys); got != want {
					t.Errorf("%s\ngot:\n%.500s\nwant:\n%.500s", cmd, got, want)
				}
			}
		})
	}
}

func TestTablesThatNeedNoSearch(t *testing.T) {
	for name, c := range map[string]struct{ table, want string }{
		"one row":        {"a,b\n1,2\n", "\n"},
		"duplicate rows": {"a,b\n1,2\n3,4\n1,2\n", ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			table := writeFile(t, "table.csv", c.table)
			for _, strategy := range []string{"pairs", "sample", "partition"} {
				if got := succeed(t, command(t, 3, "--strategy", strategy, "--format", "indexes", table)); got != c.want {
					t.Errorf("%s gave %q, want %q", strategy, got, c.want)
				}
			}
		})
	}
}
