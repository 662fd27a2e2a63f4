package request

import (
	"context"
	"slices"
	"strings"
	"testing"

	"hitucc/internal/base/fault"
	"hitucc/internal/job"
	"hitucc/internal/source"
)

func TestTolerance(t *testing.T) {
	for text, want := range map[string]job.Tolerance{
		"0": {}, "12": {Count: 12}, "29%": {Count: 29, Of: 100}, "100%": {Count: 100, Of: 100},
		"0.01%": {Count: 1, Of: 10_000}, ".5%": {Count: 5, Of: 1000}, "0.0000001%": {Count: 1, Of: 1e9},
	} {
		if got, err := parseTolerance(text); got != want || err != nil {
			t.Errorf("%s: got %v, %v", text, got, err)
		}
	}
	for _, text := range []string{"%", ".%", "-1", "0.5", "1e3", "101%", "100.1%", "1.2.3%", "5 %", "0.00000001%", "99999999999999999999"} {
		if got, err := parseTolerance(text); fault.Status(err) != fault.BadInput {
			t.Errorf("%s: got %v, %v", text, got, err)
		}
	}
}

func TestOnlyTheColumnsNeededAreCoded(t *testing.T) {
	for _, c := range []struct {
		request    Request
		coded, use []int
	}{
		{Request{}, []int{0, 1, 2}, nil},
		{Request{Columns: []string{"c", "A"}}, []int{0, 2}, []int{0, 2}},
		{Request{Columns: []string{"a", "b"}, Exclude: []string{"0"}}, []int{1}, []int{1}},
		{Request{Exclude: []string{"b"}, DistinctRows: true}, []int{0, 1, 2}, []int{0, 2}},
	} {
		j, err := c.request.Job(func(ctx context.Context, o source.Reading) (*source.Loaded, error) {
			return source.Files{Paths: []string{"-"}, Stdin: strings.NewReader("a,b,c\n1,2,3\n")}.Load(ctx, o)
		})
		if err != nil {
			t.Fatal(err)
		}
		table, choice, err := j.Load(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		var coded []int
		for _, column := range table.Columns {
			coded = append(coded, column.Position)
		}
		if !slices.Equal(coded, c.coded) || !slices.Equal(choice.Use, c.use) {
			t.Errorf("%+v: coded %v and used %v", c.request, coded, choice.Use)
		}
	}
}

// A request may come from a result file, where no flag has checked it.
func TestSenselessRequestsAreRefused(t *testing.T) {
	for _, r := range []Request{{Limit: -1}, {MaxSize: -1}, {Top: -1}, {Nulls: "none"}, {Tolerance: "some"}, {Top: 1, Unsorted: true}} {
		if _, err := r.Job(nil); fault.Status(err) != fault.BadInput {
			t.Errorf("%+v: got %v", r, err)
		}
	}
}
