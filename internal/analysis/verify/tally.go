package verify

// The rows of a key are grouped once. Those of a dependency are grouped by both
// sides first, and these variants then by the left side. So a worker holds counts
// only, however many rows or variants a group has.

import (
	"cmp"
	"slices"

	"hitucc/encode"
	"hitucc/internal/spread"
)

// tally counts the rows that share a Key.
type tally struct {
	Key         []byte // as spread.AppendKey gives it
	Rows, First int
	// Most is the rows of the largest variant. For a key, each row is a variant.
	Variants, Most int
}

func (t *tally) merge(other tally) {
	t.Rows, t.First = t.Rows+other.Rows, min(t.First, other.First)
	t.Variants, t.Most = t.Variants+other.Variants, max(t.Most, other.Most)
}

// largestTallies ranks as largerFirst does.
func largestTallies(n int) ranking[tally] {
	return ranking[tally]{n, func(a, b tally) int { return cmp.Or(cmp.Compare(b.Rows, a.Rows), cmp.Compare(a.First, b.First)) }}
}

// offer ranks a tally whose key is only lent.
func offer(r ranking[tally], list []tally, t tally) []tally {
	if !r.admits(list, t) {
		return list
	}
	t.Key = slices.Clone(t.Key)
	return r.add(list, t)
}

// tallies are the groups of a rule, each on one rank.
type tallies struct {
	*spreadChecker
	rule *Outcome
	// whole is by all of the rule's columns, and left, for a dependency, by its left side.
	whole  *spread.Groups
	left   *spread.Keyed
	merged [][]tally // scratch space, by worker
}

// grouping leaves out the rows that a null keeps out of every group.
func (c *spreadChecker) grouping(rule *Outcome) spread.Grouping {
	by := spread.Grouping{Positions: slices.Concat(rule.Columns, rule.Dependents), NotNull: rule.NullColumns}
	if c.nulls == encode.NullsDistinct {
		by.NotNull = rule.Columns
	}
	return by
}

// group is collective. The caller closes the tallies.
func (c *spreadChecker) group(rule *Outcome) (_ *tallies, err error) {
	t, memory := c.table, c.table.FreeMemory()
	all := &tallies{spreadChecker: c, rule: rule, merged: make([][]tally, t.Threads)}
	if len(rule.Dependents) > 0 {
		memory /= 2
	}
	if all.whole, err = t.Group(c.grouping(rule), memory); err != nil || len(rule.Dependents) == 0 {
		return all, err
	}
	all.left = t.NewKeyed(all.whole.Bytes, memory)
	lefts := make([]*encode.Dictionary, t.Threads)
	if err := all.left.Fill(all.whole.Bins(), func(worker, bin int) error {
		lefts[worker] = cmp.Or(lefts[worker], new(encode.NewDictionary()))
		return all.sendLeft(worker, bin, lefts[worker])
	}); err != nil {
		all.close()
		return nil, err
	}
	return all, nil
}

func (all *tallies) close() {
	if all.whole.Close(); all.left != nil {
		all.left.Close()
	}
}

// split cuts the key of all of a rule's columns into its sides.
func (o *Outcome) split(key []byte) (left, right []byte) {
	right = key
	for range o.Columns {
		_, right = spread.CutValue(right)
	}
	return key[:len(key)-len(right)], right
}

// agreesWithNone reports whether each row with a right side is a variant of its own.
func (c *spreadChecker) agreesWithNone(right []byte) bool {
	for c.nulls == encode.NullsDistinct && len(right) > 0 {
		var value []byte
		if value, right = spread.CutValue(right); value == nil {
			return true
		}
	}
	return false
}

// mergeAt adds a tally to those that are numbered in order of first appearance.
func mergeAt(merged []tally, code int, t tally) []tally {
	if code == len(merged) {
		return append(merged, t)
	}
	merged[code].merge(t)
	return merged
}

// sendLeft sends one record for each left side in a bin, so that a common one floods no rank.
func (all *tallies) sendLeft(worker, bin int, lefts *encode.Dictionary) error {
	lefts.Reset()
	merged := all.merged[worker][:0]
	err := all.whole.Each(worker, bin, func(g spread.Group) {
		left, right := all.rule.split(g.Key)
		t := tally{Rows: g.Rows, First: g.First, Variants: 1, Most: g.Rows}
		if all.agreesWithNone(right) {
			t.Variants, t.Most = g.Rows, 1
		}
		merged = mergeAt(merged, int(lefts.Code(left)), t)
	})
	for code, t := range merged {
		all.left.Put(worker, lefts.Values().At(code), t.Rows, t.First, t.Variants, t.Most)
	}
	all.merged[worker] = merged
	return err
}

// each yields the groups of one of this rank's bins. A key is valid during the call.
func (all *tallies) each(worker, bin int, yield func(tally)) error {
	if all.left == nil {
		return all.whole.Each(worker, bin, func(g spread.Group) {
			yield(tally{Key: g.Key, Rows: g.Rows, First: g.First, Variants: g.Rows, Most: 1})
		})
	}
	merged := all.merged[worker][:0]
	err := all.left.Each(worker, all.left.Own[bin], func(code int, _ []byte, n []int) {
		merged = mergeAt(merged, code, tally{Rows: n[0], First: n[1], Variants: n[2], Most: n[3]})
	})
	for code, t := range merged {
		t.Key = all.left.Key(worker, code)
		yield(t)
	}
	all.merged[worker] = merged
	return err
}

// total sums up the groups that break a rule.
type total struct {
	Groups, Rows, Remove int
	Largest              []tally
}

// total keeps the n largest groups. It is collective, and the same on all ranks.
func (all *tallies) total(n int) (total, error) {
	ranked, bins := largestTallies(n), all.whole.Bins()
	if all.left != nil {
		bins = len(all.left.Own)
	}
	sum, err := collect(all.table, bins, func(worker, bin int) (sum total, err error) {
		err = all.each(worker, bin, func(t tally) {
			if t.Variants > 1 {
				sum = total{sum.Groups + 1, sum.Rows + t.Rows, sum.Remove + t.Rows - t.Most, offer(ranked, sum.Largest, t)}
			}
		})
		return sum, err
	}, func(a, b total) total {
		return total{a.Groups + b.Groups, a.Rows + b.Rows, a.Remove + b.Remove, ranked.merge(a.Largest, b.Largest)}
	})
	sum.Largest = ranked.best(sum.Largest)
	return sum, err
}
