package profilereport

import (
	"fmt"
	"slices"
	"unicode/utf8"

	"hitucc/internal/analysis/profile"
	"hitucc/internal/base/names"
)

const (
	// textWidth is where a line of a row's values is broken.
	textWidth = 100
	// textNulls is the most nulls that a row lists by name. More would bury its values.
	textNulls = 10
)

// AboutRepresentatives says how well they show the table, and what their distance counts.
func AboutRepresentatives(report *profile.Report) []string {
	r := report.Representatives
	if len(r.Rows) == 0 {
		return []string{"The table has no rows."}
	}
	these, compared := "one of these "+names.Plural(len(r.Rows), "row"), names.Plural(len(report.Columns)-len(r.LeftOut), "column")
	if len(r.Rows) == 1 {
		these = "this row"
	}
	said := []string{fmt.Sprintf("Every row differs from %s in at most %s of the %s compared.", these, Number(r.Radius), compared)}
	if r.Radius == 0 {
		said[0] = fmt.Sprintf("Every row agrees with %s in the %s compared, so no more are needed.", these, compared)
	}
	if len(r.Rows) > 1 {
		said = append(said, "The first is a typical row, and each next one is the least like those before.")
	}
	meaning := fmt.Sprintf("nearly unique (distinct values for over %d%% of the rows)", profile.NearlyUniquePercent)
	if r.AllNearlyUnique {
		said = append(said, "Every column that varies is "+meaning+", so all are compared, and few rows are alike.")
	} else if len(r.LeftOut) > 0 {
		said = append(said, "Not compared, for being "+meaning+": "+names.Brief(r.LeftOut)+".")
	}
	if r.Stopped {
		said = append(said, "The run was stopped before more were picked.")
	} else if r.LimitReached {
		said = append(said, fmt.Sprintf("More were asked for, but a profile picks at most %s.", Number(profile.MaxRepresentatives)))
	}
	return said
}

// AboutFarthest says how many rows are as far as the first of the farthest.
func AboutFarthest(r *profile.Representatives) string {
	differ := names.Plural(r.AtRadius, "row") + " differ from their"
	if r.AtRadius == 1 {
		differ = "1 row differs from its"
	}
	said := fmt.Sprintf("%s nearest representative in %s, and none in more.", differ, names.Plural(r.Radius, "column"))
	if r.AtRadius > len(r.Farthest) {
		said += fmt.Sprintf(" These are the first %d.", len(r.Farthest))
	} else if r.AtRadius < len(r.Farthest) {
		said += " The next farthest are shown too."
	}
	return said
}

// StandsFor says how many of all rows a representative stands for, and how far those are.
func StandsFor(r profile.Representative, rows int) string {
	said := fmt.Sprintf("stands for %s (%s)", names.Plural(r.StandsFor, "row"), Percent(r.StandsFor, rows))
	switch {
	case r.StandsFor == 1:
		return said + ", itself"
	case r.Radius == 0:
		return said + ", all alike"
	}
	return said + ", at most " + names.Plural(r.Radius, "column") + " away"
}

// Differs says how far a row is from which representative.
func Differs(far profile.FarRow) string {
	return fmt.Sprintf("differs from representative %d in %s", far.Nearest+1, names.Plural(len(far.DiffersIn), "column"))
}

func (t textWriter) representatives(report *profile.Report) {
	r := report.Representatives
	if r == nil {
		return
	}
	t.heading("Representative rows")
	t.sentences(AboutRepresentatives(report))
	for i, row := range r.Rows {
		t.row(fmt.Sprintf("%d. %s %s", i+1, row.Place, StandsFor(row, report.Rows)))
		t.values(report.Columns, row.Row, nil)
	}
	if len(r.Farthest) == 0 {
		return
	}
	t.heading("Farthest rows")
	t.sentences([]string{AboutFarthest(r), "A * marks the values that differ."})
	for _, far := range r.Farthest {
		t.row(far.Place + " " + Differs(far))
		t.values(report.Columns, far.Row, far.DiffersIn)
	}
}

// values writes a row on as many lines as it takes, with a star for each marked column.
func (t textWriter) values(columns []profile.Column, row profile.Row, marked []string) {
	isMarked := make(map[string]bool, len(marked))
	for _, name := range marked {
		isMarked[name] = true
	}
	var all, short []string // the latter lacks the nulls that are not marked
	for i, value := range row.Values {
		item := t.spelling.Record([]string{columns[i].Name}) + "=" + names.QuoteOrNull(value)
		if isMarked[columns[i].Name] {
			item += "*"
		}
		if all = append(all, item); value != nil || isMarked[columns[i].Name] {
			short = append(short, item)
		}
	}
	if nulls := len(all) - len(short); nulls > textNulls {
		all = append(short, "null in "+names.Plural(nulls, "unlisted column"))
	}
	t.wrapped(all)
}

// wrapped writes items with commas between them, and breaks lines only there.
func (t textWriter) wrapped(items []string) {
	const indent = "  "
	line := indent
	for i, item := range items {
		if item = " " + item; i < len(items)-1 {
			item += ","
		}
		if i > 0 && utf8.RuneCountInString(indent+line+item) > textWidth {
			t.row(line)
			line = indent
		}
		line += item
	}
	t.row(line)
}

// validRepresentatives returns a copy whose values JSON can hold.
func validRepresentatives(r profile.Representatives) *profile.Representatives {
	r.Rows, r.Farthest = slices.Clone(r.Rows), slices.Clone(r.Farthest)
	for i := range r.Rows {
		r.Rows[i].Values = validValues(r.Rows[i].Values)
	}
	for i := range r.Farthest {
		r.Farthest[i].Values = validValues(r.Farthest[i].Values)
	}
	return &r
}

func validValues(values []*string) []*string {
	valid := make([]*string, len(values))
	for i, value := range values {
		if value != nil {
			valid[i] = new(names.Valid(*value))
		}
	}
	return valid
}
