//go:build cluster && linux

package clustertest

import (
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"hitucc/internal/testing/mpitest"
)

func TestSLURM(t *testing.T) {
	t.Parallel()
	c := startCluster(t)
	c.startSLURM(t)
	table := filepath.Join(c.shared, "the table.csv")
	keys := smallTable(t, table)
	openMPI, mpich := "HITUCC="+mpitest.OpenMPI.Binary(t), "HITUCC="+mpitest.MPICH.Binary(t)
	two := min(2, runtime.GOMAXPROCS(0))

	for _, test := range []struct {
		name    string
		env     []string
		sbatch  []string
		threads []int // by rank
	}{
		{"as it is", []string{openMPI}, nil, []int{1}},
		{"one rank a core", []string{openMPI}, []string{"--ntasks=6"}, []int{1, 1, 1, 1, 1, 1}},
		{"one rank a node", []string{openMPI}, []string{"--nodes=3", "--exclusive"}, []int{two, two, two}},
		{"CPUs for each task", []string{openMPI}, []string{"--ntasks=2", "--cpus-per-task=2"}, []int{two, two}},
		{"through mpirun", []string{openMPI, "HITUCC_LAUNCHER=" + mpitest.OpenMPI.Launcher}, []string{"--ntasks=4"}, []int{1, 1, 1, 1}},
		{"MPICH", []string{mpich}, []string{"--nodes=1", "--ntasks=2"}, []int{1, 1}},
	} {
		t.Run(test.name, func(t *testing.T) {
			statsFile := filepath.Join(t.TempDir(), "stats.json")
			j := c.submit(t, test.env, append(test.sbatch, script(t, "hitucc.sbatch"), "--format", "indexes", "--stats", statsFile, table)...)
			j.awaitSuccess()
			if got := read(j.file("hitucc-JOB.txt")); got != keys {
				t.Errorf("wrong keys:\n%s\n%s", got, j.log())
			}
			var threads []int
			for _, rank := range readStats(t, statsFile).Ranks {
				threads = append(threads, rank.Threads)
			}
			if !slices.Equal(threads, test.threads) {
				t.Errorf("the ranks had %v threads, want %v", threads, test.threads)
			}
			// Two days, less a twentieth and a little.
			if log := j.log(); !strings.Contains(log, "--time-limit 1641") {
				t.Errorf("the time limit does not follow the partition's:\n%s", log)
			}
		})
	}

	t.Run("partition", func(t *testing.T) {
		statsFile := filepath.Join(t.TempDir(), "stats.json")
		j := c.submit(t, []string{openMPI}, append([]string{"--nodes=3", "--exclusive", script(t, "hitucc.sbatch"), "--format", "indexes", "--stats", statsFile, table}, inSmallParts...)...)
		j.awaitSuccess()
		if got := read(j.file("hitucc-JOB.txt")); got != keys {
			t.Errorf("wrong keys:\n%s\n%s", got, j.log())
		}
		wantRowsMovedOnAllHosts(t, readStats(t, statsFile))
	})

	t.Run("bad table", func(t *testing.T) {
		j := c.submit(t, []string{openMPI}, "--ntasks=3", script(t, "hitucc.sbatch"), "absent.csv")
		j.await("failed with status 2", func() bool { return j.ended() && j.field("ExitCode") == "2:0" })
	})

	t.Run("wrong plugin", func(t *testing.T) {
		wantRefusal(t, c.run(t, "srun", "--mpi=none", "--ntasks=2", mpitest.OpenMPI.Binary(t), table), "srun --mpi=pmix")
		wantRefusal(t, c.run(t, "srun", "--mpi=pmi2", "--ntasks=2", mpitest.OpenMPI.Binary(t), table), "srun --mpi=pmix")
		wantRefusal(t, c.run(t, "srun", "--mpi=pmix", "--ntasks=2", mpitest.MPICH.Binary(t), table), "srun --mpi=pmi2")
	})

	t.Run("sweep", func(t *testing.T) {
		bench := "HITUCC_BENCH=" + mpitest.OpenMPI.Build(t, "./bench")
		j := c.submit(t, []string{openMPI, bench}, "--ntasks=3", script(t, "scaling.sbatch"), "--studies", "strong", "--runs", "1", table)
		j.awaitSuccess()
		for _, ranks := range []string{"\n1,", "\n2,", "\n3,"} {
			if results := read(j.file("scaling-JOB/strong.csv")); !strings.Contains(results, ranks) {
				t.Errorf("no line starts with %q:\n%s\n%s", ranks, results, j.log())
			}
		}
	})
}
