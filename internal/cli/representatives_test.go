package cli

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"hitucc/internal/testing/brute"
	"hitucc/internal/testing/mpitest"
)

// The tall table is large enough for all ranks to take part.
func TestRepresentativesHaveTheSameBytesUnderMPI(t *testing.T) {
	header := strings.Fields("a b c d e f")
	for ranks, rows := range map[int]int{3: 100_000, 4: 3} {
		table := writeTable(t, header, brute.Table(rand.New(rand.NewPCG(3, 1)), rows, len(header)))
		args := []string{"profile", "--budget", "0", "--representatives", "2", "--format", "json", table}
		want := alone(t, append(args, "--threads", "1")...)
		if !strings.Contains(want, `"differs_in"`) {
			t.Errorf("no row of %d is far: %s", rows, want)
		}
		if r := mpitest.Default.Run(t, ranks, append(args, "--threads", "2")...); r.Status != 0 || r.Stdout != want {
			t.Errorf("%d rows on %d ranks differ from the plain run: %v", rows, ranks, r)
		}
	}
}

// BenchmarkRepresentatives compares writing the page with five representatives and with none, as whole
// processes. The difference is smaller than most machines' noise, so give it many turns.
func BenchmarkRepresentatives(b *testing.B) {
	program := mpitest.Default.Binary(b)
	for _, table := range benchTables(b) {
		for _, ranks := range []int{1, 2} {
			b.Run(fmt.Sprintf("%s/ranks=%d", filepath.Base(table), ranks), func(b *testing.B) {
				page := func(representatives string) func() {
					args := []string{"profile", "--format", "html", "--representatives", representatives, table}
					if ranks > 1 {
						return func() { check(b, mpitest.Default.Command(b, ranks, program, args...).Run()) }
					}
					return func() { execute(b, args...) }
				}
				compare(b, func() {}, way{"with", page("5")}, way{"without", page("0")})
			})
		}
	}
}
