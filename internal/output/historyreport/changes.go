// Package historyreport writes what an update changed, and the log of a prepared table.
package historyreport

import (
	"cmp"
	"fmt"
	"io"
	"math/big"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"hitucc/internal/analysis/history"
	"hitucc/internal/analysis/history/keydiff"
	"hitucc/internal/base/names"
	"hitucc/internal/base/option"
	"hitucc/internal/output/verifyreport"
)

// Counts says how many keys were gained and lost.
func Counts(d *keydiff.Diff) string {
	text := fmt.Sprintf("keys gained: %s, lost: %s", humanize.BigComma(d.Gained.Total()), humanize.BigComma(d.Lost.Total()))
	if !d.Complete {
		text += " so far; the report is incomplete"
	}
	return text
}

// WriteChanges writes the report as text. Where there are rules, they and the best key
// are what matters, and other keys come and go by accident: those are listed only with all.
func WriteChanges(w io.Writer, c *history.Changes, all bool) error {
	if c.Verdict == history.Skipped {
		_, err := fmt.Fprintf(w, "nothing to do: the table stays at version %d\n", c.Version.Number)
		return err
	}
	if c.Rules != nil {
		if err := verifyreport.WriteEnforced(w, c.Rules, all); err != nil {
			return err
		}
	}
	if c.Best != nil {
		fmt.Fprintln(w, "recommended key:", best(c))
	}
	if _, err := fmt.Fprintln(w, versionLine(c)); c.Keys == nil {
		return err
	}
	if _, err := fmt.Fprintln(w, Counts(c.Keys)); c.Rules != nil && !all {
		return err
	}
	return writeKeys(w, c)
}

func record(spelt []string, key ...int) string {
	return cmp.Or(names.Record(names.At(spelt, key)), "(the empty key)")
}

func best(c *history.Changes) string {
	if c.Best.Candidate == nil {
		return "none, as the table has no key"
	}
	reasons := c.Best.Reasons
	if c.Best.Among > 0 {
		reasons = append(slices.Clip(reasons), "the best of the "+humanize.Comma(int64(c.Best.Among))+" smallest keys")
	}
	return record(names.Printed(c.Names), c.Best.Key...) + "\t" + names.Printable(strings.Join(reasons, "; "))
}

func versionLine(c *history.Changes) string {
	v := c.Version
	var marks []string
	for _, mark := range []struct {
		word  string
		given bool
	}{{"dry run", c.DryRun}, {"refused", c.Verdict == history.Refused}, {"forced", v.Forced}} {
		if mark.given {
			marks = append(marks, mark.word)
		}
	}
	line := fmt.Sprint("version ", v.Number)
	if marks != nil {
		line += " (" + strings.Join(marks, ", ") + ")"
	}
	line += fmt.Sprintf(": %s deleted, %s appended, %s in all", names.Plural(v.Deleted, "row"), humanize.Comma(int64(v.Appended)), humanize.Comma(int64(v.Rows)))
	if v.Upserted > 0 {
		line += "; the upsert replaced " + names.Plural(c.Replaced, "row")
	}
	return line
}

func writeKeys(w io.Writer, c *history.Changes) error {
	spelt := names.Printed(c.Names)
	reason := func(key []int) string {
		switch loss := c.Explain(key); len(loss.Rows) {
		case 0:
			return "\treplaced by " + record(spelt, loss.Smaller...)
		case 1:
			return "\t" + record(spelt, loss.NullColumn) + " is null in " + c.Rows.Place(loss.Rows[0])
		default:
			return "\t" + c.Rows.Place(loss.Rows[0]) + " and " + c.Rows.Place(loss.Rows[1]) + " collide"
		}
	}
	section := func(word string, keys keydiff.Keys, more func(key []int) string) error {
		listed, err := list(w, keys, "", func(key []int) string { return word + "\t" + record(spelt, key...) + more(key) + "\n" })
		if rest := new(big.Int).Sub(keys.Total(), big.NewInt(listed)); err == nil && rest.Sign() > 0 {
			fmt.Fprintf(w, "and %s more %s; an update with %s FILE lists all\n", humanize.BigComma(rest), word, option.Output)
		}
		return err
	}
	if err := section("gained", c.Keys.Gained, func([]int) string { return "" }); err != nil {
		return err
	}
	return section("lost", c.Keys.Lost, reason)
}

// list writes the stored keys one at a time, as there may be millions, and returns how many they were.
func list(w io.Writer, keys keydiff.Keys, separator string, text func(key []int) string) (listed int64, err error) {
	var before string
	listErr := keys.Each(func(key []int) bool {
		_, err = io.WriteString(w, before+text(key))
		listed, before = listed+1, separator
		return err == nil
	})
	return listed, cmp.Or(err, listErr)
}
