package keyreport

import (
	"cmp"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"hitucc/internal/base/names"
	"hitucc/internal/job"
	"hitucc/internal/source"
)

// Summary returns a few printable lines about a run, for people. Their wording
// is no promise.
func Summary(s Subject, o *job.Outcome) []string {
	lines := []string{s.describe(o)}
	for _, left := range []struct {
		label     string
		positions []int
	}{
		{"left out for holding nulls", o.Folded.Forbidden},
		{constantLabel(o), o.Folded.Constant},
	} {
		if len(left.positions) > 0 && o.Folded.Rows > 1 {
			lines = append(lines, left.label+": "+s.some(left.positions, 6))
		}
	}
	count := Count(o.Tally, s.Request.Limit)
	if count.Sign() == 0 {
		return append(lines, s.whyNone(o)...)
	}
	smallest := o.Tally.Smallest()
	if len(smallest[0]) == 0 {
		return append(lines, "1 minimal key, the empty one: with at most one row left, no column is needed")
	}
	if s.Request.Limit > 0 {
		smallest = smallest[:min(len(smallest), s.Request.Limit)]
	}
	lines = append(lines, s.headline(o, count), "smallest:")
	for _, key := range smallest {
		line := "  " + s.some(key, 20)
		if s.Request.Tolerance != "" {
			line += "  (" + Plural(excessOf(o, key), "row") + " to remove)"
		}
		lines = append(lines, line)
	}
	label := "in every key"
	if !o.Complete || s.Request.MaxSize > 0 || s.metLimit(count) {
		label += " found"
	}
	if common, known := inEveryKey(o, count); known {
		lines = append(lines, label+": "+cmp.Or(s.some(common, 20), "no column"))
	}
	return lines
}

// inEveryKey returns the columns of all of the first count keys. The tally may
// have seen keys beyond a limit, and then only the stored ones can tell.
func inEveryKey(o *job.Outcome, count *big.Int) (common []int, known bool) {
	if o.Tally.Total().Cmp(count) == 0 {
		return o.Tally.InAll(), true
	}
	common = slices.Clone(o.Tally.Smallest()[0])
	known = o.Keys != nil && o.Keys.Each(func(key []int) bool {
		common = slices.DeleteFunc(common, func(position int) bool { return !slices.Contains(key, position) })
		return len(common) > 0
	}) == nil
	return common, known
}

func constantLabel(o *job.Outcome) string {
	if len(o.Choice.Require) > 0 {
		return "adding nothing to the required columns"
	}
	return "constant"
}

func (s Subject) describe(o *job.Outcome) string {
	name := Plural(len(s.Sources), "file")
	if len(s.Sources) == 1 {
		name = source.DisplayName(s.Sources[0].Path)
	}
	line := name + ": " + Plural(s.Table.Rows, "row")
	if s.Request.DistinctRows {
		line += fmt.Sprintf(" (%s distinct)", humanize.Comma(int64(o.Folded.Rows)))
	}
	line += ", " + Plural(len(s.Table.Names), "column")
	if o.Choice.Use != nil {
		line += fmt.Sprintf(" (%d in use)", len(o.Choice.Use))
	}
	if len(s.Sources) > 0 {
		line += ", " + describeFormat(s.Sources[0])
	}
	return line
}

func describeFormat(source source.File) string {
	switch {
	case source.Version > 0:
		return fmt.Sprintf("%s, version %d", source.Format, source.Version)
	case source.Delimiter == 0:
		return source.Format
	}
	known := map[byte]string{',': "comma", ';': "semicolon", '\t': "tab", '|': "bar", ' ': "space"}
	return "separator " + cmp.Or(known[source.Delimiter], names.Quote(string(rune(source.Delimiter))))
}

func (s Subject) metLimit(count *big.Int) bool {
	return s.Request.Limit > 0 && count.Cmp(big.NewInt(int64(s.Request.Limit))) == 0
}

func (s Subject) headline(o *job.Outcome, count *big.Int) string {
	line := humanize.BigComma(new(big.Int).Set(count)) + " minimal key"
	if count.Cmp(big.NewInt(1)) != 0 {
		line += "s"
	}
	if s.metLimit(count) {
		return line + s.bounds(o) + ", up to --limit"
	}
	least, most := len(o.Tally.Smallest()[0]), len(o.Tally.BySize())-1
	if line += " of "; least < most {
		line += fmt.Sprintf("%d to ", least)
	}
	return line + Plural(most, "column") + s.bounds(o)
}

// bounds says what else limits the keys that were looked for.
func (s Subject) bounds(o *job.Outcome) string {
	var text string
	if s.Request.MaxSize > 0 {
		text += fmt.Sprintf(", within --max-size %d", s.Request.MaxSize)
	}
	if s.Request.Tolerance != "" {
		text += ", with at most " + Plural(o.Tolerance, "row") + " removed"
	}
	if !o.Complete {
		text += ", so far"
	}
	return text
}

func (s Subject) whyNone(o *job.Outcome) []string {
	d := o.Duplicates
	if d == nil {
		return []string{"0 minimal keys" + s.bounds(o)}
	}
	if inUse := cmp.Or(len(o.Choice.Use), len(o.Table.Columns)); len(o.Folded.Forbidden) == inUse {
		return []string{"0 minimal keys: every column in use holds a null, which --nulls forbid rules out"}
	}
	scope := "every column"
	if o.Choice.Use != nil || len(o.Folded.Forbidden) > 0 {
		scope += " in use"
	}
	lines := []string{
		"0 minimal keys" + s.bounds(o) + ": the table has " + Plural(d.Rows, "duplicate row"),
		"  " + s.Place(int(min(d.Pair[0], d.Pair[1])), int(max(d.Pair[0], d.Pair[1]))) + " agree in " + scope,
	}
	if d.WholeRows && !s.Request.DistinctRows {
		return append(lines, "  --distinct-rows finds the keys of the table without them")
	}
	return append(lines, fmt.Sprintf("  --tolerance %d finds the combinations that are unique but for that many rows", d.Rows))
}

// Place names two rows as the input numbers them.
func (s Subject) Place(a, b int) string { return s.PlaceOf(a) + " and " + s.PlaceOf(b) }

// PlaceOf names a row as the input numbers it.
func (s Subject) PlaceOf(row int) string {
	unit := "line"
	if len(s.Sources) > 0 {
		if format := cmp.Or(s.RowFormat, s.Sources[0].Format); format == source.Parquet || format == source.Workbook {
			unit = "row"
		}
	}
	origins := &s.Table.Origins
	file, line := origins.Of(row)
	if len(origins.Files) == 1 {
		return fmt.Sprintf("%s %d", unit, line)
	}
	return fmt.Sprintf("%s %d of %s", unit, line, source.DisplayName(origins.Files[file]))
}

// some lists columns as a flag would take them, unless they are too many to read.
func (s Subject) some(positions []int, most int) string {
	var text strings.Builder
	text.WriteString(names.Record(namesAt(s.Table.Names, positions[:min(len(positions), most)])))
	if len(positions) > most {
		fmt.Fprintf(&text, " and %d more", len(positions)-most)
	}
	return text.String()
}

// Plural returns a number with its noun, as in "1,200 rows".
func Plural(n int, noun string) string {
	return humanize.Comma(int64(n)) + " " + english.PluralWord(n, noun, "")
}
