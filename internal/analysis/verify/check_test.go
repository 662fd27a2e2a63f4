package verify

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"hitucc/encode"
	"hitucc/internal/testing/brute"
)

// naive compares rows pair by pair. The empty field is null.
type naive struct {
	rows  [][]string
	nulls encode.NullRule
}

func (n naive) agree(a, b int, columns []int) bool {
	return a == b || !slices.ContainsFunc(columns, func(c int) bool {
		return n.rows[a][c] != n.rows[b][c] || n.nulls == encode.NullsDistinct && n.rows[a][c] == ""
	})
}

// judge returns the rows that break a rule, and the fewest that must go.
func (n naive) judge(columns, dependents []int) (offending []uint32, remove int) {
	forbidden := func(row int) bool {
		return n.nulls == encode.NullsForbid && slices.ContainsFunc(slices.Concat(columns, dependents), func(c int) bool { return n.rows[row][c] == "" })
	}
	clash := func(a, b int) bool {
		return a != b && !forbidden(b) && n.agree(a, b, columns) && (dependents == nil || !n.agree(a, b, dependents))
	}
	kept := map[int]int{} // by a group's first row, the most of its rows that can stay
	for a := range n.rows {
		first, allies, clashes := a, 0, false
		for b := range n.rows {
			if clashes = clashes || clash(a, b); !forbidden(b) && n.agree(a, b, columns) {
				if first = min(first, b); !clash(a, b) {
					allies++
				}
			}
		}
		if forbidden(a) || clashes {
			offending = append(offending, uint32(a))
		}
		if !forbidden(a) {
			kept[first] = max(kept[first], allies)
		}
	}
	remove = len(n.rows)
	for _, rows := range kept {
		remove -= rows
	}
	return offending, remove
}

func (n naive) minimal(columns, dependents []int) bool {
	for i := range columns {
		if _, remove := n.judge(slices.Delete(slices.Clone(columns), i, i+1), dependents); remove == 0 {
			return false
		}
	}
	_, remove := n.judge(columns, dependents)
	return remove == 0
}

func byPosition(positions []int) (list []string) {
	for _, position := range positions {
		list = append(list, strconv.Itoa(position))
	}
	return list
}

func TestCheckAgainstBruteForce(t *testing.T) {
	outcomes := map[string]int{}
	for seed := range uint64(1500) {
		r := rand.New(rand.NewPCG(seed, 0))
		header := []string{"a", "b", "c", "d", "e", "f"}
		n := naive{brute.Table(r, r.IntN(30), len(header)), []encode.NullRule{encode.NullsEqual, encode.NullsDistinct, encode.NullsForbid}[seed%3]}
		table := encode.FromRecords(header, n.rows).Apply(encode.Rules{Nulls: []string{""}}, 1)
		rules := []Rule{
			{Columns: byPosition(r.Perm(6)[:1+r.IntN(5)])},
			{Columns: byPosition(r.Perm(6)[:r.IntN(4)]), Dependents: byPosition(r.Perm(6)[:1+r.IntN(2)])},
		}
		findings, err := Check(table, rules, n.nulls, 1+r.IntN(4))
		if err != nil {
			t.Fatal(err)
		}
		for i, f := range findings {
			var dependents []int
			if i == 1 {
				dependents = f.Dependents
			}
			offending, remove := n.judge(f.Columns, dependents)
			got := slices.Sorted(slices.Values(slices.Concat(f.NullRows, f.Groups.Rows)))
			if f.Remove != remove || !slices.Equal(got, offending) || f.Minimal() != n.minimal(f.Columns, dependents) {
				t.Fatalf("seed %d, %v: remove %d of rows %v, minimal %v; want %d of %v", seed, rules[i], f.Remove, got, f.Minimal(), remove, offending)
			}
			if f.Holds() && !n.minimal(f.Enough, dependents) {
				t.Fatalf("seed %d, %v: %v is not minimal", seed, rules[i], f.Enough)
			}
			all, shown := f.Largest(f.Groups.Len()), r.IntN(3)
			if !slices.IsSortedFunc(all, largerFirst) || !slices.EqualFunc(f.Largest(shown), all[:min(shown, len(all))], slices.Equal) {
				t.Fatalf("seed %d: the %d largest groups are not the first of %v", seed, shown, all)
			}
			outcomes[fmt.Sprint(i, n.nulls, f.Holds(), f.Minimal())]++
		}
	}
	if len(outcomes) != 2*3*3 {
		t.Errorf("not every outcome was met: %v", outcomes)
	}
}

func TestParseDependency(t *testing.T) {
	for text, want := range map[string]string{
		"a,b->c":        `["a" "b"] ["c"]`,
		" a, b -> c,d ": `["a" "b"] ["c" "d"]`,
		`"x->y"->"p,q"`: `["x->y"] ["p,q"]`,
		"->c":           `[] ["c"]`,
		"a->":           "", "a-": "", "a->b->c": "", `"a->b`: "",
	} {
		rule, err := ParseDependency(text)
		if got := fmt.Sprintf("%q %q", rule.Columns, rule.Dependents); (err != nil) != (want == "") || err == nil && got != want {
			t.Errorf("%s gives %s, %v; want %s", text, got, err, want)
		}
	}
}
