package rank

import (
	"slices"

	"hitucc/internal/core/check"
	"hitucc/internal/core/codes"
	"hitucc/internal/core/diffset"
	"hitucc/internal/core/groups"
	"hitucc/internal/job"
)

// conclude turns the state after the last step into the outcome.
func (l *leader) conclude(ranks []job.RankStats) (*job.Outcome, error) {
	if l.err != nil {
		return nil, l.err
	}
	if l.round == nil {
		l.openRound()
	}
	streamed := l.round.collected && l.round.store == nil
	if !l.final && !streamed && l.proved != nil && l.proved.tally.Approx() > l.round.tally.Approx() {
		l.round, l.proved = l.proved, l.round
	}
	l.proved.close()
	o := &job.Outcome{
		Table: l.table, Choice: l.choice, Folded: l.folded,
		Strategy: l.strategy, Complete: l.final && !l.unlisted.Load(),
		Tally: l.round.tally, Keys: l.round.store, Tolerance: l.problem.Tolerance,
		Stats: job.Stats{
			Version: job.StatsVersion, Strategy: l.strategy, Batches: l.batches, Rounds: l.rounds,
			DifferenceSets: l.sets.Len(), Seconds: l.meter.seconds, Ranks: ranks,
		},
	}
	if !l.problem.Near {
		o.Sets = l.folded.UnfoldSets(l.sets, len(l.table.Names))
	}
	if l.job.Tolerance != nil {
		o.Excess = l.excess()
	}
	if l.final && l.job.Keep != job.KeepSets && o.Tally.Total().Sign() == 0 {
		o.Duplicates = l.describeDuplicates()
	}
	return o, nil
}

// duplicates returns the groups of rows that agree in all columns in use.
func (l *leader) duplicates() *groups.Groups {
	if len(l.folded.Columns) == 0 && l.folded.Base != nil {
		return l.folded.Base
	}
	columns := make([]*codes.Vector, len(l.folded.Columns))
	for i := range columns {
		columns[i] = &l.folded.Columns[i]
	}
	return groups.Of(l.folded.Rows, columns...)
}

// firstPair returns the first row that repeats another, after that other.
func firstPair(g *groups.Groups) diffset.Pair {
	first := diffset.Pair(g.Group(0))
	for i := range g.Len() {
		if group := g.Group(i); group[1] < first[1] {
			first = diffset.Pair(group)
		}
	}
	return first
}

// findDuplicates completes the sets if two rows agree in all columns: their
// difference set is empty, and hides all others.
func (l *leader) findDuplicates() {
	if g := l.duplicates(); g.Len() > 0 {
		l.sets.Insert(make([]uint64, l.sets.Words), firstPair(g))
		l.exactUpTo = len(l.folded.Columns)
	}
}

// describeDuplicates returns nil if duplicate rows are not why there is no key.
func (l *leader) describeDuplicates() *job.Duplicates {
	g := l.duplicates()
	if g.Excess() <= l.problem.Tolerance {
		return nil
	}
	pair := firstPair(g)
	d := &job.Duplicates{Rows: g.Excess(), Pair: diffset.Pair{l.folded.TableRow(pair[0]), l.folded.TableRow(pair[1])}}
	if !l.choice.DistinctRows {
		// Rows that are equal throughout share a group, if they are in one at all.
		var refiner groups.Refiner
		whole, spare := &groups.Groups{Rows: slices.Clone(g.Rows), Ends: slices.Clone(g.Ends)}, new(groups.Groups)
		for i := range l.table.Columns {
			refiner.Refine(spare, whole, &l.table.Columns[i].Codes)
			whole, spare = spare, whole
		}
		d.WholeRows = g.Excess()-whole.Excess() <= l.problem.Tolerance
	}
	return d
}

// excess returns Outcome.Excess.
func (l *leader) excess() func(key []int) int {
	foldedColumn := make(map[int]int)
	for column, twins := range l.folded.Twins {
		for _, position := range twins {
			foldedColumn[position] = column
		}
	}
	var near *check.Near
	var path []int
	return func(key []int) int {
		path = path[:0]
		for _, position := range key {
			if column, ok := foldedColumn[position]; ok {
				path = append(path, column)
			}
		}
		switch {
		case !l.problem.Near:
			return 0
		case len(path) == 0:
			return l.baseExcess()
		case near == nil:
			near = check.NewNear(l.folded.Columns, l.problem.Tolerance, &l.confirmed)
		}
		slices.Sort(path)
		return near.Excess(path)
	}
}
