package verify

// The rows are grouped by a rule's columns. A key holds if no group has two
// rows, and a dependency if no group has two values of its dependents. The rows
// to remove are all but one of each group, or all but its most common value: the
// measure g3 of Kivinen and Mannila, Approximate Inference of Functional
// Dependencies from Relations (1995). A rule that holds is minimal if it fails
// without any one of its columns. Each grouping costs rows × columns.

import (
	"fmt"
	"slices"

	"hitucc/encode"
	"hitucc/internal/base/fault"
	"hitucc/internal/base/names"
	"hitucc/internal/base/parallel"
	"hitucc/internal/core/codes"
	"hitucc/internal/core/groups"
)

// Finding is what became of one rule. Columns are positions, in the rule's order.
type Finding struct {
	Columns, Dependents []int
	// Remove is the fewest rows whose removal would make the rule hold.
	Remove int
	// Groups are the rows that agree in Columns, and for a dependency not in Dependents.
	Groups *groups.Groups
	// NullRows hold a null in NullColumns, under NullsForbid. They are in no group.
	NullRows    []uint32
	NullColumns []int
	// Enough is a minimal subset of Columns for which the rule still holds, if it holds.
	Enough []int

	dependent *codes.Vector // codes the Dependents together; nil for a key
}

// Holds reports whether the table obeys the rule.
func (f *Finding) Holds() bool { return f.Remove == 0 }

// Minimal reports whether the rule holds, and needs each of its Columns.
func (f *Finding) Minimal() bool { return f.Holds() && len(f.Enough) == len(f.Columns) }

// Check returns a finding for each rule. It fails on a name that is no coded column.
func Check(t *encode.Table, rules []Rule, nulls encode.NullRule, threads int) ([]Finding, error) {
	findings := make([]Finding, len(rules))
	c := checker{table: t, nulls: nulls, vectors: map[int]*codes.Vector{}}
	for i, rule := range rules {
		columns, dependents, err := rule.resolve(t.Names)
		if err != nil {
			return nil, err
		}
		for _, position := range slices.Concat(columns, dependents) {
			if err := c.use(position); err != nil {
				return nil, err
			}
		}
		findings[i] = Finding{Columns: columns, Dependents: dependents}
	}
	c.threads = max(1, threads/max(1, len(rules)))
	parallel.For(threads, len(findings), func(_, i int) { c.check(&findings[i]) })
	return findings, nil
}

// Verdict returns an error with status fault.Violated if a rule does not hold.
func Verdict(findings []Finding) error {
	broken := 0
	for i := range findings {
		if !findings[i].Holds() {
			broken++
		}
	}
	if broken == 0 {
		return nil
	}
	return fault.With(fault.Violated, fmt.Errorf("%d of %s failed", broken, names.Plural(len(findings), "check")))
}

type checker struct {
	table   *encode.Table
	nulls   encode.NullRule
	threads int // for each rule
	vectors map[int]*codes.Vector
}

func (c *checker) use(position int) error {
	column := c.table.Column(position)
	if column == nil {
		return fault.Inputf("the column %s was left out of the table, so it cannot be checked", names.Quote(c.table.Names[position]))
	}
	if c.vectors[position] == nil {
		vector := column.Under(c.nulls)
		c.vectors[position] = &vector
	}
	return nil
}

func (c *checker) check(f *Finding) {
	if len(f.Dependents) > 0 {
		f.dependent = c.together(f.Dependents)
	}
	f.Groups = c.group(f.Columns)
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
		f.Enough = c.reduce(f.Columns, f.dependent)
	}
}

func (c *checker) group(columns []int) *groups.Groups {
	vectors := make([]*codes.Vector, len(columns))
	for i, position := range columns {
		vectors[i] = c.vectors[position]
	}
	return groups.Of(c.table.Rows, vectors...)
}

// together returns codes that are equal where rows agree in all the columns.
func (c *checker) together(columns []int) *codes.Vector {
	if len(columns) == 1 {
		return c.vectors[columns[0]]
	}
	return c.group(columns).Codes(c.table.Rows)
}

func (c *checker) setNullsAside(f *Finding) {
	isNull := make([]bool, c.table.Rows)
	for _, position := range slices.Concat(f.Columns, f.Dependents) {
		column := c.table.Column(position)
		if column.Null == encode.NoNull || slices.Contains(f.NullColumns, position) {
			continue
		}
		f.NullColumns = append(f.NullColumns, position)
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
	kept := &groups.Groups{Rows: g.Rows[:0]}
	for i := range g.Len() {
		if rows := keep(g.Group(i)); len(rows) > 1 {
			kept.Rows = append(kept.Rows, rows...)
			kept.Ends = append(kept.Ends, uint32(len(kept.Rows)))
		}
	}
	return kept
}

// mixed keeps the groups that hold two or more codes of a vector.
func mixed(g *groups.Groups, v *codes.Vector) *groups.Groups {
	return filter(g, func(rows []uint32) []uint32 {
		first := v.At(int(rows[0]))
		if slices.ContainsFunc(rows, func(row uint32) bool { return v.At(int(row)) != first }) {
			return rows
		}
		return nil
	})
}

// reduce drops columns, the last first, while a rule that holds still does.
func (c *checker) reduce(columns []int, dependent *codes.Vector) []int {
	without := func(from []int, position int) []int {
		return slices.DeleteFunc(slices.Clone(from), func(p int) bool { return p == position })
	}
	// A column that the whole needs is needed by every part, so most rules are
	// settled by these independent tests.
	spare := make([]bool, len(columns))
	parallel.For(c.threads, len(columns), func(_, i int) { spare[i] = c.holds(without(columns, columns[i]), dependent) })
	enough := columns
	for i, position := range slices.Backward(columns) {
		if fewer := without(enough, position); spare[i] && (len(enough) == len(columns) || c.holds(fewer, dependent)) {
			enough = fewer
		}
	}
	return enough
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
