// Package allowance finds how much memory the program may take on its node, and
// divides that among the node's ranks.
package allowance

import (
	"math"
	"os"

	"github.com/KimMachineGun/automemlimit/memlimit"

	"hitucc/slurm"
)

const (
	// Least is the smallest bound that a rank can work in.
	Least = 32 << 20
	// waitingRank is about what a rank takes while it has no work.
	waitingRank = 8 << 20
	// systemShare is the part of a limit that is left to the system and the launcher.
	systemShare = 16
)

// Node is the bytes that all ranks of a node may take together, or 0 if unknown.
type Node int64

// Read returns the least of the machine's memory, the control group's limit and
// the SLURM allocation, less the system's share.
func Read() Node {
	return least(bytesOf(memlimit.FromSystem), bytesOf(memlimit.FromCgroup), slurm.Read(os.Getenv).MemoryOnNode)
}

func bytesOf(provider memlimit.Provider) int64 {
	limit, err := provider()
	if err != nil || limit > math.MaxInt64 {
		return 0
	}
	return int64(limit)
}

// least passes over limits of 0, which are unknown.
func least(limits ...int64) Node {
	var node int64
	for _, limit := range limits {
		if limit > 0 && (node == 0 || limit < node) {
			node = limit
		}
	}
	return Node(node - node/systemShare)
}

// Each returns the bound of each of so many ranks while all work, or 0 for none.
func (n Node) Each(ranks int) int64 {
	if n == 0 {
		return 0
	}
	return max(Least, int64(n)/int64(ranks))
}

// Alone returns the bound of one of so many ranks while the others wait, or 0 for none.
func (n Node) Alone(ranks int) int64 {
	return max(n.Each(ranks), int64(n)-int64(ranks-1)*waitingRank)
}
