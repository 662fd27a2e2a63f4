package cli

import (
	"slices"

	"hitucc/internal/analysis/dependencies"
	"hitucc/internal/base/names"
)

// dropCheckpoint is for --top. A checkpoint in the directory is another search's, and must stay.
func (d *dependencySearch) dropCheckpoint() {
	if d.tuning.CheckpointDir != "" && d.env.IsRoot() {
		d.env.Notice("--top does a bounded amount of work, and keeps no checkpoint")
	}
	d.tuning.CheckpointDir, d.tuning.CheckpointInterval, d.neverSaves = "", 0, true
}

func (d *dependencySearch) summaryOfTop(o *dependencies.Outcome) summary {
	table, listed := subjectSummary{o.Subject.Subject}, len(o.Top.Lines)
	s := summary{count: names.Plural(listed, "left side"), details: table.opening()}
	if listed > 1 {
		s.count += ", the most redundant cells first"
	}
	s.count += table.bounds(o.Complete)
	switch {
	case listed == d.request.Top || !o.Complete:
	case o.Top.All && listed == 0:
		return d.whyNone(o)
	case o.Top.All:
		s.details = append(s.details, "there are no more than those listed"+exceptTwins(o))
	default:
		s.details = append(s.details, "left out as likely accidents are those that no row tests or that others outdo; without --top, all are listed")
	}
	return s
}

func exceptTwins(o *dependencies.Outcome) string {
	if slices.ContainsFunc(o.Folded.Twins, func(twins []int) bool { return len(twins) > 1 }) {
		return ", except with a column's twin in its place"
	}
	return ""
}

// warnOfUnproven is not silenced by --quiet, as the exit status and most formats do not tell.
func (d *dependencySearch) warnOfUnproven(o *dependencies.Outcome) {
	if o.Top != nil && len(o.Top.Unproven) > 0 && o.Complete {
		d.env.Alert("the search met its bound on work, so it may have missed a left side for " + subjectSummary{o.Subject.Subject}.some(o.Top.Unproven, 6) +
			"; --right, --columns or --max-size narrow it")
	}
}
