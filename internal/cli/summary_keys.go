package cli

import (
	"fmt"
	"math/big"
	"slices"
	"strings"
	"time"

	"hitucc/internal/analysis/keys"
	"hitucc/internal/analysis/recommend"
	"hitucc/internal/base/names"
)

func (s *search) summary() summary {
	o := keySummary{s.outcome}
	count, details := o.Count(), o.table().opening()
	switch {
	case count.Sign() == 0:
		s.compareWholeRows()
		return summary{answer: o.whyNone(), details: details}
	case len(o.Tally.Smallest()[0]) == 0:
		return summary{answer: []string{"1 minimal key, the empty one: with at most one row left, no column is needed"}, details: details}
	}
	all := summary{count: o.headline(count), details: append(details, o.inCommon(count)...)}
	switch {
	case s.ranked == nil:
	case o.Complete:
		all.count = bestOf(s.request.Top, count, all.count)
	default:
		all.count += "; the best of those that were ranked"
	}
	switch {
	case !s.resultNamesBest(o.single()):
		all.answer = o.answer(s.best())
	case s.ranked == nil && o.Complete: // the result names the key, but gives no reasons
		if best := s.best(); best != nil {
			all.answer = withReasons("about the "+o.noun()+" that is listed:", best)
		}
	}
	if s.count { // which is then what a person came for
		all.answer, all.count = slices.Insert(all.answer, 0, all.count), ""
	}
	return all
}

// resultNamesBest reports whether naming the best key would show the result twice.
func (s *search) resultNamesBest(single bool) bool {
	if s.ranked != nil {
		return isStdout(s.output.Path) && (s.env.oneStream || s.env.passedOn)
	}
	return single && s.listsLines() && (s.env.oneStream || s.env.Launched)
}

const (
	// rankingShare is the part of the search's time that finding the best key of a large table may add.
	rankingShare = 50
	// mostRowsToExplain is the height up to which a key that has no rival is worth a pass for its reasons.
	mostRowsToExplain = 100_000
)

// best returns the key that --top 1 gives, or nil if that is not known or would take long.
func (s *search) best() *recommend.Candidate {
	if len(s.ranked) > 0 && s.outcome.Complete {
		return &s.ranked[0]
	}
	if (keySummary{s.outcome}).single() && s.outcome.Folded.Rows > mostRowsToExplain {
		return nil
	}
	return recommend.Best(s.outcome, time.Now().Add(s.found.Sub(s.started)/rankingShare))
}

// bestOf turns the headline of all keys into that of the best few.
func bestOf(top int, count *big.Int, headline string) string {
	switch {
	case count.Cmp(big.NewInt(1)) == 0:
		return headline
	case top == 1:
		return "the best of " + headline
	case count.Cmp(big.NewInt(int64(top))) > 0:
		return fmt.Sprintf("the best %d of %s", top, headline)
	}
	return headline + ", the best first"
}

// keySummary words the outcome of a search for keys.
type keySummary struct{ *keys.Outcome }

func (s keySummary) table() subjectSummary { return subjectSummary{s.Subject} }

func (s keySummary) single() bool { return s.Count().Cmp(big.NewInt(1)) == 0 }

func (s keySummary) noun() string {
	if s.Tolerance > 0 {
		return "near-key"
	}
	return "key"
}

// ifRequired follows the noun where a key without the required columns might make a sentence false.
func (s keySummary) ifRequired() string {
	if len(s.Choice.Require) > 0 {
		return " with the required columns"
	}
	return ""
}

// mostColumns is how many columns of a key a summary names.
const mostColumns = 50

// answer names the best key, and says among which it is the best. Without one it names a smallest.
func (s keySummary) answer(best *recommend.Candidate) []string {
	smallest, limited := s.table().some(s.Tally.Smallest()[0], mostColumns), s.table().metLimit(s.Count())
	noun := s.noun() + s.ifRequired()
	label := "best " + noun
	switch {
	case !s.Complete:
		return []string{"smallest " + noun + " found before the stop: " + smallest}
	case limited && s.single():
		label = "a smallest " + noun
	case limited:
		label += " within --limit " + fmt.Sprint(s.Request.Limit)
	case s.Request.MaxSize > 0:
		label += " within --max-size " + fmt.Sprint(s.Request.MaxSize)
	case s.single():
		label = "the only minimal " + noun
	}
	switch {
	case best != nil:
		return withReasons(label+": "+s.table().some(best.Key, mostColumns), best)
	case s.single():
		return []string{label + ": " + smallest}
	}
	return []string{"a smallest " + noun + ": " + smallest, "  a run with --top 1 finds the best, and says why"}
}

func withReasons(heading string, key *recommend.Candidate) []string {
	last := len(key.Reasons) - 1 // the evidence
	return []string{heading, "  " + names.Printable(strings.Join(key.Reasons[:last], "; ")), "  " + key.Reasons[last]}
}

func (s keySummary) headline(count *big.Int) string {
	line := counted(count, "minimal key", "minimal keys")
	if s.table().metLimit(count) {
		return line + s.table().bounds(s.Complete) + ", up to --limit"
	}
	return line + " of " + columnRange(len(s.Tally.Smallest()[0]), len(s.Tally.BySize())-1) + s.table().bounds(s.Complete)
}

// inCommon returns a line if several keys all share some columns, other than the required ones.
func (s keySummary) inCommon(count *big.Int) []string {
	if s.single() {
		return nil
	}
	common, known := s.inEveryKey(count)
	if !known || len(common) <= len(s.Folded.Required) {
		return nil
	}
	label := "in every key"
	if !s.Complete || s.Request.MaxSize > 0 || s.table().metLimit(count) {
		label += " found"
	}
	return []string{label + ": " + s.table().some(common, mostColumns)}
}

// inEveryKey returns the columns of all of the first count keys. The tally may
// have seen keys beyond a limit, and then only the stored ones can tell.
func (s keySummary) inEveryKey(count *big.Int) (common []int, known bool) {
	if s.Tally.Total().Cmp(count) == 0 {
		return s.Tally.InAll(), true
	}
	common = slices.Clone(s.Tally.Smallest()[0])
	known = s.Keys != nil && s.Keys.Each(func(key []int) bool {
		common = slices.DeleteFunc(common, func(position int) bool { return !slices.Contains(key, position) })
		return len(common) > 0 && !s.Stop()
	}) == nil
	return common, known && !s.Stop()
}
