package source

import (
	"path/filepath"
	"slices"
	"strings"

	"hitucc/internal/base/names"
)

// noteNearValues names the columns whose values a flag would merge, in one
// notice for each choice of flags.
func (l *loader) noteNearValues() {
	if l.Trim && l.IgnoreCase {
		return
	}
	found := l.Table.NearValues(l.Threads)
	for _, way := range []struct {
		trim, ignoreCase  bool
		difference, flags string
	}{
		{true, false, "the spaces around them", "--trim"},
		{false, true, "letter case or Unicode form", "--ignore-case"},
		{true, true, "both letter case and the spaces around them", "--trim with --ignore-case"},
	} {
		var columns, example []string
		for _, near := range found {
			if near.Trim != way.trim || near.IgnoreCase != way.ignoreCase {
				continue
			}
			if columns == nil {
				example = []string{names.Quote(string(near.A)), names.Quote(string(near.B))}
			}
			columns = append(columns, l.Table.Names[near.Position])
		}
		if columns == nil {
			continue
		}
		subject := "column " + names.Brief(columns) + " holds"
		if len(columns) > 1 {
			subject = "columns " + names.Brief(columns) + " hold"
		}
		l.notef("%s values that differ only in %s, such as %s; %s counts them as equal", subject, way.difference, strings.Join(example, " and "), way.flags)
	}
}

// noteIdleFlags names the given flags that mean nothing in the files' format.
func (l *loader) noteIdleFlags() {
	for _, flag := range []struct {
		name    string
		given   bool
		formats []string
	}{
		{"--delimiter", l.Delimiter != 0, []string{Delimited}},
		{"--quote", l.Quote != 0 && l.Quote != '"' || l.NoQuote, []string{Delimited}},
		{"--escape", l.Escape != 0, []string{Delimited}},
		{"--encoding", l.Encoding != "", []string{Delimited, JSONLines}},
		{"--no-header", l.NoHeader, []string{Delimited, Workbook}},
		{"--skip-rows", l.SkipRows != 0, []string{Delimited, JSONLines, Workbook}},
		{"--sheet", l.Sheet != "", []string{Workbook}},
	} {
		if flag.given && !slices.Contains(flag.formats, l.format) {
			l.notef("%s has no effect on %s", flag.name, formatTitles[l.format])
		}
	}
}

// notePartitions warns of a column that a partitioned export keeps only in
// directory names such as year=2024, since a key may need it.
func (l *loader) notePartitions(paths []string) {
	values := map[string]string{}
	var missing []string
	for _, path := range paths {
		for directory := range strings.SplitSeq(filepath.Dir(path), string(filepath.Separator)) {
			column, value, ok := strings.Cut(directory, "=")
			if !ok || slices.Contains(l.Table.Names, column) || slices.Contains(missing, column) {
				continue
			}
			if earlier, seen := values[column]; seen && earlier != value {
				missing = append(missing, column)
			}
			values[column] = value
		}
	}
	if missing != nil {
		l.notef("the files are partitioned by %s, which only their directories' names hold; it is no column of the table, so no key can use it", names.Brief(missing))
	}
}
