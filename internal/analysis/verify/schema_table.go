package verify

import (
	"context"
	"slices"

	"hitucc/encode"
	"hitucc/internal/analysis/inclusion"
	"hitucc/internal/analysis/schemadoc"
	"hitucc/internal/base/stopping"
	"hitucc/internal/core/groups"
	"hitucc/internal/source"
)

// checked is what an owner has to say of a table. It holds only the rows that it names.
type checked struct {
	Report    *Report
	Offenders *Offenders
}

// check takes the orphans of each of the table's foreign keys.
func (t *ruledTable) check(ctx context.Context, loaded *source.Loaded, orphans []inclusion.Orphans, a Asked) (done checked, _ error) {
	table := loaded.Table
	if err := a.Memory.Admit("checking the table "+t.Name, 2*groups.BytesARow*int64(table.Rows)); err != nil {
		return done, err
	}
	var findings []Finding
	for _, outcome := range t.outcomes() {
		if ctx.Err() != nil {
			return done, stopping.Err
		}
		f := Finding{Outcome: outcome, Groups: new(groups.Groups)}
		switch c := newChecker(table, SQLNulls[f.Kind], outcome); f.Kind {
		case schemadoc.KindForeign:
			f.Groups, f.Remove = groupOrphans(c, f.Columns, orphans[0].Rows), orphans[0].OrphanRows
			orphans = orphans[1:]
		case schemadoc.KindNotNull:
			c.checkNotNull(&f)
		default:
			c.check(&f, c.group(f.Columns))
		}
		findings = append(findings, f)
	}
	done.Report = Summarise(table, findings, a.Shown)
	var listed []uint32
	for _, row := range done.Report.renumber() {
		listed = append(listed, uint32(row))
	}
	done.Report.Name, done.Report.Table = t.Name, table.Take(listed, a.Threads)
	if !a.Offenders {
		return done, nil
	}
	offending := renumberFindings(findings)
	if err := a.Memory.Admit("keeping the offending rows of "+t.Name, loaded.Exact.TakeBytes(len(offending))); err != nil {
		return done, err
	}
	done.Offenders = &Offenders{Name: t.Name, Exact: loaded.Exact.Take(offending, a.Threads), Findings: findings}
	return done, nil
}

// SQLNulls has the null rule for each kind of a table's own rules. A foreign key compares no nulls.
var SQLNulls = map[string]encode.NullRule{
	schemadoc.KindPrimary: encode.NullsForbid, schemadoc.KindUnique: encode.NullsDistinct, schemadoc.KindNotNull: encode.NullsForbid,
}

// outcomes returns the table's rules, yet to be filled in.
func (t *ruledTable) outcomes() (all []Outcome) {
	rule := func(kind string, columns ...string) Outcome {
		return Outcome{Kind: kind, Columns: t.found.of(columns), FromFile: true}
	}
	for _, own := range t.OwnRules() {
		all = append(all, rule(own.Kind, own.Columns...))
	}
	for _, key := range t.ForeignKeys {
		link := rule(schemadoc.KindForeign, key.Columns...)
		link.Parent, link.References = key.Table, key.References
		all = append(all, link)
	}
	return all
}

// groupOrphans groups some ascending rows by their values. A row that shares them with no other is a group too.
func groupOrphans(c *checker, columns []int, rows []uint32) *groups.Groups {
	var refiner groups.Refiner
	g := new(groups.Groups)
	if len(rows) > 1 {
		g.Rows, g.Ends = rows, []uint32{uint32(len(rows))}
	}
	for _, position := range columns {
		finer := new(groups.Groups)
		refiner.Refine(finer, g, c.vectors[position])
		g = finer
	}
	grouped := make([]bool, c.table.Rows)
	for _, row := range g.Rows {
		grouped[row] = true
	}
	for _, row := range rows {
		if !grouped[row] {
			g.Rows = append(g.Rows, row)
			g.Ends = append(g.Ends, uint32(len(g.Rows)))
		}
	}
	return g
}

// renumberFindings is Report.renumber for findings.
func renumberFindings(findings []Finding) []uint32 {
	var lists [][]uint32
	for _, f := range findings {
		lists = append(lists, f.NullRows, f.Groups.Rows)
	}
	return renumber(lists)
}

// renumber returns the rows of some lists, ascending, and makes the lists hold indices into those.
func renumber[Row int | uint32](lists [][]Row) []Row {
	rows := slices.Concat(lists...)
	slices.Sort(rows)
	rows = slices.Compact(rows)
	for _, list := range lists {
		for i, row := range list {
			index, _ := slices.BinarySearch(rows, row)
			list[i] = Row(index)
		}
	}
	return rows
}
