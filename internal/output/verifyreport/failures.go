package verifyreport

import (
	"fmt"

	"github.com/dustin/go-humanize/english"

	"hitucc/internal/analysis/schemadoc"
	"hitucc/internal/base/names"
)

// mostFailures are printed. One repeated row breaks all the thousands of keys in a result.
const mostFailures = 100

// nouns name the kinds of check, in the order in which they are counted.
var nouns = []struct{ kind, noun string }{
	{kindKey, "key"}, {kindDependency, "dependency"}, {schemadoc.KindPrimary, "primary key"}, {schemadoc.KindUnique, "unique key"},
	{schemadoc.KindNotNull, "not-null rule"}, {schemadoc.KindForeign, "foreign key"},
}

// failures prints so many checks of a file that fail, those of flags in any case, and a last line on all.
func (p *printer) failures(doc document, most int) {
	failed, hidden, kinds := 0, 0, map[string]int{}
	for _, c := range doc.Checks {
		if kinds[c.Kind]++; !c.Holds {
			failed++
		}
		switch {
		case !c.fromFile(), !c.Holds && failed <= most:
			p.check(c)
		case !c.Holds:
			hidden++
		}
	}
	if hidden > 0 {
		fmt.Fprintf(p, "and %s; the JSON format lists all\n", names.Plural(hidden, "more failure"))
	}
	var counts []string
	for _, n := range nouns {
		if kinds[n.kind] > 0 {
			counts = append(counts, names.Plural(kinds[n.kind], n.noun))
		}
	}
	scope, verdict := names.Plural(doc.Rows, "row"), "all hold"
	if doc.Tables != nil {
		scope += " of " + names.Plural(len(doc.Tables), "table")
	}
	if doc.DistinctRows > 0 {
		scope = names.Plural(doc.DistinctRows, "distinct row")
	}
	if tolerance := max(doc.Checks[0].Tolerance, doc.Checks[len(doc.Checks)-1].Tolerance); tolerance > 0 {
		scope += ", with a tolerance of " + names.Plural(tolerance, "row")
	}
	if failed > 0 {
		verdict = english.Plural(failed, "fails", "fail")
	}
	fmt.Fprintf(p, "checked %s in %s: %s\n", english.WordSeries(counts, "and"), scope, verdict)
}
