package cli

import (
	"context"
	"fmt"

	"hitucc/internal/analysis/keys"
	"hitucc/internal/base/names"
	"hitucc/internal/source"
)

// whyNone says why there is no key, and then what to do.
func (s keySummary) whyNone() []string {
	none := "no " + s.noun()
	switch {
	case !s.Complete:
		return []string{none + " found before the stop, but there may be some",
			"  allow more time, or ask for less with --max-size K or --columns LIST"}
	case len(s.Folded.Forbidden) == s.Width():
		return []string{none + ": every column in use holds a null, which --nulls forbid rules out",
			"  --nulls distinct looks for keys that UNIQUE would accept"}
	case s.Duplicates == nil:
		return []string{none + " of at most " + names.Plural(s.Request.MaxSize, "column") + s.ifRequired() + ", but there are larger ones",
			"  raise --max-size, or put --limit 1 in its place to find a smallest"}
	}
	return s.ofDuplicates(none)
}

func (s keySummary) ofDuplicates(none string) []string {
	d, holder, scope := s.Duplicates, "the table has ", "every column"
	if s.Width() < len(s.Table.Names) || len(s.Folded.Forbidden) > 0 {
		holder, scope = "the columns in use have ", "every column in use"
	}
	why := none + ": " + holder + names.Plural(d.Rows, "duplicate row")
	if s.Tolerance > 0 {
		why += fmt.Sprintf(", and --tolerance allows %d", s.Tolerance)
	}
	lines := []string{why, "  " + d.Places[0] + " and " + d.Places[1] + " agree in " + scope}
	if d.WholeRows {
		return append(lines, "  --distinct-rows finds the keys of the table without them")
	}
	if s.Width() < len(s.Table.Names) {
		lines = append(lines, "  a column that "+s.narrowedBy()+" leaves out may tell them apart")
	}
	if len(s.Folded.Forbidden) > 0 {
		lines = append(lines, "  --nulls distinct lets in the columns that hold nulls, which may tell them apart")
	}
	if 2*d.Rows > s.Folded.Rows { // what is unique but for most rows is no key
		return lines
	}
	return append(lines, fmt.Sprintf("  --tolerance %d finds the combinations that are unique but for that many rows", d.Rows))
}

func (s keySummary) narrowedBy() string {
	switch {
	case len(s.Request.Exclude) == 0:
		return "--columns"
	case len(s.Request.Columns) == 0:
		return "--exclude"
	}
	return "--columns or --exclude"
}

// mostToReread is the size of the input up to which a hint is worth a second reading.
const mostToReread = 256 << 20

// compareWholeRows reads the columns that the run left out, as duplicates may differ there.
func (e *Env) compareWholeRows(ctx context.Context, o *keys.Outcome, tables []string) {
	if o.Duplicates == nil || o.Choice.Use == nil || o.Choice.DistinctRows {
		return
	}
	var size int64
	for _, file := range o.Files {
		bytes, isRegular := file.Size()
		if size += bytes; !isRegular || size > mostToReread {
			return
		}
	}
	if whole, err := (source.Files{Paths: tables}).Load(ctx, source.Reading{Options: o.Request.Input, Threads: e.RootThreads, Memory: e.RootMemory}); err == nil {
		o.CompareWholeRows(o.Duplicates, whole.Table)
	}
}
