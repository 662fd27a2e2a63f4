package recommend

import (
	"fmt"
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
	verdict := "not by chance"
	if key.byChance() {
		verdict = "MAYBE BY CHANCE"
	}
	return append(reasons, fmt.Sprintf("%s (%s collisions expected)", verdict, roughly(key.expected)))
}

func roughly(n float64) string {
	switch {
	case n < 0.1:
		return "under 0.1"
	case n < 10:
		return fmt.Sprintf("%.1f", n)
	}
	return humanize.Comma(int64(math.Round(n)))
}
