package verify

import (
	"cmp"
	"slices"

	"hitucc/internal/spread"
)

// noGroup stands for the rows that hold a forbidden null.
const noGroup = -1

// finder finds the rows of some groups in the blocks of a spread table.
type finder struct {
	rule    *Outcome
	by      spread.Grouping
	groups  map[string]int // by key
	readers []spread.Reader
}

func (c *spreadChecker) newFinder(rule *Outcome, groups []tally) *finder {
	f := &finder{rule: rule, by: c.grouping(rule), groups: make(map[string]int, len(groups)), readers: c.table.Readers()}
	for i, g := range groups {
		f.groups[string(g.Key)] = i
	}
	return f
}

// each yields, ascending, a block's rows that are in one of the groups or hold a
// forbidden null. The key of their right side is valid during the call.
func (f *finder) each(worker, i int, yield func(row, group int, right []byte)) error {
	block, err := f.readers[worker].Block(i, f.by.Positions)
	if err != nil {
		return err
	}
	var key []byte
	left, right := block.Columns[:len(f.rule.Columns)], block.Columns[len(f.rule.Columns):]
	for row := range block.Rows {
		if !block.Counts(row, f.rule.NullColumns) {
			yield(block.First+row, noGroup, nil)
			continue
		}
		key = spread.AppendKey(key[:0], left, row)
		if group, ok := f.groups[string(key)]; ok {
			key = spread.AppendKey(key[:0], right, row)
			yield(block.First+row, group, key)
		}
	}
	return nil
}

// largestVariants returns those of each of the finder's groups, keyed by their right
// side. It leaves out the rows that agree with none. It is collective.
func (all *tallies) largestVariants(f *finder, largest ranking[tally]) (map[int][]tally, error) {
	if all.left == nil {
		return nil, nil
	}
	variants, err := collect(all.table, all.whole.Bins(), func(worker, bin int) (map[int][]tally, error) {
		found := map[int][]tally{}
		return found, all.whole.Each(worker, bin, func(g spread.Group) {
			left, right := all.rule.split(g.Key)
			if group, ok := f.groups[string(left)]; ok && !all.agreesWithNone(right) {
				found[group] = offer(largest, found[group], tally{Key: right, Rows: g.Rows, First: g.First})
			}
		})
	}, func(a, b map[int][]tally) map[int][]tally { return mergeMaps(a, b, largest.merge) })
	for group, list := range variants {
		variants[group] = largest.best(list)
	}
	return variants, err
}

func mergeMaps[K comparable, V any](a, b map[K]V, merge func(a, b V) V) map[K]V {
	if a == nil {
		return b
	}
	for key, value := range b {
		a[key] = merge(a[key], value)
	}
	return a
}

// part names some rows of a group: those with the key of a right side, or else one of these two.
type part struct {
	Group int
	Right string
}

const (
	allRows  = ""
	loneRows = "\xff" // that agree with none on the right; no key is half a length
)

// sampleParts counts the rows of the finder's groups, of their given variants and of
// their lone rows, and lists the first. It is collective.
func (c *spreadChecker) sampleParts(f *finder, variants map[int][]tally) (map[part]Sample, error) {
	most, wanted := min(listed(c.shown), c.room()), map[part]bool{}
	for group, list := range variants {
		for _, variant := range list {
			wanted[part{group, string(variant.Key)}] = true
		}
	}
	return collect(c.table, c.table.Blocks(), func(worker, block int) (map[part]Sample, error) {
		found := map[part]Sample{}
		add := func(to part, row int) {
			s := found[to]
			if s.Rows++; s.Rows <= most {
				s.First = append(s.First, row)
			}
			found[to] = s
		}
		return found, f.each(worker, block, func(row, group int, right []byte) {
			if add(part{group, allRows}, row); c.agreesWithNone(right) {
				add(part{group, loneRows}, row)
			} else if wanted[part{group, string(right)}] {
				add(part{group, string(right)}, row)
			}
		})
	}, func(a, b map[part]Sample) map[part]Sample {
		return mergeMaps(a, b, func(a, b Sample) Sample {
			first := append(a.First, b.First...)
			slices.Sort(first)
			return Sample{a.Rows + b.Rows, firstOf(first, most)}
		})
	})
}

// list adds the given groups to a summary, and the forbidden nulls. It is collective.
func (c *spreadChecker) list(s *Summary, all *tallies, groups []tally) error {
	most, rows := listed(c.shown), 0.0
	for _, g := range groups {
		lists := 1 + min(g.Variants, most)*min(len(s.Dependents), 1)
		rows += min(float64(g.Rows), float64(most)*float64(lists))
	}
	if rows > float64(c.room()) {
		return ErrTooManyShown
	}
	f := c.newFinder(&s.Outcome, groups)
	variants, err := all.largestVariants(f, largestTallies(most))
	if err != nil {
		return err
	}
	parts, err := c.sampleParts(f, variants)
	if err != nil {
		return err
	}
	if s.Nulls = parts[part{noGroup, allRows}]; len(s.Nulls.First) < min(s.Nulls.Rows, most) {
		return ErrTooManyShown
	}
	s.Remove, s.Offending = s.Remove+s.Nulls.Rows, s.Offending+s.Nulls.Rows
	for i, t := range groups {
		g := Group{Sample: parts[part{i, allRows}]}
		if len(s.Dependents) > 0 {
			g.VariantCount, g.Variants = t.Variants, firstOf(sortedVariants(parts, i, variants[i]), most)
		}
		s.Groups = append(s.Groups, g)
	}
	return nil
}

// sortedVariants puts a group's lone rows among its other variants.
func sortedVariants(parts map[part]Sample, group int, variants []tally) (samples []Sample) {
	for _, variant := range variants {
		samples = append(samples, parts[part{group, string(variant.Key)}])
	}
	for _, row := range parts[part{group, loneRows}].First {
		samples = append(samples, Sample{1, []int{row}})
	}
	slices.SortFunc(samples, func(a, b Sample) int { return cmp.Or(cmp.Compare(b.Rows, a.Rows), cmp.Compare(a.First[0], b.First[0])) })
	return samples
}

// renumber returns the rows that the samples list, ascending, and makes them list indices into those.
func (r *Report) renumber() []int {
	var lists [][]int
	for _, s := range r.Summaries {
		lists = append(lists, s.Nulls.First)
		for _, g := range s.Groups {
			lists = append(lists, g.First)
			for _, variant := range g.Variants {
				lists = append(lists, variant.First)
			}
		}
	}
	rows := slices.Concat(lists...)
	slices.Sort(rows)
	rows = slices.Compact(rows)
	for _, list := range lists {
		for i, row := range list {
			list[i], _ = slices.BinarySearch(rows, row)
		}
	}
	return rows
}
