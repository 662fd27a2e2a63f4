package historyreport

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/dustin/go-humanize/english"

	"hitucc/internal/base/names"
	"hitucc/internal/source/prepared"
)

// WriteLog lists the versions of a file as text. It has a column for rules only if the file ever had any.
func WriteLog(w io.Writer, f *prepared.File) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	guarded := slices.ContainsFunc(f.Versions, func(v prepared.Version) bool { return v.Changed })
	line := func(cells, rules string) {
		if guarded {
			cells += "\t" + rules
		}
		fmt.Fprintln(table, cells)
	}
	line("version\trecorded\teffective\trows\tdeleted\tappended\tinputs", "rules")
	for _, v := range f.Versions {
		var inputs []string
		for _, input := range v.Inputs {
			inputs = append(inputs, partOf(input)+" "+names.Printable(input.Path))
		}
		line(fmt.Sprintf("%d\t%s\t%s\t%d\t%d\t%d\t%s", v.Number, v.Recorded.Format(prepared.TimeLayout),
			cmp.Or(names.Printable(v.Effective), "-"), v.Rows, v.Deleted, v.Appended, cmp.Or(strings.Join(inputs, ", "), "-")), standing(&v.Guard, f.Names))
	}
	return table.Flush()
}

func partOf(input prepared.Input) string {
	switch {
	case input.Deleted && input.ByKey:
		return "delete-keys"
	case input.Deleted:
		return "delete"
	case input.ByKey:
		return "upsert"
	}
	return "append"
}

// standing says how a version stands to the rules.
func standing(g *prepared.Guard, columns []string) string {
	broken := g.BrokenRules()
	var parts []string
	if g.Changed && len(g.Enforced) == 0 {
		return "dropped"
	} else if g.Changed {
		parts = append(parts, "set: "+Rules(g.Enforced, columns))
	}
	switch {
	case g.Forced:
		parts = append(parts, "forced, breaking "+Rules(broken, columns))
	case broken != nil:
		parts = append(parts, "still broken: "+Rules(broken, columns))
	case len(g.Enforced) > 0 && !g.Changed:
		return "hold"
	}
	return cmp.Or(strings.Join(parts, "; "), "-")
}

// Rules names the first few rules of a table with these columns, and counts the others.
func Rules(rules []prepared.Enforced, columns []string) string {
	const named = 3
	var titles []string
	for _, rule := range describeRules(rules[:min(len(rules), named)], names.Printed(columns)) {
		titles = append(titles, rule.String())
	}
	if len(rules) > named {
		titles = append(titles, names.Plural(len(rules)-named, "other rule"))
	}
	return english.WordSeries(titles, "and")
}
