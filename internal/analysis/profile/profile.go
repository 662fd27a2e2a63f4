// Package profile finds how the columns of a table relate: facts about each,
// combinations whose distinct count is surprising, dependencies, the summary tables
// that would serve a load of queries best, and a few rows that show the table.
// Throughout, nulls equal each other, as in GROUP BY.
package profile

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"hitucc/collective"
	"hitucc/encode"
	"hitucc/internal/analysis/keys"
	"hitucc/internal/analysis/profile/kcenter"
	"hitucc/internal/analysis/profile/share"
	"hitucc/internal/analysis/profile/sketch"
	"hitucc/internal/base/memory"
	"hitucc/internal/base/names"
	"hitucc/internal/base/parallel"
	"hitucc/internal/base/stopping"
	"hitucc/internal/core/codes"
)

// DefaultBudget as Options.Budget covers all pairs and ExtraBudget combinations more.
const DefaultBudget = -1

// Options say how far a profile goes.
type Options struct {
	Budget    int // combinations of two or more columns to count
	Summaries int // tables to pick
	MaxRows   int // in one summary table; 0 means any
	// Representatives is how many rows to pick that show the table.
	Representatives int
	// Load lists the positions that each query groups by, all of them in use. Nil means an even load.
	Load [][]int
	// TableName is the table's name in SQL, and TableSchema, unless empty, that of its schema.
	TableName, TableSchema string

	Threads  int
	Memory   memory.Bound          // lowers Threads to those that fit it
	Progress func(done, total int) // in combinations; may be nil
}

// Assist is what every rank but 0 does while rank 0 runs Of.
func Assist(ctx context.Context, c *collective.Comm, threads int) {
	own := share.Receive(c)
	kcenter.Serve(c, own, threads)
	sketch.Serve(c, own, threads, stopping.With(ctx))
}

// dismiss lets the other ranks return from Assist, with nothing done.
func dismiss(c *collective.Comm) {
	share.Deal(c, nil, 1)
	kcenter.Find(c, nil, nil, kcenter.Problem{}, 1, stopping.Never)
	sketch.NewCounter(c, nil, 1, stopping.Never).Close()
}

// Of profiles the rows and columns that a search for keys had in use, for a
// release. It runs on rank 0. If ctx ends, the report is true but marked incomplete,
// or if the columns were not yet described, the error matches stopping.Err.
func Of(ctx context.Context, c *collective.Comm, found *keys.Outcome, version string, o Options) (r *Report, err error) {
	o.Threads = fittingThreads(found.Subject, c.Size(), o.Threads, o.Memory)
	var d described
	c.Work(func() {
		err = stopping.Await(ctx, func() error {
			table := *found.Table
			if found.Folded.Kept != nil {
				table = *table.Take(found.Folded.Kept, o.Threads)
			}
			table.Names = names.AllValid(table.Names)
			d = describeTable(&table, found.Choice.Use, o.Threads)
			return nil
		})
	})
	if err != nil {
		dismiss(c)
		return nil, fmt.Errorf("%w before the columns were described, so there is no profile", err)
	}
	r = examine(ctx, c, d, o)
	if r.Representatives != nil {
		r.Representatives.place(&d.table.Origins, found.PlaceIn)
	}
	c.Work(func() { r.Keys, err = DigestKeys(found) })
	r.Record, r.Complete = found.Record(version), r.Complete && found.Complete
	return r, err
}

// described is a table, and a report of what its columns give by themselves.
type described struct {
	table  *encode.Table
	folded foldedTable
	report *Report
}

// describeTable takes the columns at the positions in use, or all if that is nil.
func describeTable(t *encode.Table, use []int, threads int) described {
	r := &Report{Format: ReportFormat, Version: ReportVersion, Subject: Subject{Rows: t.Rows}, Spelling: names.Spell(t.Names)}
	folded := fold(t, use, threads)
	r.describeColumns(t, use, folded, threads)
	return described{t, folded, r}
}

// examine fills all the rest of the report but its Keys, its Record and the places of rows.
func examine(ctx context.Context, c *collective.Comm, d described, o Options) *Report {
	t, folded, r := d.table, d.folded, d.report
	own := share.Deal(c, folded.columns, o.Threads)
	k := newCounts(ctx, c, folded.columns, own, t.Rows, o.Threads)
	defer k.sketches.Close()
	r.Representatives = d.pickRepresentatives(k, own, o.Representatives)
	l := &lattice{counts: k, dependencies: newDependencies(k), progress: o.Progress}
	if o.Progress == nil {
		l.progress = func(int, int) {}
	}
	if n := len(folded.columns); o.Budget == DefaultBudget {
		o.Budget = n*(n-1)/2 + ExtraBudget
	}
	r.Search = l.walk(o.Budget)
	r.Surprises = l.list(l.surprises(), folded.names)
	r.Pairs = l.list(l.pairs(), folded.names)
	r.Dependencies = l.dependencies.list(folded.names)
	r.Hierarchies = l.dependencies.hierarchies(folded.names)
	if o.Summaries > 0 {
		r.pickSummaries(t, l.dependencies, folded, o)
	}
	if r.Search.AllPairs {
		r.addTop(l.dependencies, folded.names, o)
	}
	r.Complete = !k.stopped()
	return r
}

// foldedTable has no constant column and one of each set of twins, in the order of the input.
type foldedTable struct {
	columns    []codes.Vector
	twins      [][]int
	names      []string
	of         map[int]int // from a position to its column
	duplicates int         // rows
}

func fold(t *encode.Table, use []int, threads int) foldedTable {
	whole := t.Fold(encode.Choice{Use: use}, threads)
	f := foldedTable{twins: whole.Twins, duplicates: whole.Duplicates().Excess(), of: map[int]int{}}
	slices.SortFunc(f.twins, slices.Compare)
	for i, positions := range f.twins {
		f.columns = append(f.columns, t.Column(positions[0]).Codes)
		f.names = append(f.names, t.Names[positions[0]])
		for _, position := range positions {
			f.of[position] = i
		}
	}
	return f
}

func (r *Report) describeColumns(t *encode.Table, use []int, f foldedTable, threads int) {
	columns := slices.DeleteFunc(slices.Clone(t.Columns), func(c encode.Column) bool {
		return use != nil && !slices.Contains(use, c.Position)
	})
	r.Columns = make([]Column, len(columns))
	parallel.For(threads, len(columns), func(_, i int) {
		r.Columns[i] = describe(t, &columns[i])
		if j, ok := f.of[columns[i].Position]; ok && f.twins[j][0] != columns[i].Position {
			r.Columns[i].TwinOf = f.names[j]
		}
	})

	r.Twins = [][]string{}
	for _, positions := range f.twins {
		if len(positions) > 1 {
			r.Twins = append(r.Twins, names.At(t.Names, positions))
		}
	}
	r.DuplicateRows = f.duplicates
}

// list names combinations and gives their figures as they are now known.
func (l *lattice) list(nodes []node, all []string) []Combination {
	list := make([]Combination, len(nodes))
	for i, n := range nodes {
		known := l.of(n.columns)
		list[i] = Combination{
			Columns:   names.At(all, n.columns),
			Distinct:  known.distinct,
			Expected:  int(math.Round(l.expected(n.columns))),
			Surprise:  math.Round(1e4*l.surprise(n.columns)) / 1e4,
			Estimated: !known.exact,
		}
	}
	return list
}

func (r *Report) pickSummaries(t *encode.Table, d *dependencies, f foldedTable, o Options) {
	l := load{queries: o.Load}
	if o.Load == nil {
		positions := make([]int, len(r.Columns))
		for i, column := range r.Columns {
			positions[i] = column.Position
		}
		l = evenLoad(positions)
	}
	s := &Summaries{MaxRows: cmp.Or(o.MaxRows, t.Rows), Queries: len(l.queries), EvenUpTo: l.evenUpTo, Tables: []Summary{}}
	var picked []plannedTable
	picked, s.Exhaustive = planSummaries(d, f.of, l, o.Summaries, s.MaxRows)
	for i, table := range picked {
		columns := names.At(t.Names, table.positions)
		s.Tables = append(s.Tables, Summary{
			Columns: columns,
			Rows:    table.rows,
			Benefit: float64(table.benefit) / float64(s.Queries),
			Queries: table.queries,
			SQL:     summarySQL(o.TableSchema, o.TableName, i+1, columns),
		})
	}
	r.Summaries = s
}

// summarySQL returns the statement that makes the summary table with the given number.
func summarySQL(schema, table string, number int, columns []string) string {
	counter := "row_count"
	for slices.ContainsFunc(columns, func(name string) bool { return strings.EqualFold(name, counter) }) {
		counter += "_"
	}
	var list, groupBy string
	for _, name := range columns {
		list += names.SQL(name) + ", "
	}
	if list != "" {
		groupBy = " GROUP BY " + strings.TrimSuffix(list, ", ")
	}
	return fmt.Sprintf("CREATE TABLE %s AS SELECT %sCOUNT(*) AS %s FROM %s%s;",
		names.SQLIn(schema, fmt.Sprintf("%s_summary_%d", names.SQLStem(table), number)), list, names.SQL(counter), names.SQLIn(schema, table), groupBy)
}
