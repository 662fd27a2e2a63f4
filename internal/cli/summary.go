package cli

// A short list follows its summary, so that it never begins as bare lines. A long one
// would push the summary off the screen, so it gets a caption, and the summary follows it.

import (
	"fmt"
	"math/big"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"hitucc/internal/base/names"
	"hitucc/internal/output/keyreport"
)

// summary says in a few printable lines what a run found. Their wording is no promise.
type summary struct {
	answer  []string // what a person came for, unless the result says just that
	count   string   // what the result holds; empty if the answer says that
	details []string // of the table, and what was left out
}

// shortList is the most lines that share a screen of 24 with a summary and the next prompt.
const shortList = 15

// isShort reports whether so many results, or the best top of them, make a short list.
func isShort(count *big.Int, top int) bool {
	return top > 0 && top <= shortList || count.Cmp(big.NewInt(shortList)) <= 0
}

// listsLines reports whether the result goes to standard output as lines that do not say what they are.
func (r *searchRun) listsLines() bool {
	format := r.output.Format()
	return isStdout(r.output.Path) && !r.count && (format == keyreport.Text || format == keyreport.Indexes)
}

// besideSummary reports whether the result is known to go where the summary goes. A launcher hides that.
func (r *searchRun) besideSummary() bool {
	return isStdout(r.output.Path) && r.env.oneStream && !r.env.Launched
}

// introduce prints what is to precede a list. Only its first call does anything.
func (r *searchRun) introduce(short bool) {
	switch {
	case r.env.Quiet || !r.listsLines() || r.captioned || r.summarised:
	case short && (r.env.oneStream || r.env.passedOn):
		s := r.summarise()
		if s.count != "" && r.besideSummary() {
			s.count += ":"
		}
		r.say(s.answer, s.details, []string{s.count})
		r.summarised = true
	case r.besideSummary():
		r.env.Sayf("minimal %s, one a line; a summary follows them:", r.many)
		r.captioned = true
	}
}

// conclude prints the summary, unless that has preceded the result, and what the run has taken.
func (r *searchRun) conclude(complete bool) {
	if !r.summarised {
		s := r.summarise()
		if s.count != "" && r.besideSummary() {
			r.env.Sayf("")
		}
		r.say(s.answer, []string{s.count}, s.details)
	}
	ended := "done in"
	if !complete {
		ended = "stopped after"
	}
	r.env.Sayf("%s %.2f s, %s of %s", ended, time.Since(r.started).Seconds(), names.Plural(r.env.Comm.Size(), "rank"), names.Plural(r.env.Threads, "thread"))
}

// say prints the lines that are not empty in one write, which a launcher does not tear apart.
func (r *searchRun) say(parts ...[]string) {
	lines := slices.DeleteFunc(slices.Concat(parts...), func(line string) bool { return line == "" })
	r.env.Sayf("%s", strings.Join(lines, "\n"))
}

func counted(count *big.Int, one, many string) string {
	return humanize.BigComma(new(big.Int).Set(count)) + " " + english.PluralWord(count.BitLen(), one, many) // only 1 has one bit
}

func columnRange(least, most int) string {
	if least < most {
		return fmt.Sprintf("%d to %d columns", least, most)
	}
	return names.Plural(most, "column")
}
