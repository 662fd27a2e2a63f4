package page

import (
	"slices"
	"strconv"
	"strings"

	"hitucc/encode"
	"hitucc/internal/analysis/keys"
	"hitucc/internal/analysis/profile"
	"hitucc/internal/base/names"
	"hitucc/internal/base/option"
)

// Run is what the command line knows of a run, and its result does not. It holds
// nothing about ranks, threads or the output, which must not change the page.
type Run struct {
	// Tables are the operands, without passwords.
	Tables      []string
	HadPassword bool
	// Reading has the words of the flags that say how the table is read.
	Reading []string
	// TableName is the table's name in SQL, and TableSchema, unless empty, that of its schema.
	TableName, TableSchema string
}

// A snippet is a command or a statement to copy.
type snippet struct {
	Kind string // for the name of its button
	Text string
	Note string // what else it takes to run it
}

// A step is something to do next, and the command that does it.
type step struct {
	Advice  string
	Command snippet
}

// command returns a shell's line that reads the run's table, with a subcommand unless that is empty.
func (v view) command(subcommand string, words ...string) snippet {
	words = slices.Concat([]string{"hitucc"}, strings.Fields(subcommand), v.Run.Tables, v.Run.Reading, words)
	s := snippet{Kind: "command", Text: strings.Join(names.Map(words, names.Shell), " ")}
	switch {
	case v.Run.HadPassword:
		s.Note = "The password is left out of the URL."
	case slices.ContainsFunc(v.Run.Tables, isPipe):
		s.Note = "The table came through a pipe, so send it again."
	}
	return s
}

func isPipe(path string) bool {
	return path == "-" || path == "/dev/stdin" || strings.HasPrefix(path, "/dev/fd/") || strings.HasPrefix(path, "/proc/self/fd/")
}

// asking returns the words that say which keys a request is for.
func (v view) asking(r keys.Request) (words []string) {
	add := func(given bool, name option.Name, value ...string) {
		if given {
			words = append(append(words, name.String()), value...)
		}
	}
	add(r.DistinctRows, option.DistinctRows)
	add(len(r.Columns) > 0, option.Columns, v.Spelling.Record(r.Columns))
	add(len(r.Exclude) > 0, option.Exclude, v.Spelling.Record(r.Exclude))
	add(len(r.Require) > 0, option.Require, v.Spelling.Record(r.Require))
	add(r.Tolerance != "", option.Tolerance, r.Tolerance)
	add(r.MaxSize > 0, option.MaxSize, strconv.Itoa(r.MaxSize))
	add(r.Limit > 0, option.Limit, strconv.Itoa(r.Limit))
	return append(words, v.nullRule(r.Nulls)...)
}

// nullRule spells even the default for a prepared table, which may have stored another.
func (v view) nullRule(rule encode.NullRule) []string {
	if rule == encode.NullsEqual && v.Inputs[0].Version == 0 {
		return nil
	}
	return []string{option.Nulls.String(), string(rule)}
}

// AllKeys returns the command that lists the keys that the page counts.
func (v view) AllKeys() snippet {
	r := v.Options
	if v.Keys.Complete && !v.Keys.LimitReached {
		r.Limit = 0
	}
	return v.command("", append(v.asking(r), option.Output.String(), "keys.txt")...)
}

// AsJSON returns the command that writes the profile as JSON.
func (v view) AsJSON() snippet {
	return v.command("profile", append(v.asking(v.Options),
		option.Budget.String(), strconv.Itoa(v.Profile.Search.Budget), option.Output.String(), "profile.json")...)
}

// BreakingRows returns the command that shows the rows that break a dependency.
func (v view) BreakingRows(d profile.Dependency) snippet {
	rule := names.Dependency(names.Map(d.From, v.Spelling.Of), []string{v.Spelling.Of(d.To)})
	return v.verify(encode.NullsEqual, option.Fd.String(), rule)
}

// repeatingRows returns the command that writes out the rows that agree with another in some columns.
func (v view) repeatingRows(columns []string) snippet {
	return v.verify(v.Options.Nulls, option.Key.String(), v.Spelling.Record(columns), option.Violations.String(), "duplicates.csv")
}

func (v view) verify(rule encode.NullRule, words ...string) snippet {
	s := v.command("verify", append(v.nullRule(rule), words...)...)
	if v.Options.DistinctRows {
		s.Note = strings.TrimSpace(s.Note + " It also counts the repeated rows that this page leaves out.")
	}
	return s
}

// bestKeys returns the command that ranks the keys of the run's request, once that is changed.
func (v view) bestKeys(change func(*keys.Request)) snippet {
	r := v.Options
	change(&r)
	return v.command("", append(v.asking(r), option.Top.String(), "5")...)
}

// PastDuplicates returns the ways to a key, for a table whose duplicate rows leave it none.
func (v view) PastDuplicates() (steps []step) {
	d := v.Keys.Duplicates
	add := func(given bool, advice string, change func(*keys.Request)) {
		if given {
			steps = append(steps, step{advice, v.bestKeys(change)})
		}
	}
	compared := names.Without(v.Keys.InUse, v.Keys.Forbidden)
	add(d.WholeRows, "The duplicates repeat whole rows. Find the keys without them:",
		func(r *keys.Request) { r.DistinctRows = true })
	add(!d.WholeRows && len(v.Keys.InUse) < len(v.Keys.Header), "The rows may differ in a column that was left out. Search all columns:",
		func(r *keys.Request) { r.Columns, r.Exclude = nil, nil })
	add(!d.WholeRows && len(v.Keys.Forbidden) > 0, "The rows may differ in a column that holds a null. Let those in:",
		func(r *keys.Request) { r.Nulls = encode.NullsEqual })
	if len(compared) == 0 {
		return steps
	}
	add(!d.WholeRows && 2*d.Rows <= v.Rows, "Find the columns that are unique but for "+names.Plural(d.Rows, "row")+":",
		func(r *keys.Request) { r.Tolerance = strconv.Itoa(d.Rows) })
	return append(steps, step{"Write all the duplicates to a file, with every column:", v.repeatingRows(compared)})
}
