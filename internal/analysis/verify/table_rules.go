package verify

import (
	"context"

	"hitucc/encode"
	"hitucc/internal/analysis/keys"
	"hitucc/internal/base/fault"
	"hitucc/internal/base/names"
	"hitucc/internal/source"
	"hitucc/internal/spread"
)

// TableRules are the rules that a file has for one table. There may be very many.
// Their columns are given as names.Match takes them.
type TableRules struct {
	Rules []Rule
	// DistinctRows and Tolerance are those of a keys.Request.
	DistinctRows bool
	Tolerance    string
	// Where names the file and the line of a rule.
	Where func(rule int) string
}

// Resolve returns the rules as outcomes that are yet to be filled in, for a table of so many rows.
// Some more rules follow them, which are taken as the function Check takes them.
func (r *TableRules) Resolve(all []string, rows int, more []Rule) ([]Outcome, error) {
	tolerance, err := keys.ToleratedRows(r.Tolerance, rows)
	if err != nil {
		return nil, err
	}
	var given nameList[int]
	for i, rule := range r.Rules {
		given.add(i, rule.Columns...)
		given.add(i, rule.Dependents...)
	}
	found, missing := given.match(all)
	if missing >= 0 {
		return nil, lacks(r.Where(given.places[missing]), "the table has no column", given.names[missing], all, "columns")
	}
	outcomes := make([]Outcome, len(r.Rules))
	for i, rule := range r.Rules {
		outcomes[i] = Outcome{Columns: found.of(rule.Columns), Dependents: found.of(rule.Dependents), FromFile: true, Tolerance: tolerance}
	}
	added, err := resolveAll(more, all, func(int) bool { return true })
	return append(outcomes, added...), err
}

// Check checks a table in memory, in which the columns of the rules are coded, or all if whole rows count.
func (r *TableRules) Check(ctx context.Context, loaded *source.Loaded, more []Rule, nulls encode.NullRule, a Asked) (*Report, *Offenders, error) {
	t, exact := loaded.Table, loaded.Exact
	if r.DistinctRows {
		if err := a.Memory.Admit("dropping repeated rows", t.FoldBytes(encode.Choice{DistinctRows: true}, a.Threads)+2*t.TakeBytes(t.Rows)); err != nil {
			return nil, nil, err
		}
		kept := t.DistinctRows()
		if t = t.Take(kept, a.Threads); a.Offenders {
			exact = exact.Take(kept, a.Threads)
		}
	}
	outcomes, err := r.Resolve(t.Names, t.Rows, more)
	if err != nil {
		return nil, nil, err
	}
	summaries, findings, err := CheckMany(ctx, t, outcomes, nulls, a)
	if err != nil {
		return nil, nil, err
	}
	report := &Report{Rows: t.Rows, Repeats: loaded.Table.Rows - t.Rows, Summaries: summaries, Table: t}
	if !a.Offenders {
		return report, nil, nil
	}
	return report, &Offenders{Exact: exact, Findings: findings}, nil
}

// CheckSpread is Check for a spread table, as the function of that name is.
func (r *TableRules) CheckSpread(t *spread.Table, more []Rule, nulls encode.NullRule, shown int) (*Report, *Offenders, error) {
	if r.DistinctRows {
		if err := t.DropRepeats(); err != nil {
			return nil, nil, err
		}
	}
	outcomes, err := r.Resolve(t.Names, t.Kept, more)
	if err != nil {
		return nil, nil, err
	}
	return checkSpread(t, outcomes, nulls, shown)
}

// nameList has the distinct names that a file gives, each with the place of its first mention.
type nameList[Place any] struct {
	names  []string
	places []Place
	seen   map[string]bool
}

func (l *nameList[Place]) add(at Place, given ...string) {
	if l.seen == nil {
		l.seen = map[string]bool{}
	}
	for _, name := range given {
		if !l.seen[name] {
			l.names, l.places, l.seen[name] = append(l.names, name), append(l.places, at), true
		}
	}
}

// match also returns the index of the first name that is missing among all, or -1.
func (l *nameList[Place]) match(all []string) (_ positions, missing int) {
	found := positions{}
	for i, position := range names.Match(all, l.names) {
		if position < 0 {
			return nil, i
		}
		found[l.names[i]] = position
	}
	return found, -1
}

// positions has those of the names that a file gives.
type positions map[string]int

func (p positions) of(given []string) (list []int) {
	for _, name := range given {
		list = append(list, p[name])
	}
	return list
}

// lacks is the error of a name that a file gives, and that is none of all.
func lacks(where, what, name string, all []string, plural string) error {
	if len(all) == 0 {
		return fault.Inputf("%s: %s %s; there are no %s at all", where, what, names.Quote(name), plural)
	}
	return fault.Inputf("%s: %s %s; %s", where, what, names.Quote(name), names.Suggest(all, name, plural))
}
