package verify

// The rows are grouped by a rule's columns. A key holds if no group has two
// rows, and a dependency if no group has two values of its dependents. The rows
// to remove are all but one of each group, or all but its most common value: the
// measure g3 of Kivinen and Mannila, Approximate Inference of Functional
// Dependencies from Relations (1995). A rule that holds is minimal if it fails
// without any one of its columns. Each grouping costs rows × columns.

import (
	"slices"

	"hitucc/encode"
	"hitucc/internal/base/parallel"
	"hitucc/internal/core/codes"
	"hitucc/internal/core/groups"
)

// Finding is the outcome of a rule in a table in memory, with all rows that break it.
type Finding struct {
	Outcome
	// Groups are the rows that agree in Columns, and for a dependency not in Dependents.
	// Those of a foreign key are its orphans, and may have just one row.
	Groups *groups.Groups
	// NullRows hold a null in NullColumns. They are in no group.
	NullRows []uint32

	dependent *codes.Vector // codes the Dependents together; nil for a key
}

// Check returns a finding for each rule. It fails on a name that is no coded column.
func Check(t *encode.Table, rules []Rule, nulls encode.NullRule, threads int) ([]Finding, error) {
	outcomes, err := resolveAll(rules, t.Names, func(position int) bool { return t.Column(position) != nil })
	if err != nil {
		return nil, err
	}
	return checkAll(t, outcomes, nulls, threads), nil
}

func checkAll(t *encode.Table, outcomes []Outcome, nulls encode.NullRule, threads int) []Finding {
	findings, c := make([]Finding, len(outcomes)), newChecker(t, nulls, outcomes...)
	c.threads = max(1, threads/max(1, len(outcomes)))
	parallel.For(threads, len(findings), func(_, i int) {
		findings[i].Outcome = outcomes[i]
		c.check(&findings[i], c.group(outcomes[i].Columns))
	})
	return findings
}

// bytesToCheck returns about the most memory that Check takes beside the table.
func bytesToCheck(t *encode.Table, rules []Rule, threads int) int64 {
	groupings := 0 // that may be under way at once
	for _, rule := range rules {
		groupings += len(rule.Columns) + len(rule.Dependents)
	}
	// A finding keeps its groups and the codes of its dependents.
	return int64(t.Rows) * groups.BytesARow * int64(len(rules)+min(threads, groupings))
}

type checker struct {
	table   *encode.Table
	nulls   encode.NullRule
	threads int // for each rule
	vectors map[int]*codes.Vector
}

func newChecker(t *encode.Table, nulls encode.NullRule, rules ...Outcome) *checker {
	c := &checker{table: t, nulls: nulls, vectors: map[int]*codes.Vector{}}
	for _, rule := range rules {
		for _, position := range rule.positions() {
			if c.vectors[position] == nil {
				c.vectors[position] = new(t.Column(position).Under(nulls))
			}
		}
	}
	return c
}

// check takes over the groups of the rule's Columns.
func (c *checker) check(f *Finding, agreeing *groups.Groups) {
	f.dependent, f.Groups = c.together(f.Dependents), agreeing
	if c.nulls == encode.NullsForbid {
		c.setNullsAside(f)
	}
	f.Remove = len(f.NullRows)
	if f.dependent == nil {
		f.Remove += f.Groups.Excess()
	} else {
		f.Groups = mixed(f.Groups, f.dependent)
		f.Remove += f.Groups.Minority(f.dependent)
	}
	if f.Holds() {
		f.Groups = new(groups.Groups) // tolerated rows offend nobody
	}
	if f.Holds() && !f.FromFile {
		f.Enough = c.reduce(f.Columns, f.dependent)
	}
}

func (c *checker) checkNotNull(f *Finding) {
	f.Groups = new(groups.Groups)
	c.setNullsAside(f)
	f.Remove = len(f.NullRows)
}

func (c *checker) group(columns []int) *groups.Groups {
	return groups.Of(c.table.Rows, c.vectorsOf(columns)...)
}

func (c *checker) vectorsOf(columns []int) []*codes.Vector {
	vectors := make([]*codes.Vector, len(columns))
	for i, position := range columns {
		vectors[i] = c.vectors[position]
	}
	return vectors
}

// together returns codes that are equal where rows agree in all the columns, or nil for no column.
func (c *checker) together(columns []int) *codes.Vector {
	switch len(columns) {
	case 0:
		return nil
	case 1:
		return c.vectors[columns[0]]
	}
	return c.group(columns).Codes(c.table.Rows)
}

func (c *checker) setNullsAside(f *Finding) {
	f.NullColumns = slices.DeleteFunc(f.positions(), func(position int) bool { return c.table.Column(position).Null == encode.NoNull })
	if len(f.NullColumns) == 0 {
		return
	}
	isNull := make([]bool, c.table.Rows)
	for _, position := range f.NullColumns {
		column := c.table.Column(position)
		for row := range isNull {
			isNull[row] = isNull[row] || column.IsNull(row)
		}
	}
	for row, null := range isNull {
		if null {
			f.NullRows = append(f.NullRows, uint32(row))
		}
	}
	f.Groups = filter(f.Groups, func(rows []uint32) []uint32 {
		return slices.DeleteFunc(rows, func(row uint32) bool { return isNull[row] })
	})
}

// filter replaces each group, in place, by the part of it that keep returns.
func filter(g *groups.Groups, keep func(rows []uint32) []uint32) *groups.Groups {
	all, start := *g, uint32(0)
	g.Rows, g.Ends = g.Rows[:0], g.Ends[:0]
	for _, end := range all.Ends {
		if rows := keep(all.Rows[start:end]); len(rows) > 1 {
			g.Rows = append(g.Rows, rows...)
			g.Ends = append(g.Ends, uint32(len(g.Rows)))
		}
		start = end
	}
	return g
}

// mixed keeps the groups that hold two or more codes of a vector.
func mixed(g *groups.Groups, v *codes.Vector) *groups.Groups {
	return filter(g, func(rows []uint32) []uint32 {
		if !isMixed(rows, v) {
			return nil
		}
		return rows
	})
}

func isMixed(rows []uint32, v *codes.Vector) bool {
	switch v.Width() {
	case 1:
		return isMixedIn(rows, v.U8)
	case 2:
		return isMixedIn(rows, v.U16)
	}
	return isMixedIn(rows, v.U32)
}

func isMixedIn[C codes.Code](rows []uint32, column []C) bool {
	first := column[rows[0]]
	for _, row := range rows[1:] {
		if column[row] != first {
			return true
		}
	}
	return false
}

// reduce drops columns, the last first, while holds says that a rule still does without the i-th.
func reduce(columns []int, holds func(fewer []int, i int) bool) []int {
	enough := columns
	for i := range slices.Backward(columns) {
		if fewer := without(enough, i); holds(fewer, i) {
			enough = fewer
		}
	}
	return enough
}

func without(columns []int, i int) []int { return slices.Concat(columns[:i], columns[i+1:]) }

func (c *checker) reduce(columns []int, dependent *codes.Vector) []int {
	// A column that the whole needs is needed by every part, so most rules are
	// settled by these independent tests.
	spare := make([]bool, len(columns))
	parallel.For(c.threads, len(columns), func(_, i int) { spare[i] = c.holds(without(columns, i), dependent) })
	return reduce(columns, func(fewer []int, i int) bool {
		return spare[i] && (len(fewer) == len(columns)-1 || c.holds(fewer, dependent))
	})
}

func (c *checker) holds(columns []int, dependent *codes.Vector) bool {
	if dependent != nil {
		return mixed(c.group(columns), dependent).Len() == 0
	}
	combinations := 1
	for _, position := range columns {
		combinations = min(combinations*c.vectors[position].Distinct, c.table.Rows)
	}
	return combinations >= c.table.Rows && c.group(columns).Len() == 0
}
