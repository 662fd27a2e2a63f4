package profile

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/bits-and-blooms/bitset"

	"hitucc/collective"
	"hitucc/encode"
)

// numbers is a table of small numbers, column by column, for brute force.
type numbers [][]int

func (n numbers) names() []string {
	names := make([]string, len(n))
	for i := range names {
		names[i] = "c" + strconv.Itoa(i)
	}
	return names
}

func (n numbers) table(names []string) *encode.Table {
	t := &encode.Table{Names: names, Rows: len(n[0])}
	for position, column := range n {
		b := encode.NewColumnBuilder(position)
		var text []byte
		for _, value := range column {
			text = strconv.AppendInt(text[:0], int64(value), 10)
			b.Add(text)
		}
		t.Columns = append(t.Columns, b.Column())
	}
	return t
}

// cells numbers each row's values in some columns, as digits of one number.
func (n numbers) cells(columns []int) []int {
	cells := make([]int, len(n[0]))
	for _, column := range columns {
		base := slices.Max(n[column]) + 1
		for row, value := range n[column] {
			cells[row] = cells[row]*base + value
		}
	}
	return cells
}

func (n numbers) distinct(columns []int) int {
	cells := n.cells(columns)
	if most := slices.Max(cells); most/512 < len(cells) { // much quicker than sorting a million rows
		seen := bitset.New(uint(most + 1))
		for _, cell := range cells {
			seen.Set(uint(cell))
		}
		return int(seen.Count())
	}
	slices.Sort(cells)
	return len(slices.Compact(cells))
}

// broken is the fewest rows to remove so that from determines to.
func (n numbers) broken(from []int, to int) int {
	seen, most := map[[2]int]int{}, map[int]int{}
	for row, cell := range n.cells(from) {
		seen[[2]int{cell, n[to][row]}]++
		most[cell] = max(most[cell], seen[[2]int{cell, n[to][row]}])
	}
	broken := len(n[0])
	for _, kept := range most {
		broken -= kept
	}
	return broken
}

func positionsOf(all, names []string) []int {
	positions := make([]int, len(names))
	for i, name := range names {
		positions[i] = slices.Index(all, name)
	}
	return positions
}

// related returns a table whose columns are random, or functions of one or two
// earlier ones, at times with a few wrong rows. Some come out as twins or constants.
func related(r *rand.Rand, rows, columns int) numbers {
	n := make(numbers, columns)
	for c := range n {
		n[c] = make([]int, rows)
		values, a, b, wrong := 1+r.IntN(1+r.IntN(40)), r.IntN(max(c, 1)), r.IntN(max(c, 1)), r.IntN(2)*r.IntN(4)
		way, function := r.IntN(4), r.Perm(40*40)
		for row := range rows {
			switch {
			case c == 0 || way < 2 || row < wrong:
				n[c][row] = r.IntN(values)
			case way == 2:
				n[c][row] = function[n[a][row]] % values
			default:
				n[c][row] = function[n[a][row]*40+n[b][row]] % values
			}
		}
	}
	return n
}

func seeds(n int) int {
	if testing.Short() {
		return n / 4
	}
	return n
}

func analyze(t *testing.T, table *encode.Table, o Options) *Report {
	o.Threads = 2
	return examine(t.Context(), collective.Solo(), describeTable(table, nil, o.Threads), o)
}

var talkNames = []string{"zip", "state", "gender", "year", "month"}

// talk is the table of the Calcite talk: 43,000 zip codes in 50 states, of which
// 400 reach into a second one.
func talk(rows int) numbers {
	r := rand.New(rand.NewPCG(8, 8))
	n := make(numbers, len(talkNames))
	for range rows {
		zip := r.IntN(43_000)
		state := zip % 50
		if zip < 400 && r.IntN(3) == 0 {
			state = (state + 1) % 50
		}
		for c, value := range []int{zip, state, r.IntN(2), r.IntN(5), r.IntN(12)} {
			n[c] = append(n[c], value)
		}
	}
	return n
}

func TestTalk(t *testing.T) {
	if testing.Short() {
		t.Skip("a million rows")
	}
	n := talk(1_000_000)
	table := n.table(talkNames)
	r := analyze(t, table, Options{Budget: DefaultBudget})

	if len(r.Surprises) != 1 {
		t.Fatalf("surprises: %+v, want zip and state alone", r.Surprises)
	}
	if s := r.Surprises[0]; !slices.Equal(s.Columns, []string{"zip", "state"}) || math.Abs(s.Surprise-0.897) > 0.002 ||
		s.Estimated || s.Distinct != n.distinct([]int{0, 1}) {
		t.Errorf("the surprise is %+v", s)
	}
	at := slices.IndexFunc(r.Pairs, func(c Combination) bool { return slices.Equal(c.Columns, []string{"state", "gender"}) })
	if pair := r.Pairs[at]; pair.Surprise != 0 || pair.Expected != 100 {
		t.Errorf("state and gender: %+v", pair)
	}
	want := []Dependency{{From: []string{"zip"}, To: "state", BrokenBy: n.broken([]int{0}, 1), TestedBy: 957_000}}
	if fmt.Sprint(r.Dependencies) != fmt.Sprint(want) {
		t.Errorf("dependencies: %+v, want %+v", r.Dependencies, want)
	}
	if !r.Search.Exhausted || !r.Search.AllPairs {
		t.Errorf("search: %+v", r.Search)
	}

	sizes := allSizes(n)
	for _, maxRows := range []int{0, 5000} {
		got := analyze(t, table, Options{Summaries: 6, MaxRows: maxRows})
		checkSummaries(t, got, talkNames, sizes, allQueries(len(n)), 6)
	}
}

// The figures are those of the talk's table of surprises.
func TestFormulas(t *testing.T) {
	for _, c := range []struct{ n, actual, expected, surprise float64 }{
		{2 * 50, 100, 100, 0},
		{12 * 43_000, 442_700, 441_699.3, 0.001},
		{50 * 43_000, 43_400, 799_666.7, 0.897},
		{2 * 43_400, 83_567, 86_799.1, 0.019},
	} {
		expected := distinctAmong(c.n, 1_000_000)
		if math.Abs(expected-c.expected) > 0.1 || math.Abs(surprise(c.actual, expected)-c.surprise) > 0.0005 {
			t.Errorf("%+v: expected %v, surprise %v", c, expected, surprise(c.actual, expected))
		}
	}
}

func TestExactFiguresAreExact(t *testing.T) {
	reported := 0
	for seed := range seeds(40) {
		r := rand.New(rand.NewPCG(1, uint64(seed)))
		n := related(r, 1+r.IntN(1500), 2+r.IntN(6))
		names := n.names()
		got := analyze(t, n.table(names), Options{Budget: DefaultBudget})
		for i, c := range slices.Concat(got.Surprises, got.Pairs) {
			if want := n.distinct(positionsOf(names, c.Columns)); (i < len(got.Surprises) || !c.Estimated) && c.Distinct != want {
				t.Errorf("seed %d: %+v, want %d distinct", seed, c, want)
			}
		}
		if want := len(n[0]) - n.distinct(positionsOf(names, names)); got.DuplicateRows != want {
			t.Errorf("seed %d: %d duplicate rows, want %d", seed, got.DuplicateRows, want)
		}
		for c, column := range got.Columns {
			twin := slices.IndexFunc(names, func(name string) bool {
				other := slices.Index(names, name)
				return n.broken([]int{c}, other)+n.broken([]int{other}, c) == 0
			})
			distinct := n.distinct([]int{c})
			if column.Distinct != distinct || column.Constant != (distinct == 1) || (column.TwinOf == names[twin]) != (twin < c && distinct > 1) {
				t.Errorf("seed %d: %+v, want %d distinct and column %d as first twin", seed, column, distinct, twin)
			}
		}
		reported += len(got.Surprises)
	}
	if reported < 10 {
		t.Errorf("only %d surprises were checked", reported)
	}
}

func TestReportIgnoresRanksAndThreads(t *testing.T) {
	heights := []int{1, 4, 300, 6000}
	if testing.Short() {
		heights[3] = 600
	}
	for seed, rows := range heights {
		n := related(rand.New(rand.NewPCG(2, uint64(seed))), rows, 14)
		table := n.table(n.names())
		var alone string
		for _, ranks := range []int{1, 2, 5} {
			var text bytes.Buffer
			err := collective.Local(ranks, collective.LocalOptions{Seed: uint64(seed), MaxDelay: 100 * time.Microsecond}, func(c *collective.Comm) error {
				if c.Rank() != 0 {
					Assist(t.Context(), c, 2)
					return nil
				}
				return json.NewEncoder(&text).Encode(examine(t.Context(), c, describeTable(table, nil, ranks), Options{Budget: 400, Summaries: 2, MaxRows: 200, Threads: ranks}))
			})
			if err != nil {
				t.Fatal(err)
			}
			if ranks == 1 {
				alone = text.String()
			} else if text.String() != alone {
				t.Errorf("%d rows: the report on %d ranks differs from that on one", rows, ranks)
			}
		}
	}
}

func independent(rows, columns int) numbers {
	r := rand.New(rand.NewPCG(3, 3))
	n := make(numbers, columns)
	for c := range n {
		for range rows {
			n[c] = append(n[c], r.IntN(4))
		}
	}
	return n
}

func TestBudget(t *testing.T) {
	n := independent(500, 20)
	for budget, want := range map[int]int{0: 0, 7: 7, 190: 190, 191: 191, DefaultBudget: 190 + 1000} {
		s := analyze(t, n.table(n.names()), Options{Budget: budget}).Search
		counted := 0
		for _, ofSize := range s.CountedBySize {
			counted += ofSize
		}
		if counted != want || s.AllPairs != (want >= 190) || s.Exhausted {
			t.Errorf("budget %d: %+v, want %d counted", budget, s, want)
		}
	}
}

// Of 9,880 triples, a budget of 20 must reach the one whose pairs are surprising.
func TestWalkGoesBestFirst(t *testing.T) {
	n := independent(2000, 40)
	for row := range n[0] {
		n[37][row], n[38][row] = n[37][row]*4+n[0][row], n[38][row]*4+n[1][row]
		n[39][row] = n[37][row] + n[38][row]
	}
	r := analyze(t, n.table(n.names()), Options{Budget: 40*39/2 + 20})
	if !slices.ContainsFunc(r.Dependencies, func(d Dependency) bool { return slices.Equal(d.From, []string{"c37", "c38"}) && d.To == "c39" }) {
		t.Errorf("dependencies: %+v", r.Dependencies)
	}
}

func TestInterruptedWalkSaysSo(t *testing.T) {
	n := independent(100, 40)
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	r := examine(ctx, collective.Solo(), describeTable(n.table(n.names()), nil, 1), Options{Budget: DefaultBudget, Summaries: 1, Progress: func(int, int) { stop() }})
	if r.Complete || r.Search.AllPairs || len(r.Pairs) != batchSize || r.Summaries.Exhaustive {
		t.Errorf("complete %v, %d pairs, %+v", r.Complete, len(r.Pairs), r.Search)
	}
}

func TestAStopOnAnotherRankLeavesNoFalseCount(t *testing.T) {
	n := independent(100, 40)
	ended, stop := context.WithCancel(t.Context())
	stop()
	if err := collective.Local(3, collective.LocalOptions{}, func(c *collective.Comm) error {
		if c.Rank() != 0 {
			Assist([]context.Context{t.Context(), ended}[c.Rank()-1], c, 1)
		} else if r := examine(t.Context(), c, describeTable(n.table(n.names()), nil, 1), Options{Budget: DefaultBudget}); r.Complete || len(r.Pairs) > 0 || r.Search.Exhausted {
			t.Errorf("complete %v, %d pairs, %+v", r.Complete, len(r.Pairs), r.Search)
		}
		return nil
	}); err != nil {
		t.Fatal(err)
	}
}
