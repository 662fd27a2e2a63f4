package verify

import (
	"fmt"
	"slices"

	"hitucc/encode"
	"hitucc/internal/base/fault"
	"hitucc/internal/base/names"
	"hitucc/internal/core/groups"
)

// DefaultShown is how many groups of a rule are shown unless the user says otherwise.
const DefaultShown = 10

// listed returns how many rows and variants a group lists, if so many groups are shown.
func listed(shown int) int { return max(shown, DefaultShown) }

// Report is what people are told about some rules. Its size does not grow with the table.
type Report struct {
	Rows      int
	Summaries []Summary
	// Table has the rows that the samples list, and may lack the others.
	Table *encode.Table
}

// Outcome is what became of one rule. Columns are positions, in the rule's order.
type Outcome struct {
	Columns, Dependents []int
	// Remove is the fewest rows whose removal would make the rule hold.
	Remove int
	// NullColumns are those of the rule that hold a null, under NullsForbid.
	NullColumns []int
	// Enough is a minimal subset of Columns for which the rule still holds, if it holds.
	Enough []int
}

// positions returns the columns of both sides, each once.
func (o *Outcome) positions() []int {
	return append(slices.Clone(o.Columns), slices.DeleteFunc(slices.Clone(o.Dependents), func(position int) bool { return slices.Contains(o.Columns, position) })...)
}

// Holds reports whether the table obeys the rule.
func (o *Outcome) Holds() bool { return o.Remove == 0 }

// Minimal reports whether the rule holds, and needs each of its Columns.
func (o *Outcome) Minimal() bool { return o.Holds() && len(o.Enough) == len(o.Columns) }

// Summary counts the rows that break a rule, and lists a few.
type Summary struct {
	Outcome
	Offending, GroupCount int
	Groups                []Group // the largest, and then by their first row
	Nulls                 Sample  // the rows with a null in NullColumns
}

// Sample counts some rows, and lists the first of them.
type Sample struct {
	Rows  int
	First []int // rows of Report.Table
}

// Group is rows that agree in a rule's columns, and break it.
type Group struct {
	Sample
	// A variant of a dependency's group also agrees in the dependents. The largest are listed.
	VariantCount int
	Variants     []Sample
}

// Verdict returns an error with status fault.Violated if a rule does not hold.
func (r *Report) Verdict() error {
	broken := 0
	for i := range r.Summaries {
		if !r.Summaries[i].Holds() {
			broken++
		}
	}
	if broken == 0 {
		return nil
	}
	return fault.With(fault.Violated, fmt.Errorf("%d of %s failed", broken, names.Plural(len(r.Summaries), "check")))
}

// Summarise returns the report of findings about a table, with at most so many groups for each.
func Summarise(t *encode.Table, findings []Finding, shown int) *Report {
	sample := func(rows []uint32) Sample {
		s := Sample{Rows: len(rows)}
		for _, row := range firstOf(rows, listed(shown)) {
			s.First = append(s.First, int(row))
		}
		return s
	}
	r := &Report{Rows: t.Rows, Table: t}
	var refiner groups.Refiner
	for _, f := range findings {
		s := Summary{Outcome: f.Outcome, Offending: len(f.Groups.Rows) + len(f.NullRows), GroupCount: f.Groups.Len(), Nulls: sample(f.NullRows)}
		for _, rows := range f.Largest(shown) {
			g := Group{Sample: sample(rows)}
			if f.dependent != nil {
				var variants [][]uint32
				g.VariantCount, variants = f.variants(&refiner, rows, listed(shown))
				for _, variant := range variants {
					g.Variants = append(g.Variants, sample(variant))
				}
			}
			s.Groups = append(s.Groups, g)
		}
		r.Summaries = append(r.Summaries, s)
	}
	return r
}
