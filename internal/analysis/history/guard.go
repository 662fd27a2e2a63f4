package history

// A rule that held can be broken only by a new row. If its columns hit all difference sets of the
// draft, it holds without a look at the rows. Otherwise the rows are grouped as verify groups
// them, but a group is dropped as soon as it has no new row.
//
// A rule that was forced stays broken until the rows are mended. It refuses only an update that
// raises the number of rows to remove, so that one forced version does not force all later ones.

import (
	"context"
	"slices"

	"hitucc/encode"
	"hitucc/internal/analysis/keys"
	"hitucc/internal/analysis/schemadoc"
	"hitucc/internal/analysis/verify"
	"hitucc/internal/core/diffset"
	"hitucc/internal/core/groups"
	"hitucc/internal/source/prepared"
)

// Outcome returns a rule as verify takes it for a table of so many rows, without the test for being minimal.
func Outcome(rule *prepared.Enforced, rows int) verify.Outcome {
	o := verify.Outcome{Columns: rule.Columns, Dependents: rule.Dependents, FromFile: true}
	if o.Tolerance, _ = keys.ToleratedRows(rule.Tolerance, rows); rule.NotNull { // it was parsed before it was stored
		o.Kind = schemadoc.KindNotNull
	}
	return o
}

// A check is a rule to hold against the rows from some row on, and all that agree with those.
type check struct {
	verify.Outcome
	nulls encode.NullRule
	from  int
}

// runChecks returns a summary for each check. One that has no row to start from holds.
func (r Ranks) runChecks(ctx context.Context, t *encode.Table, checks []check, shown int) ([]verify.Summary, error) {
	type kind struct {
		nulls encode.NullRule
		from  int
	}
	summaries, alike := make([]verify.Summary, len(checks)), map[kind][]int{}
	for i, c := range checks {
		if summaries[i].Outcome = c.Outcome; c.from < max(t.Rows, 1) {
			alike[kind{c.nulls, c.from}] = append(alike[kind{c.nulls, c.from}], i)
		}
	}
	for k, indexes := range alike {
		outcomes := make([]verify.Outcome, len(indexes))
		for at, i := range indexes {
			outcomes[at] = checks[i].Outcome
		}
		found, _, err := verify.CheckMany(ctx, t, outcomes, k.nulls, verify.Asked{Shown: shown, Threads: r.Threads, Memory: r.Memory, From: k.from})
		if err != nil {
			return nil, err
		}
		for at, i := range indexes {
			summaries[i] = found[at]
		}
	}
	return summaries, nil
}

// Check checks rules against a whole table. The first so many are also tested for being minimal.
func (r Ranks) Check(ctx context.Context, t *encode.Table, rules []prepared.Enforced, minimal int) (*verify.Report, error) {
	checks := make([]check, len(rules))
	for i := range rules {
		checks[i] = check{Outcome: Outcome(&rules[i], t.Rows), nulls: rules[i].Nulls}
		checks[i].FromFile = i >= minimal
	}
	summaries, err := r.runChecks(ctx, t, checks, verify.DefaultShown)
	return &verify.Report{Rows: t.Rows, Summaries: summaries, Table: t}, err
}

// Broken returns the indexes of the rules that do not hold.
func Broken(summaries []verify.Summary) (indexes []int) {
	for i := range summaries {
		if !summaries[i].Holds() {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// A standing is how the latest version stands to a rule.
type standing byte

const (
	notEnforced standing = iota
	wasHeld
	wasBroken
)

// standings returns one for each rule of the label.
func (u *Update) standings() []standing {
	latest := u.file.Latest()
	old := slices.Repeat([]standing{wasHeld}, len(latest.Enforced))
	for _, i := range latest.Broken {
		old[i] = wasBroken
	}
	if !u.Label.Changed {
		return old
	}
	byID := make(map[string]standing, len(old))
	for i := range old {
		byID[latest.Enforced[i].ID()] = old[i]
	}
	standings := make([]standing, len(u.Label.Enforced))
	for i := range standings {
		standings[i] = byID[u.Label.Enforced[i].ID()]
	}
	return standings
}

// checkRules checks the draft against the rules of the label, and returns those that it breaks, or breaks further.
func (u *Update) checkRules(ctx context.Context, shown int) (report *verify.Report, offended []prepared.Enforced, err error) {
	t, rules, before := u.draft.Ruled, u.Label.Enforced, u.standings()
	checks := make([]check, len(rules))
	for i := range rules {
		rule := &rules[i]
		switch checks[i] = (check{Outcome: Outcome(rule, t.Rows), nulls: rule.Nulls}); {
		case u.setsProve(rule):
			checks[i].from = t.Rows
		case before[i] == wasHeld && rule.Tolerance == "":
			checks[i].from = u.firstNew()
		}
	}
	report = &verify.Report{Rows: t.Rows, Table: t}
	if report.Summaries, err = u.runChecks(ctx, t, checks, shown); err != nil {
		return nil, nil, err
	}
	var known []*verify.Summary // as broken
	var again []check
	broken := Broken(report.Summaries)
	for _, i := range broken {
		if before[i] == wasBroken {
			known, again = append(known, &report.Summaries[i]), append(again, checks[i])
		}
	}
	worse, err := u.findWorse(ctx, known, again, shown)
	for _, i := range broken {
		if before[i] != wasBroken || worse[&report.Summaries[i]] {
			offended = append(offended, rules[i])
		}
	}
	return report, offended, err
}

// findWorse returns the broken rules for which the new rows raise the rows to
// remove, and makes their summaries count and show only the groups that have a new row.
func (u *Update) findWorse(ctx context.Context, broken []*verify.Summary, checks []check, shown int) (map[*verify.Summary]bool, error) {
	t, firstNew := u.draft.Ruled, u.firstNew()
	if len(broken) == 0 || firstNew == t.Rows {
		return nil, nil
	}
	if err := u.Memory.Admit("checking the table", t.TakeBytes(firstNew)); err != nil {
		return nil, err
	}
	old, err := u.runChecks(ctx, t.Take(groups.Range(0, firstNew), u.Threads), checks, 0)
	if err != nil {
		return nil, err
	}
	for i := range checks {
		if checks[i].from = t.Rows; broken[i].Remove > old[i].Remove {
			checks[i].from = firstNew
		}
	}
	recent, err := u.runChecks(ctx, t, checks, shown)
	if err != nil {
		return nil, err
	}
	worse := map[*verify.Summary]bool{}
	for i, s := range broken {
		if checks[i].from == firstNew {
			s.Groups, s.GroupCount, s.Offending, worse[s] = recent[i].Groups, recent[i].GroupCount, recent[i].Offending, true
		}
	}
	return worse, nil
}

// setsProve reports whether a rule is seen to hold without a look at the rows.
func (u *Update) setsProve(rule *prepared.Enforced) bool {
	hasNull := slices.ContainsFunc(slices.Concat(rule.Columns, rule.Dependents), func(position int) bool {
		return u.draft.Ruled.Column(position).Null != encode.NoNull
	})
	// Rows that differ if nulls are equal also differ if they are distinct.
	if hasNull && rule.Nulls != encode.NullsDistinct && rule.Nulls != prepared.SetsRule(u.file.Rules.Nulls) {
		return false
	}
	others := diffset.All(u.sets.Columns) // a set within them is one that the rule's columns miss
	for _, position := range rule.Columns {
		diffset.Remove(others, position)
	}
	return rule.NotNull || !u.sets.Covers(others)
}
