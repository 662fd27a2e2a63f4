package profile

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"hitucc/collective"
)

// differing names the columns in which two rows differ, apart from those left out.
func (n numbers) differing(a, b int, leftOut []string) (columns []string) {
	for c, name := range n.names() {
		if n[c][a] != n[c][b] && !slices.Contains(leftOut, name) {
			columns = append(columns, name)
		}
	}
	return columns
}

// The tables have twins, constants and an id, of which the traversal sees nothing.
func TestRepresentativesAgainstAllColumns(t *testing.T) {
	for seed := range seeds(60) {
		r := rand.New(rand.NewPCG(4, uint64(seed)))
		rows := 50 + r.IntN(150)
		n := related(r, rows, 2+r.IntN(6))
		n = append(n, r.Perm(rows), n[0])
		got := analyze(t, n.table(n.names()), Options{Representatives: 1 + r.IntN(6)}).Representatives
		if want := n.names()[len(n)-2:][:1]; !slices.Equal(got.LeftOut, want) {
			t.Fatalf("seed %d: left out %q, want %q", seed, got.LeftOut, want)
		}

		want, distances := make([]Representative, len(got.Rows)), make([]int, rows)
		for row := range rows {
			var to []int
			for _, centre := range got.Rows {
				to = append(to, len(n.differing(row, centre.index, got.LeftOut)))
			}
			distances[row] = slices.Min(to)
			nearest := &want[slices.Index(to, distances[row])]
			nearest.StandsFor, nearest.Radius = nearest.StandsFor+1, max(nearest.Radius, distances[row])
		}
		for i, centre := range got.Rows {
			if centre.StandsFor != want[i].StandsFor || centre.Radius != want[i].Radius || *centre.Values[1] != strconv.Itoa(n[1][centre.index]) {
				t.Errorf("seed %d: got %+v, want %+v", seed, centre, want[i])
			}
		}
		slices.Sort(distances)
		for i, far := range got.Farthest {
			if len(far.DiffersIn) != distances[rows-1-i] || !slices.Equal(far.DiffersIn, n.differing(far.index, got.Rows[far.Nearest].index, got.LeftOut)) {
				t.Errorf("seed %d: got %+v, want a distance of %d", seed, far, distances[rows-1-i])
			}
		}
		if got.Radius != distances[rows-1] || got.AtRadius != rows-slices.Index(distances, got.Radius) {
			t.Errorf("seed %d: %d rows at %d, but the distances are %v", seed, got.AtRadius, got.Radius, distances)
		}
	}
}

func TestNearlyUniqueIsOverNineInTen(t *testing.T) {
	n := make(numbers, 2)
	for row := range 100 {
		n[0], n[1] = append(n[0], row%90), append(n[1], row%91)
	}
	if got := analyze(t, n.table(n.names()), Options{Representatives: 1}).Representatives.LeftOut; !slices.Equal(got, []string{"c1"}) {
		t.Errorf("left out %q", got)
	}
}

func TestRepresentativesHaveALimit(t *testing.T) {
	n := independent(2*MaxRepresentatives, 8)
	for asked, want := range map[int]bool{MaxRepresentatives: false, 1 << 40: true} {
		got := analyze(t, n.table(n.names()), Options{Representatives: asked}).Representatives
		if len(got.Rows) != MaxRepresentatives || got.LimitReached != want || got.Stopped {
			t.Errorf("%d asked for: %d rows, limit reached %t, stopped %t", asked, len(got.Rows), got.LimitReached, got.Stopped)
		}
	}
}

func TestStoppedRepresentativesSaySo(t *testing.T) {
	n := independent(100, 8)
	d := describeTable(n.table(n.names()), nil, 1)
	k := &counts{comm: collective.Solo(), overdue: func() bool { return true }}
	if got := d.pickRepresentatives(k, d.folded.columns, 5); len(got.Rows) != 1 || got.Rows[0].StandsFor != 100 || !got.Stopped || got.LimitReached {
		t.Errorf("got %+v", got)
	}
}
