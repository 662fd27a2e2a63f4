//go:build cluster && linux

package clustertest

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"hitucc/internal/testing/mpitest"
)

// TestInteractiveShell types commands into shells whose variables every step and job inherits.
func TestInteractiveShell(t *testing.T) {
	t.Parallel()
	need(t, "script")
	c := startCluster(t)
	c.startSLURM(t)
	in := func(name string) string { return filepath.Join(c.shared, name) }
	keys := smallTable(t, in("table.csv"))
	c.env = append(c.env, "HITUCC="+mpitest.OpenMPI.Binary(t), "BATCH="+script(t, "hitucc.sbatch"), "SHELL=/bin/sh")
	write(t, in("shell"), "#!/bin/sh\n[ $SLURM_PROCID != 0 ] || exec bash --norc -i -c '. ./typed'\n")
	atTerminal := func(t *testing.T, command string) {
		succeed(t, c.command(t, 0, "script", "--quiet", "--return", "--command", command, "/dev/null"))
	}
	flags := func(name string) string { return "--format indexes -o " + name + ".txt table.csv" }
	// Each copy of a job would write a summary of its own.
	wantOneJob := func(t *testing.T, name, ranks string) {
		t.Helper()
		if log := read(in(name + ".log")); read(in(name+".txt")) != keys || strings.Count(log, "minimal keys") != 1 || !strings.Contains(log, ", "+ranks+" of") {
			t.Errorf("%s: want the keys from one job of %s:\n%s", name, ranks, log)
		}
	}

	for name, shell := range map[string]string{
		"salloc": "SHELL=./shell salloc --nodes=1 --ntasks=2",
		"pty":    "srun --nodes=1 --ntasks=2 --mpi=pmix --pty ./shell",
	} {
		t.Run(name, func(t *testing.T) {
			runs := []struct{ name, command, ranks string }{
				{"plain", `"$HITUCC" FLAGS 2>LOG`, "1 rank"},
				{"step", `srun --overlap --mpi=pmix "$HITUCC" FLAGS 2>LOG`, "2 ranks"},
				{"tasks", `sbatch -o LOG --ntasks=3 "$BATCH" FLAGS`, "3 ranks"},
				{"node", `sbatch -o LOG --nodes=1 "$BATCH" FLAGS`, "1 rank"},
				{"wrapped", `sbatch -o LOG --wrap 'exec "$HITUCC" FLAGS'`, "1 rank"},
			}
			typed := `srun --overlap --mpi=none "$HITUCC" table.csv >` + name + "-refused.log 2>&1\n"
			for _, run := range runs {
				typed += strings.NewReplacer("FLAGS", flags(name+"-"+run.name), "LOG", name+"-"+run.name+".log").Replace(run.command) + "\n"
			}
			write(t, in("typed"), typed)
			atTerminal(t, shell)
			c.awaitEmptyQueue(t)
			for _, run := range runs {
				wantOneJob(t, name+"-"+run.name, run.ranks)
			}
			if log := read(in(name + "-refused.log")); strings.Count(log, "srun --mpi=pmix") != 1 || strings.Contains(log, "minimal keys") {
				t.Errorf("want one refusal without a plugin:\n%s", log)
			}
		})
	}

	t.Run("ranks on a terminal", func(t *testing.T) {
		atTerminal(t, fmt.Sprintf(`srun --ntasks=2 --mpi=pmix --pty sh -c '"$HITUCC" %s 2>>ranks.log; true'`, flags("ranks")))
		wantOneJob(t, "ranks", "2 ranks")
	})
}
