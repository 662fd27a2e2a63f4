package profilereport

import (
	"strings"
	"testing"
	"text/tabwriter"

	"hitucc/internal/analysis/profile"
	"hitucc/internal/base/names"
)

func TestValuesOfRowsStayText(t *testing.T) {
	long := strings.Repeat("x", 200)
	row := profile.Row{Values: []*string{new("\x1b[2J\t\xe8"), new(long), new(""), nil}}
	r := profile.Report{Spelling: names.Spell(nil), Columns: []profile.Column{{Name: "a, b"}, {Name: "c"}, {Name: "d"}, {Name: "e"}},
		Representatives: &profile.Representatives{Rows: []profile.Representative{{Row: row}}, Farthest: []profile.FarRow{{Row: row}}}}
	var text, json strings.Builder
	w := textWriter{tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0), r.Spelling}
	w.representatives(&r)
	want := `     "a, b"="\x1b[2J\t\xe8", c="` + long[:60] + "\"...,\n     d=\"\", e=null\n"
	if err := w.table.Flush(); err != nil || strings.Count(text.String(), want) != 2 {
		t.Errorf("got %s, %v; want twice %s", text.String(), err, want)
	}
	if err := WriteJSON(&json, &r); err != nil || strings.Count(json.String(), `\\xe8"`) != 2 || strings.Count(json.String(), long) != 2 {
		t.Errorf("got %s, %v", json.String(), err)
	}
}

func TestManyNullsAreCountedUnlessTheyDiffer(t *testing.T) {
	r := profile.Report{Spelling: names.Spell(nil)}
	for _, name := range "abcdefghijklm" {
		r.Columns = append(r.Columns, profile.Column{Name: string(name)})
	}
	row := profile.Row{Values: make([]*string, len(r.Columns))}
	row.Values[1] = new("x")
	for marked, want := range map[string]string{
		"":    `b="x", null in 12 unlisted columns`,
		"b c": `b="x"*, c=null*, null in 11 unlisted columns`,
		"c d": `a=null, b="x", c=null*, d=null*, e=null, `,
	} {
		var text strings.Builder
		w := textWriter{tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0), r.Spelling}
		w.values(r.Columns, row, strings.Fields(marked))
		if err := w.table.Flush(); err != nil || !strings.HasPrefix(text.String(), "     "+want) {
			t.Errorf("got %s, %v; want %s", text.String(), err, want)
		}
	}
}

func TestTooFewRepresentativesSayWhy(t *testing.T) {
	for want, r := range map[string]profile.Representatives{"stopped before more": {Stopped: true}, "at most 1,000": {LimitReached: true}} {
		r.Rows = make([]profile.Representative, 2)
		if got := strings.Join(AboutRepresentatives(&profile.Report{Representatives: &r}), " "); !strings.Contains(got, want) {
			t.Errorf("got %q, want %q in it", got, want)
		}
	}
}
