package page

import (
	"fmt"
	"strings"

	"github.com/dustin/go-humanize/english"

	"hitucc/encode"
	"hitucc/internal/analysis/keys"
	"hitucc/internal/analysis/profile"
	"hitucc/internal/base/names"
)

// A declaration is the SQL that makes a key the primary one, and what stands in its way.
type declaration struct {
	Statement snippet
	Obstacles []obstacle
}

// An obstacle is why a database would refuse a statement, and what to do about it.
type obstacle struct {
	Fact, Remedy string
	Steps        []step
}

// Declare returns the declaration of a key that has columns.
func (v view) Declare(key profile.Recommendation) declaration {
	var d declaration
	var first []string // what must be done before the statement holds
	if v.Options.DistinctRows {
		first = append(first, "removing repeated rows")
		d.Obstacles = append(d.Obstacles, obstacle{Fact: "Repeated rows were left out.", Remedy: "Remove any that the table has before you declare the key."})
	}
	if key.RowsToRemove > 0 {
		rows := names.Plural(key.RowsToRemove, "row")
		first = append(first, "removing "+rows)
		d.Obstacles = append(d.Obstacles, obstacle{"This is only a near-key.", "Mend or remove " + rows + " before you declare it.",
			[]step{{"Write the rows that agree in it to a file:", v.repeatingRows(key.Columns)}}})
	}
	if nulls := nullsIn(key, v.Spelling); nulls != "" {
		d.Obstacles = append(d.Obstacles, obstacle{"A primary key cannot hold a null, and " + nulls + ".", "Fill in the missing values, or remove those rows.",
			v.pastNulls(v.constraint("UNIQUE", key.Columns, first))})
		first = append(first, "filling in the nulls")
	}
	d.Statement = v.constraint("PRIMARY KEY", key.Columns, first)
	return d
}

// nullsIn says which columns of a key hold nulls, or nothing if none does.
func nullsIn(key profile.Recommendation, spelling names.Spelling) string {
	var said []string
	for i, nulls := range key.Nulls {
		if nulls > 0 {
			said = append(said, names.Quote(spelling.Of(key.Columns[i]))+" holds "+names.Plural(nulls, "null"))
		}
	}
	return english.WordSeries(said, "and")
}

// pastNulls advises a further search only if keys are missing, as those without nulls rank first.
func (v view) pastNulls(unique snippet) []step {
	steps := []step{{"Or keep the nulls, and declare the key unique:", unique}}
	if v.lacksKeys() && len(v.Options.Require) == 0 {
		steps = append(steps, step{"Or look for a key among the columns without nulls:", v.bestKeys(func(r *keys.Request) { r.Nulls = encode.NullsForbid })})
	}
	return steps
}

// lacksKeys reports whether the search ended before it had all the keys asked for.
func (v view) lacksKeys() bool { return v.Keys.LimitReached || !v.Keys.Complete }

// constraint returns a statement, under a comment that says what must be done first.
func (v view) constraint(kind string, columns, first []string) snippet {
	exact := fmt.Sprintf("ALTER TABLE %s ADD %s (%s);", names.SQLIn(v.Run.TableSchema, v.Run.TableName), kind, strings.Join(names.Map(columns, names.SQL), ", "))
	s := snippet{Kind: kind + " statement", Text: names.Printable(exact)}
	if s.Text != exact {
		s.Note = "A name holds a control character, which stands here as an escape. SQL has none, so put in the character or rename."
	}
	if len(first) > 0 {
		s.Text = "-- After " + english.WordSeries(first, "and") + ":\n" + s.Text
	}
	return s
}
