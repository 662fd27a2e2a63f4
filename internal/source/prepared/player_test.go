package prepared

import (
	"errors"
	"slices"
	"testing"

	"hitucc/encode"
	"hitucc/internal/base/memory"
)

// The rows span segments, and are so many that comparing each with each would not end.
func TestManyEqualRowsOutOfOrder(t *testing.T) {
	const many = 70_000
	equal := func(rows int, value string) *encode.Table {
		return code([]string{"id", "v"}, slices.Repeat([][]string{{"7", value}}, rows))
	}
	disk := create(fromText("id,v", "1,a"), plain, nil) // it counts from 2026, after all others
	for _, update := range []struct {
		date   string
		change Change
	}{
		{"2001-01-01", Change{Upsert: equal(1, "first")}},
		{"2001-05-01", Change{Append: equal(many, "may")}},
		{"2001-03-01", Change{Append: equal(many, "march")}},
		{"2001-04-01", Change{Delete: equal(many-5, "may")}},
		{"2001-06-01", Change{DeleteKeys: equal(1, "")}},
	} {
		must(0, commit(disk, disk, update.change, Label{Recorded: noon, Effective: update.date, Guard: keyOn(0)}))
	}
	f := must(Open(disk, "t.hitucc"))
	for date, want := range map[string]int{"2001-04-01": 1 + many, "2001-05-01": 1 + many + 5, "2001-06-01": 0, "2026-03-31": 1} {
		if got := must(f.TablesOf(must(f.Timeline(f.Latest(), date)), Selection{Threads: 2})).Exact.Rows; got != want {
			t.Errorf("on %s: got %d rows, want %d", date, got, want)
		}
	}

	f.Memory = 1
	if _, err := f.TablesOf(must(f.Timeline(f.Latest(), "2001-05-01")), Selection{Threads: 2}); !errors.As(err, new(*memory.Shortage)) {
		t.Errorf("without memory: got %v", err)
	}
}
