//go:build cluster && linux

package clustertest

import (
	"path/filepath"
	"strings"
	"testing"

	"hitucc/internal/testing/mpitest"
)

// arrayLauncher stands in for the ranks. The first task is still running when the
// last starts, and has finished when the last stops early.
const arrayLauncher = `#!/bin/sh
echo "$*" >>runs-$SLURM_ARRAY_TASK_ID
if [ $SLURM_JOB_ID != $SLURM_ARRAY_JOB_ID ]; then
	until [ -e runs-1 ]; do sleep 0.1; done
elif mkdir hitucc-$SLURM_JOB_ID.checkpoint; then
	touch hitucc-$SLURM_JOB_ID.checkpoint/checkpoint
	while [ "$(squeue --noheader --jobs=${SLURM_JOB_ID}_0)" ]; do sleep 0.1; done
	exit 3
fi
`

func TestLastTaskOfAnArrayIsAJobOfItsOwn(t *testing.T) {
	t.Parallel()
	c := startCluster(t)
	c.startSLURM(t)
	write(t, filepath.Join(c.shared, "launcher"), arrayLauncher)
	j := c.submit(t, []string{"HITUCC=" + mpitest.OpenMPI.Binary(t), "HITUCC_LAUNCHER=./launcher"},
		"--array=0-1", "--time=10", script(t, "hitucc.sbatch"), "table.csv")
	c.awaitEmptyQueue(t)
	for file, want := range map[string]int{"runs-0": 1, "runs-1": 2} {
		if runs := read(j.file(file)); strings.Count(runs, "\n") != want || strings.Count(runs, "--time-limit") != want {
			t.Errorf("%s: want %d runs, each with a time limit:\n%s\n%s", file, want, runs, j.log())
		}
	}
}
