package cli

import (
	"cmp"
	"fmt"
	"math/big"
	"slices"

	"github.com/dustin/go-humanize"

	"hitucc/internal/analysis/keys"
	"hitucc/internal/base/names"
	"hitucc/internal/source"
	"hitucc/internal/source/delimited"
)

// subjectSummary is what a summary says of the table and the request, whatever was searched for.
type subjectSummary struct{ *keys.Subject }

// opening describes the table, and names the columns that the search left out.
func (s subjectSummary) opening() []string {
	lines := []string{s.describe()}
	for _, left := range []struct {
		label     string
		positions []int
	}{
		{"left out for holding nulls", s.Folded.Forbidden},
		{s.constantLabel(), s.Folded.Constant},
	} {
		if len(left.positions) > 0 && s.Folded.Rows > 1 {
			lines = append(lines, left.label+": "+s.some(left.positions, 6))
		}
	}
	return lines
}

func (s subjectSummary) constantLabel() string {
	if len(s.Choice.Require) > 0 {
		return "adding nothing to the required columns"
	}
	return "constant"
}

func (s subjectSummary) describe() string {
	name := names.Plural(len(s.Files), "file")
	switch first := s.Files[0]; {
	case len(s.Files) == 1:
		name = source.DisplayName(first.Path)
	case first.Folder != "" && !slices.ContainsFunc(s.Files, func(f source.File) bool { return f.Folder != first.Folder }):
		name += " in " + source.DisplayName(first.Folder)
	}
	line := name + ": " + names.Plural(s.Table.Rows, "row")
	if s.Request.DistinctRows {
		line += fmt.Sprintf(" (%s distinct)", humanize.Comma(int64(s.Folded.Rows)))
	}
	line += ", " + names.Plural(len(s.Table.Names), "column")
	if s.Choice.Use != nil {
		line += fmt.Sprintf(" (%d in use)", len(s.Choice.Use))
	}
	if line += ", " + describeFormat(s.Files[0]); s.Request.Input.EffectiveAt != "" {
		line += ", in effect on " + s.Request.Input.EffectiveAt
	}
	return line
}

func describeFormat(file source.File) string {
	switch {
	case file.Version > 0:
		return fmt.Sprintf("%s, version %d", file.Format, file.Version)
	case file.Table != "":
		return file.Format + ", table " + names.Quote(file.Table)
	case file.Delimiter == "":
		return file.Format
	}
	known := map[delimited.Separator]string{",": "comma", ";": "semicolon", "\t": "tab", "|": "bar", " ": "space", delimited.Whitespace: "whitespace"}
	return "separator " + cmp.Or(known[file.Delimiter], names.Quote(string(file.Delimiter)))
}

func (s subjectSummary) metLimit(count *big.Int) bool {
	return s.Request.Limit > 0 && count.Cmp(big.NewInt(int64(s.Request.Limit))) == 0
}

// bounds says what else limits what was looked for.
func (s subjectSummary) bounds(complete bool) string {
	var text string
	if s.Request.MaxSize > 0 {
		text += fmt.Sprintf(", within --max-size %d", s.Request.MaxSize)
	}
	if s.Request.Tolerance != "" {
		text += ", with at most " + names.Plural(s.Tolerance, "row") + " removed"
	}
	if !complete {
		text += ", so far"
	}
	return text
}

// some lists columns as a flag would take them, unless they are too many to read.
func (s subjectSummary) some(positions []int, most int) string {
	text := names.Spell(s.Table.Names).Record(names.At(s.Table.Names, positions[:min(len(positions), most)]))
	if len(positions) > most {
		text += fmt.Sprintf(" and %d more", len(positions)-most)
	}
	return text
}
