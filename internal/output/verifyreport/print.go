package verifyreport

import (
	"bytes"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize/english"

	"hitucc/internal/analysis/verify"
	"hitucc/internal/base/names"
	"hitucc/internal/base/option"
)

// WriteText prints a report for people.
func WriteText(w io.Writer, r *verify.Report) error {
	p := printer{manyFiles: len(r.Table.Origins.Files) > 1}
	for _, c := range describe(r, names.Printed(r.Table.Names)).Checks {
		p.check(c, r.Rows)
	}
	_, err := p.WriteTo(w)
	return err
}

type printer struct {
	bytes.Buffer
	manyFiles bool
}

// title writes a rule as its flag takes it, after the flag's name.
func title(columns, dependents []string) string {
	if len(dependents) == 0 {
		return "key " + names.Record(columns)
	}
	return "fd " + names.Dependency(columns, dependents)
}

func (p *printer) check(c check, rows int) {
	fmt.Fprintf(p, "%s: ", title(c.Columns, c.Dependents))
	switch {
	case c.Minimal:
		fmt.Fprintln(p, "holds, and is minimal")
	case c.Holds && len(c.Enough) > 0:
		fmt.Fprintf(p, "holds, but is not minimal: %s is enough\n", names.Record(c.Enough))
	case c.Holds && rows < 2:
		fmt.Fprintln(p, "holds, but is not minimal: the table has fewer than two rows")
	case c.Holds:
		fmt.Fprintf(p, "holds, but is not minimal: %s is the same in all rows\n", names.Record(c.Dependents))
	default:
		fmt.Fprintf(p, "does not hold; %d of %s must be removed\n", c.Remove, count(rows, "row"))
	}
	if c.Nulls != nil {
		fmt.Fprintf(p, "  null in %s: %s\n", strings.Join(c.Nulls.Columns, " or "), p.rows(c.Nulls.sample))
	}
	for _, g := range c.Groups {
		if len(g.Variants) == 0 {
			fmt.Fprintf(p, "  %s: %s\n", assignments(c.Columns, g.Values), p.rows(g.sample))
			continue
		}
		fmt.Fprintf(p, "  %s: %s\n", assignments(c.Columns, g.Values), count(g.Rows, "row"))
		for _, variant := range g.Variants {
			fmt.Fprintf(p, "    %s: %s\n", assignments(c.Dependents, variant.Values), p.rows(variant.sample))
		}
		if hidden := g.VariantCount - len(g.Variants); hidden > 0 {
			fmt.Fprintf(p, "    and %s\n", count(hidden, "more value"))
		}
	}
	if len(c.Groups) < c.GroupCount {
		fmt.Fprintf(p, "  %d of %s shown; hitucc verify %s FILE writes all %s\n", len(c.Groups), count(c.GroupCount, "group"), option.Violations, count(c.Offending, "offending row"))
	}
}

func assignments(columns []string, values []*string) string {
	if len(columns) == 0 {
		return "the whole table"
	}
	parts := make([]string, len(columns))
	for i, name := range columns {
		value := "null"
		if values[i] != nil {
			value = names.Quote(*values[i])
		}
		parts[i] = name + "=" + value
	}
	return strings.Join(parts, ", ")
}

// rows counts and places rows, as in "3 rows, lines 2, 7, 9".
func (p *printer) rows(s sample) string {
	parts := make([]string, len(s.Places))
	for i, at := range s.Places {
		if parts[i] = strconv.Itoa(at.Line); p.manyFiles {
			parts[i] = at.File + ":" + parts[i]
		}
	}
	if len(s.Places) < s.Rows {
		parts = append(parts, "...")
	}
	return fmt.Sprintf("%s, %s %s", count(s.Rows, "row"), english.PluralWord(s.Rows, "line", ""), names.Printable(strings.Join(parts, ", ")))
}

// count is names.Plural without thousands separators, as this output was released.
func count(n int, noun string) string { return strconv.Itoa(n) + " " + english.PluralWord(n, noun, "") }
