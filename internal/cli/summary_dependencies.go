package cli

import (
	"math/big"
	"slices"

	"hitucc/internal/analysis/dependencies"
)

func (d *dependencySearch) summary(o *dependencies.Outcome) summary {
	if o.Top != nil {
		return d.summaryOfTop(o)
	}
	table, count := subjectSummary{o.Subject.Subject}, o.Count()
	if count.Sign() == 0 {
		return d.whyNone(o)
	}
	s := summary{count: counted(count, "minimal "+d.one, "minimal "+d.many), details: table.opening()}
	if table.metLimit(count) {
		s.count += table.bounds(o.Complete) + ", up to --limit"
	} else {
		bySize := o.BySize()
		least := slices.IndexFunc(bySize, func(n *big.Int) bool { return n.Sign() > 0 })
		s.count += " with " + columnRange(least, len(bySize)-1) + " on the left" + table.bounds(o.Complete)
	}
	if !isShort(count, 0) {
		s.details = append(s.details, "a run with --top 10 picks those that matter, and says why")
	}
	return s
}

// whyNone says that there is no dependency, and then what to do.
func (d *dependencySearch) whyNone(o *dependencies.Outcome) summary {
	table := subjectSummary{o.Subject.Subject}
	none, remedy := "no minimal dependency"+table.bounds(o.Complete), "--tolerance N finds those that hold but for N rows"
	switch {
	case !o.Complete:
		remedy = "allow more time, or ask for less with --max-size K or --right LIST"
	case d.request.MaxSize > 0:
		remedy = "a higher --max-size allows larger left sides"
	case d.request.Tolerance != "":
		remedy = "a higher --tolerance allows more rows to break one"
	}
	return summary{answer: []string{none, "  " + remedy}, details: table.opening()}
}
