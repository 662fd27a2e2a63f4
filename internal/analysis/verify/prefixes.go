package verify

// The thousands of rules in a result have many columns in common. So each rule's columns are put
// in one order, those with the most values first, and the rules are sorted by them. A worker
// takes a stretch of the rules, and keeps the groups of each prefix of the last. Most rules then
// cost one refinement of a few small groups, and no pass over the rows.
//
// A group is dropped as soon as it can break no rule with its prefix. If those are a,b->x and
// a,c->y, then of the groups of a only those stay that hold two values of x or of y.

import (
	"cmp"
	"slices"

	"hitucc/internal/core/codes"
	"hitucc/internal/core/groups"
)

// A sortedRule is the outcome with this index, and has its columns in the order in which to take them.
type sortedRule struct {
	index               int
	columns, dependents []int
}

// sorted returns the rules in the order in which to check them.
func (c *checker) sorted(outcomes []Outcome) []sortedRule {
	distinct := make([]int, len(c.table.Names))
	for position, vector := range c.vectors {
		distinct[position] = vector.Distinct
	}
	rules := make([]sortedRule, len(outcomes))
	for i := range outcomes {
		rules[i] = sortedRule{i, slices.Clone(outcomes[i].Columns), outcomes[i].Dependents}
		slices.SortFunc(rules[i].columns, func(a, b int) int { return cmp.Or(cmp.Compare(distinct[b], distinct[a]), cmp.Compare(a, b)) })
	}
	slices.SortFunc(rules, func(a, b sortedRule) int { return slices.Compare(a.columns, b.columns) })
	return rules
}

// prefixes has the groups of each prefix of some columns.
type prefixes struct {
	columns []int
	groups  []groups.Groups
	refiner groups.Refiner
}

// startStretch forgets the groups, as they were kept only for the rules of the last stretch.
func (p *prefixes) startStretch() { p.columns = nil }

// group takes the rest of a stretch, and returns groups of its first rule's columns: at least
// those that break it, of those that have a row from some row on. The caller may keep and change them.
func (p *prefixes) group(c *checker, rest []sortedRule, from int) *groups.Groups {
	columns := rest[0].columns
	if len(columns) == 0 {
		return groups.All(c.table.Rows)
	}
	for i := commonLength(columns, p.columns); i < len(columns); i++ {
		if i == len(p.groups) {
			p.groups = append(p.groups, groups.Groups{})
		}
		if i == 0 {
			p.refiner.Split(&p.groups[0], c.vectors[columns[0]])
		} else {
			p.refiner.Refine(&p.groups[i], &p.groups[i-1], c.vectors[columns[i]])
		}
		if dependents := c.dependentsUnder(columns[:i+1], rest); from > 0 || dependents != nil {
			filter(&p.groups[i], func(rows []uint32) []uint32 {
				if int(rows[len(rows)-1]) < from || dependents != nil && !isMixedInAny(rows, dependents) {
					return nil
				}
				return rows
			})
		}
	}
	p.columns = columns
	last := &p.groups[len(columns)-1]
	return &groups.Groups{Rows: slices.Clone(last.Rows), Ends: slices.Clone(last.Ends)}
}

func commonLength(a, b []int) (n int) {
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}

// dependentsUnder returns those of the first rules, as far as they have a prefix. It
// returns nil if one of them is a key, which any group may break.
func (c *checker) dependentsUnder(prefix []int, rules []sortedRule) []*codes.Vector {
	var positions []int
	for _, rule := range rules {
		if commonLength(rule.columns, prefix) < len(prefix) {
			break
		}
		if len(rule.dependents) == 0 {
			return nil
		}
		for _, position := range rule.dependents {
			if !slices.Contains(positions, position) {
				positions = append(positions, position)
			}
		}
	}
	return c.vectorsOf(positions)
}

// isMixedInAny moves the vector that decides to the front. It likely decides for the
// next group too, and at its first few rows, while one that does not takes all of them.
func isMixedInAny(rows []uint32, vectors []*codes.Vector) bool {
	for i, v := range vectors {
		if isMixed(rows, v) {
			vectors[0], vectors[i] = v, vectors[0]
			return true
		}
	}
	return false
}
