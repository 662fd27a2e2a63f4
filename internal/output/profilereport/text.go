package profilereport

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"hitucc/internal/analysis/profile"
	"hitucc/internal/base/names"
)

const (
	// textRows is the most lines of a list in the text, but for the columns.
	textRows = 20
	// textValues is how many of a column's commonest values the text shows.
	textValues = 3
)

// WriteText writes the report for a terminal. All of the user's text is made printable.
func WriteText(w io.Writer, r *profile.Report) error {
	var text strings.Builder
	t := textWriter{tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0), r.Spelling}
	if !r.Complete {
		t.heading("INCOMPLETE: the run was stopped early. What follows is true, but not all.")
	}
	t.heading(fmt.Sprintf("%s: %s, %s, %s", Title(r.Subject), names.Plural(r.Rows, "row"), names.Plural(len(r.Columns), "column"), names.Plural(r.DuplicateRows, "duplicate row")))
	t.columns(r)
	t.keys(r)
	t.surprises(r)
	t.dependencies(r)
	t.summaries(r.Summaries)
	t.representatives(r)
	t.heading("Search")
	t.sentences(AboutSearch(r.Search))
	t.row("All counts shown are exact.")
	if err := t.table.Flush(); err != nil {
		return err
	}
	_, err := io.WriteString(w, strings.TrimPrefix(text.String(), "\n"))
	return err
}

type textWriter struct {
	table    *tabwriter.Writer
	spelling names.Spelling
}

func (t textWriter) heading(text string) { fmt.Fprintf(t.table, "\n%s\n", names.Printable(text)) }

func (t textWriter) row(cells ...string) {
	for i, cell := range cells {
		cells[i] = names.Printable(cell)
	}
	fmt.Fprintf(t.table, "  %s\n", strings.TrimRight(strings.Join(cells, "\t"), "\t"))
}

func (t textWriter) sentences(sentences []string) {
	for _, sentence := range sentences {
		t.row(sentence)
	}
}

// rows writes a list under its heading, unless it is empty, and says how much of it is left out.
func (t textWriter) rows(heading string, header []string, n int, cells func(i int) []string) {
	t.rowsUpTo(textRows, heading, header, n, cells)
}

func (t textWriter) rowsUpTo(most int, heading string, header []string, n int, cells func(i int) []string) {
	if n == 0 {
		return
	}
	t.heading(heading)
	if header != nil {
		t.row(header...)
	}
	for i := range min(n, most) {
		t.row(cells(i)...)
	}
	if n > most {
		t.row(fmt.Sprintf("… and %s more, in the page and the JSON", Number(n-most)))
	}
}

func (t textWriter) columns(r *profile.Report) {
	t.heading("Columns")
	t.row("name", "kind", "distinct", "nulls", "commonest")
	for _, c := range r.Columns {
		var values []string
		for _, v := range c.Commonest[:min(len(c.Commonest), textValues)] {
			values = append(values, names.Quote(v.Text)+" "+Percent(v.Rows, r.Rows))
		}
		last := strings.Join(values, ", ")
		if notes := Notes(c); notes != nil {
			last = strings.TrimSpace(last + " (" + strings.Join(notes, ", ") + ")")
		}
		t.row(t.spelling.Of(c.Name), Kind(c), Number(c.Distinct), Number(c.Nulls), last)
	}
}

func (t textWriter) keys(r *profile.Report) {
	t.heading("Keys")
	t.sentences(AboutKeys(r.Keys, r.Subject))
	var sizes []string
	for size, keys := range r.Keys.BySize {
		if size > 0 && keys > 0 {
			sizes = append(sizes, Number(keys)+" of "+names.Plural(size, "column"))
		}
	}
	if sizes == nil {
		return
	}
	t.row("By size: " + strings.Join(sizes, ", ") + ".")
	t.rows("Recommended keys", nil, len(r.Keys.Recommended), func(i int) []string {
		key := r.Keys.Recommended[i]
		return []string{t.spelling.Record(key.Columns), strings.Join(key.Reasons, "; ")}
	})
}

func (t textWriter) surprises(r *profile.Report) {
	if len(r.Surprises) == 0 {
		t.heading("No combination that was counted is surprising.")
	}
	t.rows("Surprising combinations", []string{"surprise", "distinct", "expected", "columns"}, len(r.Surprises), func(i int) []string {
		c := r.Surprises[i]
		return []string{fmt.Sprintf("%.3f", c.Surprise), Number(c.Distinct), Number(c.Expected), t.spelling.Record(c.Columns)}
	})
}

func (t textWriter) dependencies(r *profile.Report) {
	if len(r.Dependencies) == 0 {
		t.heading("No dependency was found.")
	}
	rules, near := r.Rules(), r.NearDependencies()
	t.rowsUpTo(r.AddedRules+textRows, "Dependencies", nil, len(rules), func(i int) []string {
		return []string{t.spelling.Record(rules[i].From) + " → " + t.spelling.Record(rules[i].To)}
	})
	t.rows("Near dependencies", nil, len(near), func(i int) []string {
		d := near[i]
		return []string{t.spelling.Record(d.From) + " → " + t.spelling.Record([]string{d.To}),
			fmt.Sprintf("broken by %s (%s)", names.Plural(d.BrokenBy, "row"), Percent(d.BrokenBy, r.Rows))}
	})
	t.rows("Hierarchies", nil, len(r.Hierarchies), func(i int) []string {
		return []string{strings.Join(names.Map(r.Hierarchies[i], t.spelling.Of), " → ")}
	})
}

func (t textWriter) summaries(s *profile.Summaries) {
	if s == nil {
		return
	}
	t.heading("Summary tables")
	t.sentences(AboutSummaries(s))
	if len(s.Tables) == 0 {
		return
	}
	t.row("cost (rows)", "benefit", "queries", "columns")
	for _, table := range s.Tables {
		columns := t.spelling.Record(table.Columns)
		if columns == "" {
			columns = "(none: the grand total)"
		}
		t.row(Number(table.Rows), Benefit(table), Percent(table.Queries, s.Queries), columns)
	}
	fmt.Fprintln(t.table)
	for _, table := range s.Tables {
		t.row(table.SQL)
	}
}
