package verify

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"hitucc/encode"
	"hitucc/internal/base/fault"
	"hitucc/internal/base/names"
	"hitucc/internal/source"
	"hitucc/internal/testing/brute"
)

func TestTableRulesAgainstBruteForce(t *testing.T) {
	header, met := []string{"a", "b", "c", "d", "e"}, map[string]bool{}
	for seed := range uint64(150) {
		r := rand.New(rand.NewPCG(seed, 1))
		rows, tolerance := brute.Table(r, r.IntN(25), len(header)), r.IntN(2)*r.IntN(4)
		n := naive{rows, []encode.NullRule{encode.NullsEqual, encode.NullsDistinct, encode.NullsForbid}[seed%3]}
		file := TableRules{DistinctRows: r.IntN(2) == 0, Tolerance: fmt.Sprint(tolerance)}
		if file.DistinctRows {
			n.rows = nil
			for i, row := range rows {
				if !slices.ContainsFunc(rows[:i], func(other []string) bool { return slices.Equal(row, other) }) {
					n.rows = append(n.rows, row)
				}
			}
		}
		fewest := r.IntN(2) // dependents; a key keeps groups that dependencies alone would drop
		for range 80 {
			file.Rules = append(file.Rules, Rule{names.At(header, r.Perm(5)[:r.IntN(6)]), names.At(header, r.Perm(5)[:fewest+r.IntN(2)])})
		}
		exact := encode.FromRecords(header, rows)
		loaded := &source.Loaded{Table: exact.Apply(encode.Rules{Nulls: []string{""}}, 1), Exact: exact}
		report, offenders, err := file.Check(t.Context(), loaded, nil, n.nulls, Asked{Offenders: true, Threads: 1 + r.IntN(2)})
		if err != nil || report.Rows != len(n.rows) || report.Repeats != len(rows)-len(n.rows) || offenders.Exact.Rows != len(n.rows) {
			t.Fatalf("seed %d: %+v, %v", seed, report, err)
		}
		for i, rule := range file.Rules {
			columns, dependents := fault.Must(names.Resolve(header, rule.Columns)), fault.Must(names.Resolve(header, rule.Dependents))
			if len(dependents) == 0 {
				dependents = nil
			}
			offending, remove := n.judge(columns, dependents)
			holds := remove <= tolerance && (n.nulls != encode.NullsForbid || !slices.ContainsFunc(n.rows, func(row []string) bool {
				return slices.Contains(names.At(row, slices.Concat(columns, dependents)), "")
			}))
			if holds {
				offending = nil
			}
			s, f := report.Summaries[i], offenders.Findings[i]
			got := slices.Sorted(slices.Values(slices.Concat(f.NullRows, f.Groups.Rows)))
			if s.Holds() != holds || s.Remove != remove || s.Offending != len(offending) || !slices.Equal(got, offending) {
				t.Fatalf("seed %d, %v: got %+v in rows %v; want to remove %d of %v", seed, rule, s, got, remove, offending)
			}
			met[fmt.Sprint(holds, remove == 0, remove <= tolerance)] = true
		}
	}
	if len(met) != 4 {
		t.Errorf("not every outcome was met: %v", met)
	}
}
