package groups

import (
	"math/rand/v2"
	"slices"
	"testing"

	"hitucc/internal/core/codes"
)

// Sizes reach past one fetch, and value counts past each width of code.
func TestRefiningAgreesWithAMap(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	var refiner Refiner
	for range 150 {
		rows := []int{2, 9, 100, 3 * fetchRows}[r.IntN(4)]
		keys := make([][4]uint32, rows)
		groups := All(rows)
		var collisions *Collisions
		for c := range 4 {
			values, distinct := 1+r.IntN(1+rows>>r.IntN(12)), []int{0, 300, 70000}[r.IntN(3)]
			column := codes.New(rows, max(values, distinct))
			want := map[[4]uint32][]uint32{}
			for row := range keys {
				keys[row][c] = r.Uint32N(uint32(values))
				column.Set(row, keys[row][c])
				want[keys[row]] = append(want[keys[row]], uint32(row))
			}
			excess := rows - len(want)
			if got := refiner.Excess(groups, &column, excess); got != excess {
				t.Fatalf("excess %d, want %d", got, excess)
			}
			if collisions != nil && refiner.Separates(collisions, &column) != (excess == 0) {
				t.Fatalf("Separates is wrong at excess %d", excess)
			}

			refined, collided := new(Groups), new(Collisions)
			refiner.Refine(refined, groups, &column)
			refiner.Collide(collided, collisions, &column)
			groups, collisions = refined, collided
			if groups.Excess() != excess || collisions.Pairs() != groups.Pairs() {
				t.Fatalf("excess %d, want %d; %d pairs, want %d", groups.Excess(), excess, collisions.Pairs(), groups.Pairs())
			}
			for _, g := range []*Groups{groups, &collisions.Large} {
				for i := range g.Len() {
					if group := g.Group(i); !slices.Equal(group, want[keys[group[0]]]) {
						t.Fatalf("group %v, want %v", group, want[keys[group[0]]])
					}
				}
			}
			for _, pair := range collisions.Small {
				if pair[0] >= pair[1] || keys[pair[0]] != keys[pair[1]] {
					t.Fatalf("the rows %v do not agree", pair)
				}
			}
		}
	}
}
