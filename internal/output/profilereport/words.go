package profilereport

// The sentences and groupings that the text and the page share.

import (
	"fmt"
	"math"

	"github.com/dustin/go-humanize"

	"hitucc/internal/analysis/profile"
	"hitucc/internal/base/names"
	"hitucc/internal/base/option"
)

// Number writes a count with thousands separators.
func Number(n int) string { return humanize.Comma(int64(n)) }

// Percent writes a share. Only none is 0%, and only all is 100%.
func Percent(part, whole int) string {
	share := 100 * float64(part) / float64(max(whole, 1))
	switch {
	case part > 0 && share < 0.1:
		return "<0.1%"
	case part < whole && share > 99.9:
		return ">99.9%"
	}
	return humanize.Ftoa(math.Round(10*share)/10) + "%"
}

// Title names the table by its files.
func Title(s profile.Subject) string {
	title := s.Inputs[0].Path
	if title == "-" {
		title = "standard input"
	}
	if len(s.Inputs) > 1 {
		title += " and " + names.Plural(len(s.Inputs)-1, "more file")
	}
	return title
}

// AboutKeys says how many keys there are, and how the search was bounded.
func AboutKeys(k *profile.Keys, s profile.Subject) []string {
	noun, asked := "minimal key", s.Options
	if asked.Tolerance != "" {
		noun = "minimal near-key"
	}
	var bound string
	if asked.MaxSize > 0 {
		bound = " of at most " + names.Plural(asked.MaxSize, "column")
	}
	var said []string
	switch d := k.Duplicates; {
	case d != nil:
		holder := "the table has"
		if k.Narrowed() {
			holder = "the columns in use have"
		}
		said = append(said, fmt.Sprintf("There is no key, because %s %s. For example, %s agree in every column in use.",
			holder, names.Plural(d.Rows, "duplicate row"), d.Example))
		if d.WholeRows {
			said = append(said, fmt.Sprintf("With %s the duplicates are left out.", option.DistinctRows))
		}
	case !k.Complete:
		said = append(said, fmt.Sprintf("The search was stopped early, with %s%s proved. There may be more.", names.Plural(k.Count, noun), bound))
	case k.LimitReached:
		said = append(said, fmt.Sprintf("The search ended at its limit, the first %s%s, smallest first. There may be more, and all figures on keys are about these alone; %s moves the bound.",
			names.Plural(k.Count, noun), bound, option.Limit))
	case len(k.BySize) == 1:
		said = append(said, "The table has too few rows to need a key.")
	default:
		said = append(said, fmt.Sprintf("The table has %s%s.", names.Plural(k.Count, noun), bound))
	}
	if len(k.Forbidden) > 0 {
		said = append(said, "Left out for holding a null: "+names.Brief(k.Forbidden)+".")
	}
	return said
}

// AboutSearch says how far the walk went.
func AboutSearch(s profile.Search) []string {
	if s.Columns < 2 {
		return []string{"There is nothing to combine: fewer than two columns are left without constants and twins."}
	}
	pairs, larger := 0, 0
	for i, counted := range s.CountedBySize {
		if i == 0 {
			pairs = counted
		} else {
			larger += counted
		}
	}
	extent := fmt.Sprintf("Among the %d columns left without constants and twins, ", s.Columns)
	if !s.AllPairs {
		return []string{extent + fmt.Sprintf("only %s of %s were counted and checked for dependencies, and no larger combination.",
			Number(pairs), names.Plural(s.Columns*(s.Columns-1)/2, "pair")), "A run with a higher " + option.Budget.String() + " goes further."}
	}
	extent += fmt.Sprintf("every pair (%s) was counted and checked for dependencies both ways.", Number(pairs))
	if larger > 0 {
		extent += fmt.Sprintf(" The search went on to %s of up to %d columns, best first.", names.Plural(larger, "combination"), len(s.CountedBySize)+1)
	}
	said := []string{extent, "No other combination would add much to one of these."}
	if !s.Exhausted {
		said[1] = "More combinations remain, so dependencies on several columns may be missing; a higher " + option.Budget.String() + " goes further."
	}
	if s.TopLeftOut {
		said = append(said, "The further search for the dependencies that matter most was left out, for lack of memory.")
	}
	return said
}

// AboutSummaries describes the load and the search.
func AboutSummaries(s *profile.Summaries) []string {
	load := "the " + names.Plural(s.Queries, "query") + " of the load file"
	if s.EvenUpTo > 0 {
		load = fmt.Sprintf("an even load: each GROUP BY of up to %s, %s in all", names.Plural(s.EvenUpTo, "column"), Number(s.Queries))
	}
	said := []string{fmt.Sprintf("Tables of at most %s, picked in turn for %s.", names.Plural(s.MaxRows, "row"), load),
		"The benefit is the rows saved for the mean query, given the tables before."}
	if len(s.Tables) == 0 {
		said[1] = "None was found that would save any rows."
	}
	if !s.Exhaustive {
		said = append(said, "Only the most promising candidates were weighed, so a better table may exist.")
	}
	return said
}

// Notes say what is special about a column.
func Notes(c profile.Column) []string {
	var notes []string
	if c.Constant {
		notes = append(notes, "constant")
	}
	if c.Unique {
		notes = append(notes, "unique")
	}
	if c.TwinOf != "" {
		notes = append(notes, "twin of "+c.TwinOf)
	}
	return notes
}

// Kind is the kind with its exception.
func Kind(c profile.Column) string {
	if c.Except != "" {
		return fmt.Sprintf("%s but for %s", c.Kind, names.Quote(c.Except))
	}
	return string(c.Kind)
}

// Benefit rounds the benefit to what is worth reading.
func Benefit(s profile.Summary) string {
	if s.Benefit < 10 {
		return fmt.Sprintf("%.2g", s.Benefit)
	}
	return Number(int(math.Round(s.Benefit)))
}
