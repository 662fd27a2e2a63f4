package slurm

import (
	"testing"
	"testing/fstest"
)

func TestReadStep(t *testing.T) {
	const (
		plain    = "50 (a (b) c) S 40 50 39 0 -1"
		terminal = "50 (bash) S 40 50 50 34817 60"
		child    = "60 (hitucc) R 50 50 50 0 -1"
		ownGroup = "60 (hitucc) R 50 60 50 0 -1"
	)
	for _, test := range []struct {
		name, tasks, task       string
		taskStat, selfStat, top string
		want                    Step
	}{
		{"batch script", "", "0", plain, child, "batch", Step{}},
		{"first task", "3", "0", plain, plain, "0", Step{Tasks: 3}},
		{"last task", "3", "2", plain, plain, "0", Step{Tasks: 3, Task: 2}},
		{"under timeout in a script", "3", "0", plain, ownGroup, "0", Step{Tasks: 3}},
		{"srun --pty hitucc", "3", "0", terminal, terminal, "0", Step{Tasks: 3}},
		{"srun --pty script", "3", "0", terminal, child, "0", Step{Tasks: 3}},
		{"typed", "3", "0", terminal, ownGroup, "0", Step{Tasks: 3, Inherited: true}},
		{"in salloc", "1", "0", terminal, child, "interactive", Step{Tasks: 1, Inherited: true}},
		{"batch script submitted from a step", "3", "0", plain, child, "batch", Step{Tasks: 3, Inherited: true}},
		{"hidden", "3", "0", "", child, "0", Step{Tasks: 3}},
	} {
		env := map[string]string{
			"SLURM_JOB_ID": "7", "SLURM_TASK_PID": "50", "SLURM_PTY_PORT": "4000",
			"SLURM_STEP_NUM_TASKS": test.tasks, "SLURM_PROCID": test.task,
		}
		proc := fstest.MapFS{
			"50/stat": {Data: []byte(test.taskStat)}, "self/stat": {Data: []byte(test.selfStat)},
			"40/cmdline": {Data: []byte("slurmstepd: [7." + test.top + "]\x00")},
		}
		if got := ReadStep(func(name string) string { return env[name] }, proc); got != test.want {
			t.Errorf("%s: got %+v, want %+v", test.name, got, test.want)
		}
	}
}
