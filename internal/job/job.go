// Package job describes one search for keys: what is asked of the ranks, and
// what they report while and after they work.
package job

import (
	"context"
	"time"

	"hitucc/encode"
	"hitucc/internal/core/diffset"
)

// Strategy is the way to the difference sets.
type Strategy string

// The strategies. The empty one means Auto.
const (
	Auto   Strategy = "auto"
	Pairs  Strategy = "pairs"
	Sample Strategy = "sample"
)

// Search is the way from the difference sets to the keys.
type Search string

// The searches. The empty one means MMCS.
const (
	MMCS   Search = "mmcs"
	Oracle Search = "oracle"
)

// Keep says what becomes of the keys.
type Keep int

// The ways to keep keys. All of them count.
const (
	KeepAll   Keep = iota // store them, to be listed in order
	KeepCount             // keep none
	// KeepSets wants only the complete difference sets, and skips what search it can.
	KeepSets
)

// Job is one search for keys. All ranks pass the same, but only rank 0's
// functions and Known are used.
type Job struct {
	// Load reads the table and says which part of it the keys are about.
	Load func(context.Context) (*encode.Table, encode.Choice, error)

	Strategy Strategy
	Search   Search
	Threads  int // workers of this rank; 0 means one
	// ListThreads, if more than Threads, is how many order and write the keys on
	// rank 0, when the other ranks have nothing left to do.
	ListThreads int
	Batches     int // 0 chooses
	// PlainSchedule deals the tasks of Pairs in turn, to show what the greedy schedule saves.
	PlainSchedule bool

	MaxSize   int        // the most columns in a key, required ones too; 0 means any
	Limit     int        // find only the first so many keys; 0 means all
	Tolerance *Tolerance // nil for exact keys

	Keep Keep
	// Stream, with KeepAll, receives final keys as they are found, in no order,
	// one call at a time. The keys, as ascending positions, are valid during the
	// call only. A run that cannot stream returns its keys in Outcome.Keys instead:
	// one with a Limit, a Tolerance or a checkpoint, or one that has found its keys
	// by the time that it knows its sets to be complete.
	Stream func(keys [][]int) error

	// Known may be nil, and Load may fill it in.
	Known *Known

	Checkpoint Checkpoint
	// Deadline stops the run early, as the end of the context does. Zero means never.
	Deadline time.Time

	Progress func(Progress) // called often, by one goroutine at a time; may be nil
	Notice   func(string)   // may be nil
}

// Tolerance is how many rows may be removed to make a near-key unique.
type Tolerance struct {
	// Count is a number of rows if Of is 0, and otherwise the share Count/Of of
	// the rows, rounded down.
	Count, Of uint64
}

type Known = diffset.Known

// Checkpoint says where and when a run saves its work.
type Checkpoint struct {
	Dir      string        // empty for none
	Interval time.Duration // 0 chooses
	// Now asks for a save whenever it delivers, on any rank. It may be nil.
	Now <-chan struct{}
}

// Phase names a stretch of a run.
type Phase string

// The phases of a run, in order.
const (
	PhaseRead   Phase = "read"
	PhaseSets   Phase = "phase1"
	PhaseSearch Phase = "phase2"
	PhaseWrite  Phase = "write"
)

// Progress is how far a run has come, over all ranks.
type Progress struct {
	Phase Phase
	// Done and Total count bytes while reading, row pairs in PhaseSets, search
	// nodes in PhaseSearch and keys while writing. Total is 0 if unknown.
	Done, Total float64
	Round       int     // of the search, from 1
	Keys        float64 // so far in this round
}
