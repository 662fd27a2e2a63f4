package slurm

import "testing"

func TestRead(t *testing.T) {
	env := map[string]string{"SLURM_CPUS_ON_NODE": "16", "SLURM_CPUS_PER_TASK": "4", "SLURM_NTASKS": "8", "SLURM_PROCID": "0"}
	check := func(where string, want Allocation) {
		if got := Read(func(name string) string { return env[name] }); got != want {
			t.Errorf("%s: got %+v, want %+v", where, got, want)
		}
	}
	check("batch script", Allocation{CPUsOnNode: 16, CPUsPerTask: 4})
	env["SLURM_MEM_PER_CPU"] = "512"
	check("memory for each CPU", Allocation{CPUsOnNode: 16, CPUsPerTask: 4, MemoryOnNode: 8 << 30})
	env["SLURM_MEM_PER_CPU"], env["SLURM_MEM_PER_NODE"] = "", "2048"
	check("memory for each node", Allocation{CPUsOnNode: 16, CPUsPerTask: 4, MemoryOnNode: 2 << 30})
	clear(env)
	check("no SLURM", Allocation{})
}
