package launch

import (
	"math"
	"os"
	"runtime"

	"hitucc/slurm"
)

// maxCPUs is the size of the affinity masks that are compared.
const maxCPUs = 1024

// cores is all that limits the CPUs of this process.
type cores struct {
	allowed    []int // the CPUs that it is bound to
	own        int   // $GOMAXPROCS, or 0
	quota      int   // the container's limit for all its ranks, or 0
	allocation slurm.Allocation
}

func readCores() cores {
	c := cores{allowed: allowedCPUs(), allocation: slurm.Read(os.Getenv)}
	if len(c.allowed) == 0 {
		for cpu := range runtime.NumCPU() {
			c.allowed = append(c.allowed, cpu%maxCPUs)
		}
	}
	if limit := runtime.GOMAXPROCS(0); os.Getenv("GOMAXPROCS") != "" {
		c.own = limit
	} else if limit < len(c.allowed) {
		c.quota = limit
	}
	return c
}

// claims returns 1 for each CPU that this process may run on.
func (c cores) claims() []int64 {
	claims := make([]int64, maxCPUs)
	for _, cpu := range c.allowed {
		claims[cpu] = 1
	}
	return claims
}

// coreShare is what one rank gets of its node.
type coreShare struct {
	threads   int     // while all ranks work
	alone     int     // while the others wait
	coreRanks int     // ranks on one core
	cores     float64 // that the threads get while all ranks work
}

// share divides each CPU evenly among the ranks that may run on it, which is
// right whether ranks are bound to cores, to sockets or not at all. claims is
// the sum over the node's ranks.
func (c cores) share(nodeRanks int, claims []int64) coreShare {
	var mine float64
	for _, cpu := range c.allowed {
		mine += 1 / float64(claims[cpu])
	}
	alone := len(c.allowed)
	for _, nodeLimit := range []int{c.quota, c.allocation.CPUsOnNode} {
		if nodeLimit > 0 {
			mine = min(mine, float64(nodeLimit)/float64(nodeRanks))
			alone = min(alone, nodeLimit)
		}
	}
	const rounding = 1e-6
	threads := max(1, int(mine+rounding))
	if granted := c.allocation.CPUsPerRank(nodeRanks); granted > 0 {
		threads = min(threads, granted)
	}
	if c.own > 0 {
		threads, alone = min(threads, c.own), min(alone, c.own)
	}
	return coreShare{threads: threads, alone: alone, coreRanks: max(1, int(math.Ceil(1/mine-rounding))), cores: min(mine, float64(threads))}
}
