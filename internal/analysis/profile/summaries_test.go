package profile

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"hitucc/internal/base/fault"
)

// allQueries lists every set of columns. A set's index has a bit for each of its columns.
func allQueries(columns int) [][]int {
	queries := make([][]int, 1<<columns)
	for set := range queries {
		for c := range columns {
			if set>>c&1 == 1 {
				queries[set] = append(queries[set], c)
			}
		}
	}
	return queries
}

func allSizes(n numbers) []int {
	var sizes []int
	for _, columns := range allQueries(len(n)) {
		sizes = append(sizes, n.distinct(columns))
	}
	return sizes
}

func setOf(columns []int) (set int) {
	for _, c := range columns {
		set |= 1 << c
	}
	return set
}

// checkSummaries follows a greedy search over every set of columns, with exact
// counts. Each pick must be its best; between equals it may be either.
func checkSummaries(t *testing.T, r *Report, names []string, sizes []int, load [][]int, n int) {
	t.Helper()
	costs := slices.Repeat([]int{r.Rows}, len(load))
	benefit := func(set int) (saved, answered int) {
		for q, columns := range load {
			if setOf(columns)&^set == 0 {
				saved, answered = saved+max(0, costs[q]-sizes[set]), answered+1
			}
		}
		return saved, answered
	}
	for round := range n {
		most := 0
		for set, size := range sizes {
			if saved, _ := benefit(set); size <= r.Summaries.MaxRows {
				most = max(most, saved)
			}
		}
		if round == len(r.Summaries.Tables) {
			if most > 0 {
				t.Errorf("only %d tables, though another would save %d rows", round, most)
			}
			break
		}
		table := r.Summaries.Tables[round]
		set := setOf(positionsOf(names, table.Columns))
		saved, answered := benefit(set)
		if most == 0 || saved != most || table.Rows != sizes[set] || table.Rows > r.Summaries.MaxRows ||
			table.Queries != answered || table.Benefit != float64(most)/float64(len(load)) {
			t.Errorf("pick %d is %+v, of %d rows, and saves %d; the best saves %d", round, table, sizes[set], saved, most)
		}
		for q, columns := range load {
			if setOf(columns)&^set == 0 {
				costs[q] = min(costs[q], sizes[set])
			}
		}
	}
	if !r.Summaries.Exhaustive || len(r.Summaries.Tables) > n {
		t.Errorf("summaries: %+v", r.Summaries)
	}
}

func TestSummariesAgainstBruteForce(t *testing.T) {
	for seed := range seeds(60) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			r := rand.New(rand.NewPCG(5, uint64(seed)))
			n := related(r, 1+r.IntN(1500), 1+r.IntN(7))
			o := Options{Budget: r.IntN(60), Summaries: 1 + r.IntN(8), MaxRows: r.IntN(2) * r.IntN(600)}
			load := allQueries(len(n))
			if seed%2 == 1 {
				for range 1 + r.IntN(9) {
					o.Load = append(o.Load, load[r.IntN(len(load))])
				}
				load = o.Load
			}
			checkSummaries(t, analyze(t, n.table(n.names()), o), n.names(), allSizes(n), load, o.Summaries)
		})
	}
}

func TestWideTableSaysItsSummariesAreNotExhaustive(t *testing.T) {
	n := independent(5000, 30)
	s := analyze(t, n.table(n.names()), Options{Summaries: 1}).Summaries
	// Each column quadruples the rows, so five of them answer most for least.
	if s.Exhaustive || s.EvenUpTo != 3 || s.Queries != 1+30+435+4060 || len(s.Tables) != 1 || len(s.Tables[0].Columns) < 5 {
		t.Errorf("%+v", s)
	}
}

func TestSummarySQL(t *testing.T) {
	for want, columns := range map[string][]string{
		`CREATE TABLE "a""b_summary_2" AS SELECT COUNT(*) AS "row_count" FROM "a""b";`:                                                          nil,
		`CREATE TABLE "a""b_summary_2" AS SELECT "x""; --", "Row_Count", COUNT(*) AS "row_count_" FROM "a""b" GROUP BY "x""; --", "Row_Count";`: {`x"; --`, "Row_Count"},
	} {
		if got := summarySQL("", `a"b`, 2, columns); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestParseLoad(t *testing.T) {
	all := []string{"zip", "a,b", "year", "hidden"}
	got, err := ParseLoad("q.txt", "zip\r\n\r\n\"a,b\", Year\rzip\n  \n", all, []int{0, 1, 2})
	if fmt.Sprint(got) != "[[0] [1 2] [0]]" || err != nil {
		t.Errorf("got %v, %v", got, err)
	}
	for text, want := range map[string]string{"zip\nmonth": "q.txt:2:", "\n\nhidden": "q.txt:3: column \"hidden\" is not among", " \n": "holds no query"} {
		if _, err := ParseLoad("q.txt", text, all, []int{0, 1, 2}); fault.Status(err) != fault.BadInput || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v, want %s", text, err, want)
		}
	}
}
