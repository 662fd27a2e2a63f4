package verifyreport

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize/english"

	"hitucc/internal/analysis/schemadoc"
	"hitucc/internal/analysis/verify"
	"hitucc/internal/base/names"
	"hitucc/internal/base/option"
)

// WriteText prints reports for people. Of the rules of a file it prints those that fail, and counts the others.
func WriteText(w io.Writer, reports ...*verify.Report) error {
	p := printer{listsAll: fmt.Sprintf("hitucc verify %s FILE writes", option.Violations)}
	if doc := describe(reports, names.Printed); slices.ContainsFunc(doc.Checks, func(c check) bool { return c.fromFile() }) {
		p.failures(doc, mostFailures)
	} else {
		for _, c := range doc.Checks {
			p.check(c)
		}
	}
	_, err := p.WriteTo(w)
	return err
}

type printer struct {
	bytes.Buffer
	manyFiles bool   // in the table at hand
	listsAll  string // how to see the rows that are not shown
}

// title writes a rule. A key or a dependency is as its flag takes it, after the flag's name.
func (c *check) title() string {
	switch {
	case c.Kind == kindDependency:
		return "fd " + names.Dependency(c.Columns, c.Dependents)
	case len(c.Columns) == 0:
		return "the empty key"
	case c.Parent != "":
		return fmt.Sprintf("foreign key %s -> %s(%s)", names.Record(c.Columns), names.Printable(c.Parent), names.Record(c.References))
	}
	return strings.ReplaceAll(c.Kind, "_", " ") + " " + names.Record(c.Columns)
}

func (p *printer) check(c check) {
	rows := c.report.Rows
	if p.manyFiles = len(c.report.Table.Origins.Files) > 1; c.Table != "" {
		fmt.Fprintf(p, "%s: ", names.Printable(c.Table))
	}
	fmt.Fprintf(p, "%s: ", c.title())
	switch {
	case !c.Holds:
		fmt.Fprintf(p, "does not hold; %d of %s %s\n", c.Remove, count(rows, "row"), c.fault())
	case c.fromFile():
		fmt.Fprintln(p, "holds")
	case *c.Minimal:
		fmt.Fprintln(p, "holds, and is minimal")
	case len(c.Enough) > 0:
		fmt.Fprintf(p, "holds, but is not minimal: %s is enough\n", names.Record(c.Enough))
	case rows < 2:
		fmt.Fprintln(p, "holds, but is not minimal: the table has fewer than two rows")
	default:
		fmt.Fprintf(p, "holds, but is not minimal: %s is the same in all rows\n", names.Record(c.Dependents))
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
		fmt.Fprintf(p, "  %d of %s shown; %s all %s\n", len(c.Groups), count(c.GroupCount, "group"), p.listsAll, count(c.Offending, "offending row"))
	}
}

// fault says what is wrong with the rows to remove.
func (c *check) fault() string {
	switch {
	case c.Parent != "":
		return english.PluralWord(c.Remove, "is an orphan", "are orphans")
	case c.Kind == schemadoc.KindNotNull:
		return english.PluralWord(c.Remove, "holds a null", "hold a null")
	case c.Tolerance > 0 && c.Nulls == nil:
		return fmt.Sprintf("must be removed, and the tolerance is %d", c.Tolerance)
	}
	return "must be removed"
}

func assignments(columns []string, values []*string) string {
	if len(columns) == 0 {
		return "the whole table"
	}
	parts := make([]string, len(columns))
	for i, name := range columns {
		parts[i] = name + "=" + names.QuoteOrNull(values[i])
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
