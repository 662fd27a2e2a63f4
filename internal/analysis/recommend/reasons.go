package recommend

import (
	"math"
	"strings"

	"hitucc/internal/base/names"

	"github.com/dustin/go-humanize"
)

func (t *traits) reasons(key scored, near bool) []string {
	if len(key.key) == 0 {
		return []string{"with at most one row left, no column is needed"}
	}
	those := func(has func(*column) bool) string {
		var list []string
		for _, position := range key.key {
			if has(t.of(position)) {
				list = append(list, t.outcome.Table.Names[position])
			}
		}
		return strings.Join(list, ", ")
	}
	reasons := []string{names.Plural(key.columns, "column")}
	if near {
		reasons = append(reasons, names.Plural(key.excess, "row")+" to remove")
	}
	if key.withNulls == 0 {
		reasons = append(reasons, "no nulls")
	} else {
		reasons = append(reasons, "nulls in "+those(func(c *column) bool { return c.nulls > 0 }))
	}
	if list := those(func(c *column) bool { return c.kind == measurement }); list != "" {
		reasons = append(reasons, "measurements in "+list)
	}
	if list := those(func(c *column) bool { return c.kind == freeText }); list != "" {
		reasons = append(reasons, "free text in "+list)
	}
	if key.unfit == 0 {
		reasons = append(reasons, "no measurements or free text")
	}
	width := math.Round(float64(key.bytes) / float64(max(t.rows, 1)))
	reasons = append(reasons, names.Plural(int(width), "byte")+" a row")
	return append(reasons, t.evidence(key.score))
}

// evidence says whether the rows show that the key is unique by design.
func (t *traits) evidence(s score) string {
	if s.byChance() {
		return "MAYBE BY CHANCE: new rows may break it"
	}
	say := func(strength, seen string, expected float64) string {
		return strength + " evidence: " + seen + " where chance would give " + humanize.Commaf(math.Round(expected))
	}
	// A key with every column that varies has no repeats once the duplicate rows are left out, so those count.
	rows, o := t.rows, t.outcome
	if s.columns+len(o.Folded.Constant) >= len(o.Table.Names) {
		rows = o.Table.Rows
	}
	repeats := s.excess + rows - t.rows
	seen, expected := names.Plural(repeats, "repeat"), expectedRepeats(rows, s.expected/t.pairs)
	if rows > t.rows {
		seen += ", with the duplicate rows,"
	}
	switch {
	case repeats > 0 && isWithinChance(repeats, expected):
		return say("weak", seen, expected)
	case s.excess > 0:
		return say("strong", seen, expected)
	}
	return say("strong", "no repeats", s.expected)
}

// expectedRepeats returns how many rows repeat an earlier one, among 1/agreement values that are equally likely.
// It is far below the number of agreeing pairs once those are as many as the rows.
func expectedRepeats(rows int, agreement float64) float64 {
	n := float64(rows)
	return n + math.Expm1(n*math.Log1p(-min(agreement, 1)))/agreement
}
