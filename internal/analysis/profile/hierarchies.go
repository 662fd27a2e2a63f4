package profile

import (
	"cmp"
	"slices"

	"hitucc/internal/base/names"
)

// brokenRows maps the key of a from, and then a to, to the rows that break that dependency.
type brokenRows map[string]map[int]int

// implies reports whether a dependency follows from two others by way of one
// column: an exact one from two exact ones, a near one from one of each. Since
// twins are folded, exact ones form no cycle, so those not implied give the rest.
func (b brokenRows) implies(f dependency) bool {
	for via, first := range b[f.from.key()] {
		second, ok := b[combination{via}.key()][f.to]
		if ok && min(first, second) == 0 && (f.broken > 0 || first+second == 0) {
			return true
		}
	}
	return false
}

// list returns the dependencies by name: those from the fewest columns first,
// and among them those that the most rows put to the test.
func (d *dependencies) list(all []string) []Dependency {
	slices.SortFunc(d.found, func(a, b dependency) int {
		return cmp.Or(cmp.Compare(len(a.from), len(b.from)), cmp.Compare(b.tested, a.tested),
			slices.Compare(a.from, b.from), cmp.Compare(a.broken, b.broken), cmp.Compare(a.to, b.to))
	})
	return named(d.found, all)
}

func named(found []dependency, all []string) []Dependency {
	broken := brokenRows{}
	for _, f := range found {
		if broken[f.from.key()] == nil {
			broken[f.from.key()] = map[int]int{}
		}
		broken[f.from.key()][f.to] = f.broken
	}
	list := make([]Dependency, len(found))
	for i, f := range found {
		list[i] = Dependency{From: names.At(all, f.from), To: all[f.to], BrokenBy: f.broken, TestedBy: f.tested, Implied: broken.implies(f)}
	}
	return list
}

// hierarchies returns the longest chain from each column that is on no longer one.
func (d *dependencies) hierarchies(all []string) [][]string {
	// A column determines only columns with fewer values, so those come first.
	var order []int
	for i := range d.columns {
		if float64(d.columns[i].Distinct) <= nearlyKey*float64(d.rows) {
			order = append(order, i)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(d.columns[a].Distinct, d.columns[b].Distinct) })
	chains := make([][]int, len(d.columns))
	for _, column := range order {
		var longest []int
		for next := range d.determines[column].EachSet() {
			if len(chains[next]) > len(longest) {
				longest = chains[next]
			}
		}
		chains[column] = append([]int{column}, longest...)
	}
	slices.SortStableFunc(chains, func(a, b []int) int { return cmp.Compare(len(b), len(a)) })

	hierarchies := [][]string{}
	shown := make([]bool, len(d.columns))
	for _, chain := range chains {
		if len(chain) > 1 && !shown[chain[0]] {
			hierarchies = append(hierarchies, names.At(all, chain))
			for _, column := range chain {
				shown[column] = true
			}
		}
	}
	return hierarchies
}

// Rule is the exact dependencies that share their From.
type Rule struct {
	From, To []string
	TestedBy int
}

// Rules returns the exact dependencies that no others imply.
func (r *Report) Rules() []Rule { return r.rules(false) }

// ImpliedRules returns the other exact dependencies.
func (r *Report) ImpliedRules() []Rule { return r.rules(true) }

func (r *Report) rules(implied bool) []Rule {
	var rules []Rule
	for _, d := range r.Dependencies {
		if d.Implied != implied || d.BrokenBy > 0 {
			continue
		}
		if len(rules) == 0 || !slices.Equal(rules[len(rules)-1].From, d.From) {
			rules = append(rules, Rule{From: d.From, TestedBy: d.TestedBy})
		}
		last := &rules[len(rules)-1]
		last.To = append(last.To, d.To)
	}
	return rules
}

// NearDependencies returns those that some rows break and no others imply.
func (r *Report) NearDependencies() []Dependency { return r.near(false) }

// ImpliedNear returns the others that some rows break.
func (r *Report) ImpliedNear() []Dependency { return r.near(true) }

func (r *Report) near(implied bool) []Dependency {
	return slices.DeleteFunc(slices.Clone(r.Dependencies), func(d Dependency) bool { return d.Implied != implied || d.BrokenBy == 0 })
}
