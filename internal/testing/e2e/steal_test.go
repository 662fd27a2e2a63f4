package e2e

import (
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"hitucc/internal/testing/mpitest"
)

func TestRanksStealThroughTheWindow(t *testing.T) {
	// The search starts evenly dealt, so a run may happen to need no steal.
	const attempts = 10
	// Millions of keys keep the search going for long enough.
	const columns = 36
	table := writeTable(t, randomRows(rand.New(rand.NewPCG(2, 2)), 24, columns, 2), columns)
	want := succeed(t, command(t, alone, "--count", table))
	for name, env := range map[string][]string{"shared memory": nil, "TCP": mpitest.OverTCP} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "stats.json")
			for range attempts {
				cmd := command(t, 5, "--count", "--threads", "1", "--strategy", "pairs", "--stats", path, table)
				cmd.Env = append(cmd.Env, env...)
				r := mpitest.Wait(t, cmd)
				if r.Status != 0 || r.Stdout != want {
					t.Fatalf("want the count %s, got %s", want, r)
				}
				// A run that has to steal by messages says so.
				if strings.Contains(r.Stderr, "one-sided window") {
					t.Fatalf("the ranks did without a window: %s", r.Stderr)
				}
				var tried, won int64
				for _, rank := range readStats(t, path).Ranks {
					tried, won = tried+rank.StealsTried, won+rank.StealsWon
				}
				if t.Logf("won %d of %d steals", won, tried); won > 0 {
					return
				}
			}
			t.Errorf("no rank won a steal in %d runs", attempts)
		})
	}
}
