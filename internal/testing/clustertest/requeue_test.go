//go:build cluster && linux

package clustertest

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"hitucc/internal/testing/mpitest"
)

// longTable writes a small table with 3^triples keys, and returns that count.
// For each triple of columns, one row differs from the first in just those, so
// a key takes one column of each triple.
func longTable(t *testing.T, path string, triples int) (count string) {
	rows := [][]string{slices.Repeat([]string{"0"}, 3*triples)}
	add := func(differs func(column int) bool) {
		row := slices.Clone(rows[0])
		for column := range row {
			if differs(column) {
				row[column] = strconv.Itoa(len(rows))
			}
		}
		rows = append(rows, row)
	}
	for triple := range triples {
		add(func(column int) bool { return column/3 == triple })
	}
	// These rows change no key, but keep the columns of a triple from being twins.
	for same := range 3 * triples {
		add(func(column int) bool { return column != same })
	}
	writeTable(t, path, rows)
	return fmt.Sprintf("%.0f\n", math.Pow(3, float64(triples)))
}

// TestRequeue runs alone, as its job must get some work done in a second.
func TestRequeue(t *testing.T) {
	c := startCluster(t)
	c.startSLURM(t)
	env := []string{"HITUCC=" + mpitest.OpenMPI.Binary(t)}
	table := filepath.Join(c.shared, "long.csv")
	submit := func(t *testing.T, env []string, flags ...string) batchJob {
		return c.submit(t, env, append([]string{"--nodes=2", "--ntasks=2", "--time=1", script(t, "hitucc.sbatch"), "--count", table}, flags...)...)
	}

	atTheWallTime := func(t *testing.T, count string, flags ...string) {
		j := submit(t, append(env, "HITUCC_MARGIN=58"), flags...)
		j.await("requeued", func() bool { return j.field("Restarts") == "1" && j.field("JobState") == "PENDING" })
		succeed(t, c.command(t, 0, "scontrol", "update", "JobId="+j.id, "TimeLimit=10"))
		j.awaitSuccess()
		if got, log := read(j.file("hitucc-JOB.txt")), j.log(); got != count ||
			!strings.Contains(log, "saved a checkpoint") || !strings.Contains(log, "resuming") || strings.ContainsAny(log, "\r\x1b") {
			t.Errorf("counted %s, want %s%s", got, count, log)
		}
	}
	t.Run("at the wall time", func(t *testing.T) { atTheWallTime(t, longTable(t, table, 17), "--strategy", "pairs") })
	t.Run("among the passes of partition", func(t *testing.T) {
		writeTable(t, table, noise(12000, 30, func(int) int { return 60 }))
		count := succeed(t, mpitest.Command(t, mpitest.OpenMPI.Binary(t), "--count", table))
		atTheWallTime(t, count, "--strategy", "partition", "--part-rows", "100")
	})

	t.Run("saves on a signal, and ends on scancel", func(t *testing.T) {
		longTable(t, table, 30)
		j := submit(t, env, "--strategy", "pairs")
		j.await("started its ranks", func() bool {
			_, err := os.Stat(j.file("hitucc-JOB.checkpoint"))
			return err == nil
		})
		for saves, scancel := range [][]string{{"--signal=USR1"}, {"--signal=USR1", "--batch"}} {
			succeed(t, c.command(t, 0, slices.Concat([]string{"scancel"}, scancel, []string{j.id})...))
			j.await("saved", func() bool { return strings.Count(j.log(), "saved a checkpoint") > saves })
		}
		if state := j.field("JobState"); state != "RUNNING" {
			t.Fatalf("the job is %s after saving:\n%s", state, j.log())
		}
		succeed(t, c.command(t, 0, "scancel", j.id))
		j.await("was cancelled", func() bool { return j.field("JobState") == "CANCELLED" })
		if log := j.log(); strings.Contains(log, "requeuing") {
			t.Error(log)
		}
	})
}
