// Package slurm reads what SLURM tells a process about its allocation and its
// step. The batch scripts are beside it.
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
}

// Read returns the allocation that an environment describes.
func Read(getenv func(string) string) Allocation {
	number := func(name string) int { return count(getenv(name)) }
	a := Allocation{CPUsOnNode: number("SLURM_CPUS_ON_NODE"), CPUsPerTask: number("SLURM_CPUS_PER_TASK")}
	// SLURM sets one of the two, in MiB.
	a.MemoryOnNode = int64(cmp.Or(number("SLURM_MEM_PER_NODE"), number("SLURM_MEM_PER_CPU")*a.CPUsOnNode)) << 20
	return a
}

// count returns the number in a variable, or 0 if it is unset or holds none.
func count(text string) int {
	n, _ := strconv.Atoi(text)
	return max(n, 0)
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
