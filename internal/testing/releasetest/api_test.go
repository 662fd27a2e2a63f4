package releasetest

import (
	"context"
	"math/big"
	"reflect"
	"testing"
	"time"

	"hitucc/rank"
)

// The Go API of release 6b2707c. This stops compiling if a name goes or a type
// changes. The structs may gain fields.
var (
	options rank.Options
	result  rank.Result

	_ func(context.Context, rank.Options) (rank.Result, error) = rank.Run

	_ = []*[]string{&options.Tables, &options.Columns, &options.Exclude, &options.Require, &result.Columns}
	_ = []*bool{&options.DistinctRows, &options.Count, &result.Complete}
	_ = []*string{&options.Nulls}
	_ = []*int{&options.MaxSize, &options.Limit, &options.Threads, &result.Rows}
	_ = []*[][]int{&result.Keys}
	_ = []**big.Int{&result.Count}
)

func TestRunAnswersAsItDid(t *testing.T) {
	const tables = "testdata/6b2707c/tables/"
	people, nulls, repeats := []string{tables + "people.csv"}, []string{tables + "nulls.csv"}, []string{tables + "repeats.csv"}
	for name, c := range map[string]struct {
		options     rank.Options
		rows, count int
		keys        [][]int
	}{
		"Tables":           {rank.Options{Tables: people}, 3, 2, [][]int{{0}, {1, 2}}},
		"two Tables":       {rank.Options{Tables: []string{people[0], tables + "new.csv"}}, 4, 2, [][]int{{0, 2}, {1, 2}}},
		"a prepared table": {rank.Options{Tables: []string{"testdata/6b2707c/stored/people.hitucc"}}, 4, 1, [][]int{{2}}},
		"Columns":          {rank.Options{Tables: people, Columns: []string{"NAME", "2"}}, 3, 1, [][]int{{1, 2}}},
		"Exclude":          {rank.Options{Tables: people, Exclude: []string{"city"}}, 3, 1, [][]int{{0}}},
		"Require":          {rank.Options{Tables: people, Require: []string{"name"}}, 3, 2, [][]int{{0, 1}, {1, 2}}},
		"Require adds":     {rank.Options{Tables: people, Columns: []string{"name"}, Require: []string{"city"}}, 3, 1, [][]int{{1, 2}}},
		"duplicates":       {rank.Options{Tables: repeats}, 6, 0, nil},
		"DistinctRows":     {rank.Options{Tables: repeats, DistinctRows: true}, 4, 2, [][]int{{0, 2}, {1, 2}}},
		"Nulls equal":      {rank.Options{Tables: nulls, Nulls: "equal", MaxSize: 1}, 5, 1, [][]int{{0}}},
		"Nulls distinct":   {rank.Options{Tables: nulls, Nulls: "distinct", MaxSize: 1}, 5, 2, [][]int{{0}, {1}}},
		"Nulls forbid":     {rank.Options{Tables: nulls, Nulls: "forbid"}, 5, 1, [][]int{{0}}},
		"Limit":            {rank.Options{Tables: people, Limit: 1}, 3, 1, [][]int{{0}}},
		"Count":            {rank.Options{Tables: people, Count: true, Threads: 3}, 3, 2, nil},
	} {
		got, err := rank.Run(t.Context(), c.options)
		if err != nil || !got.Complete || got.Rows != c.rows || got.Count.Cmp(big.NewInt(int64(c.count))) != 0 ||
			len(got.Keys)+len(c.keys) > 0 && !reflect.DeepEqual(got.Keys, c.keys) {
			t.Errorf("%s: got %+v, %v; want %d rows, the count %d and the keys %v", name, got, err, c.rows, c.count, c.keys)
		}
	}

	got, err := rank.Run(t.Context(), rank.Options{Tables: people, Exclude: []string{"id"}})
	if want := []string{"id", "name", "city"}; err != nil || !reflect.DeepEqual(got.Columns, want) {
		t.Errorf("got the columns %q, %v; want %q", got.Columns, err, want)
	}

	for _, bad := range []rank.Options{
		{},
		{Tables: []string{tables + "missing.csv"}},
		{Tables: people, Columns: []string{"missing"}},
		{Tables: people, Nulls: "other"},
		{Tables: people, Limit: -1},
	} {
		if _, err := rank.Run(t.Context(), bad); err == nil {
			t.Errorf("%+v is not refused", bad)
		}
	}
}

func TestRunGivesAnIncompleteResultWhenTheContextEnds(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithTimeout(t.Context(), time.Second)
	defer cancel()
	got, err := rank.Run(ctx, rank.Options{Tables: []string{"testdata/6b2707c/tables/endless.csv.gz"}, MaxSize: 8, Threads: 1})
	if err != nil || got.Complete {
		t.Errorf("got Complete %t, %v; want false and no error", got.Complete, err)
	}
}
