package releasetest

import (
	"context"
	"errors"
	"iter"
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

// What release 4501ffd added.
var (
	key rank.Key

	_ func(context.Context, rank.Options) iter.Seq2[rank.Key, error] = rank.Keys

	_ = []*error{&rank.ErrInput}
	_ = []*[]string{&options.Header, &options.Null, &key.Columns, &key.Reasons}
	_ = []*[][]string{&options.Rows}
	_ = []*bool{
		&options.QuotedEmpty, &options.Trim, &options.IgnoreCase, &options.NoHeader, &options.PadRows,
		&options.SkipBadRows, &options.KeepEmptyRows, &options.PartitionColumns, &key.ByChance,
	}
	_ = []*string{
		&options.Tolerance, &options.Delimiter, &options.Quote, &options.Escape, &options.LineEnd, &options.Comment,
		&options.Encoding, &options.Sheet, &options.Table, &options.Query, &options.AsOf, &options.EffectiveAt,
	}
	_ = []*int{&options.Top, &options.SkipRows, &options.SkipFooter, &key.RowsToRemove}
	_ = []*[]int{&key.Positions}
	_ = []*func(string){&options.Notice}
)

func TestRunAnswersAsItDid(t *testing.T) {
	const tables = "testdata/6b2707c/tables/"
	later := func(path string) []string { return []string{"testdata/4501ffd/" + path} }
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

		"Rows":             {rank.Options{Header: []string{"a", "b"}, Rows: [][]string{{"1", ""}, {"2", "x"}}, Nulls: "forbid"}, 2, 1, [][]int{{0}}},
		"Top":              {rank.Options{Tables: people, Top: 1}, 3, 2, [][]int{{0}}},
		"Tolerance":        {rank.Options{Tables: people, Tolerance: "34%"}, 3, 3, [][]int{{0}, {1}, {2}}},
		"Sheet":            {rank.Options{Tables: later("tables/book.xlsx"), Sheet: "Second"}, 2, 1, [][]int{{0}}},
		"Table":            {rank.Options{Tables: later("tables/shop.db"), Table: "customers"}, 3, 1, [][]int{{0}}},
		"Query":            {rank.Options{Tables: later("tables/shop.db"), Query: "SELECT DISTINCT city FROM customers"}, 2, 1, [][]int{{0}}},
		"PartitionColumns": {rank.Options{Tables: later("tables/sales/year=2024/part-0.csv"), PartitionColumns: true, Require: []string{"year"}}, 2, 1, [][]int{{0, 2}}},
		"AsOf":             {rank.Options{Tables: later("stored/format4.hitucc"), AsOf: "2"}, 2, 2, [][]int{{0}, {1}}},
		"EffectiveAt":      {rank.Options{Tables: later("stored/format4.hitucc"), EffectiveAt: "2026-01-15"}, 3, 1, [][]int{{0}}},
		"an export": {rank.Options{
			Tables: later("tables/export.txt"), Delimiter: "||", LineEnd: "crlf", SkipRows: 1, SkipFooter: 1,
			Comment: "#", PadRows: true, QuotedEmpty: true, Nulls: "forbid", Columns: []string{"name"}, Tolerance: "1",
		}, 3, 1, [][]int{{1}}},
		"plain text": {rank.Options{
			Tables: []string{tables + "plain.txt"}, SkipRows: 1, NoHeader: true, Delimiter: ":", Quote: "'", Escape: `\`, SkipBadRows: true,
			KeepEmptyRows: true, Encoding: "latin1", Null: []string{"NA"}, Trim: true, IgnoreCase: true, Nulls: "forbid",
		}, 4, 1, [][]int{{0}}},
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
		if _, err := rank.Run(t.Context(), bad); !errors.Is(err, rank.ErrInput) {
			t.Errorf("%+v gives %v; want ErrInput", bad, err)
		}
	}
}

func TestKeysYieldsAsItDid(t *testing.T) {
	people := []string{"testdata/6b2707c/tables/people.csv"}
	all := func(o rank.Options) (keys []rank.Key) {
		for k, err := range rank.Keys(t.Context(), o) {
			keys = append(keys, must(k, err))
		}
		return keys
	}

	got := all(rank.Options{Tables: people, Exclude: []string{"city"}, Tolerance: "1"})
	want := []rank.Key{{Columns: []string{"id"}, Positions: []int{0}}, {Columns: []string{"name"}, Positions: []int{1}, RowsToRemove: 1}}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v; want %+v", got, want)
	}

	got = all(rank.Options{Tables: people, Exclude: []string{"id"}, Top: 1})
	if len(got) != 1 || len(got[0].Reasons) == 0 || !got[0].ByChance {
		t.Errorf("got %+v; want one key, with reasons and by chance", got)
	}

	notices := 0
	all(rank.Options{Tables: []string{"testdata/4501ffd/tables/plain.txt"}, Delimiter: ":", Quote: "'", Escape: `\`, SkipBadRows: true, Notice: func(string) { notices++ }})
	if notices == 0 {
		t.Error("got no notice of the row that was dropped")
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
