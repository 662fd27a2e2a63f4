// Package slurm reads what SLURM tells a process about its allocation. The
// batch scripts are beside it.
//
// This package is not an API; it may change in any release.
package slurm

import (
	"cmp"
	"strconv"
)

// Allocation is what SLURM has given a process. Zero means unknown, as all is
// outside SLURM.
type Allocation struct {
	CPUsOnNode  int // of the job, or of the step within one
	CPUsPerTask int // only if the job asked for a number
	// MemoryOnNode is in bytes. It is unknown, too, if the job asked for all of a node's.
	MemoryOnNode int64
	// StepTasks is how many copies of this process srun has started, and Task
	// which one it is. A batch script or an interactive shell is no such copy.
	StepTasks, Task int
}

// Read returns the allocation that an environment describes.
func Read(getenv func(string) string) Allocation {
	number := func(name string) int {
		n, _ := strconv.Atoi(getenv(name)) // unset is unknown
		return max(n, 0)
	}
	a := Allocation{CPUsOnNode: number("SLURM_CPUS_ON_NODE"), CPUsPerTask: number("SLURM_CPUS_PER_TASK")}
	// SLURM sets one of the two, in MiB.
	a.MemoryOnNode = int64(cmp.Or(number("SLURM_MEM_PER_NODE"), number("SLURM_MEM_PER_CPU")*a.CPUsOnNode)) << 20
	// A batch script has SLURM_NTASKS and SLURM_PROCID too, but no step.
	if getenv("SLURM_PTY_PORT") == "" {
		a.StepTasks, a.Task = number("SLURM_STEP_NUM_TASKS"), number("SLURM_PROCID")
	}
	return a
}

// CPUsPerRank returns the share of each of so many ranks on the node, or 0 if
// it is unknown. A rank that is alone has the node's whole allocation.
func (a Allocation) CPUsPerRank(nodeRanks int) int {
	if a.CPUsOnNode == 0 {
		return a.CPUsPerTask
	}
	share := max(1, a.CPUsOnNode/nodeRanks)
	if a.CPUsPerTask > 0 && nodeRanks > 1 {
		return min(share, a.CPUsPerTask)
	}
	return share
}
