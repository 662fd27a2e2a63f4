package rank_test

import (
	"context"
	"fmt"
	"log"
	"testing"

	"hitucc/rank"
)

func ExampleRun() {
	result, err := rank.Run(context.Background(), rank.Options{Tables: []string{"testdata/seats.csv"}})
	if err != nil {
		log.Fatal(err)
	}
	for _, key := range result.Keys {
		var names []string
		for _, column := range key {
			names = append(names, result.Columns[column])
		}
		fmt.Println(names)
	}
	// Output:
	// [ticket]
	// [row seat]
	// [row note]
}

func TestRunFollowsItsOptions(t *testing.T) {
	for want, options := range map[string]rank.Options{
		"2 [[1 2] [1 3]]": {Exclude: []string{"ticket"}},
		"1 [[1 2]]":       {Columns: []string{"row", "seat", "note"}, Nulls: "forbid"},
		"2 [[0 2] [1 2]]": {Require: []string{"seat"}},
		"1 [[0]]":         {MaxSize: 1},
		"2 [[0] [1 2]]":   {Limit: 2, Threads: 1},
		"3 []":            {Count: true, DistinctRows: true},
	} {
		options.Tables = []string{"testdata/seats.csv"}
		result, err := rank.Run(t.Context(), options)
		if got := fmt.Sprint(result.Count, result.Keys); err != nil || got != want || !result.Complete || result.Rows != 4 {
			t.Errorf("%+v: got %s, %v; want %s", options, got, err, want)
		}
	}
	for _, options := range []rank.Options{
		{}, {Tables: []string{"testdata/none.csv"}},
		{Tables: []string{"testdata/seats.csv"}, Nulls: "maybe"}, {Tables: []string{"testdata/seats.csv"}, Exclude: []string{"price"}},
	} {
		if _, err := rank.Run(t.Context(), options); err == nil {
			t.Errorf("%+v was accepted", options)
		}
	}
}
