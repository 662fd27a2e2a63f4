package job

import (
	"hitucc/encode"
	"hitucc/internal/core/diffset"
	"hitucc/internal/core/keyset"
)

// Outcome is what rank 0 knows after a run.
type Outcome struct {
	Table  *encode.Table
	Choice encode.Choice
	// Folded is the table as searched: its Rows, the Constant and Forbidden columns, the Twins.
	Folded *encode.Folded

	Strategy Strategy // the one taken
	// Complete is false if the run was stopped early. Its keys are then true minimal keys, but not all.
	Complete bool
	// Tally counts the keys found. With a Limit it may count more than the limit.
	Tally *keyset.Tally
	// Keys holds the keys, unless they were only counted or streamed. The caller closes it.
	Keys *keyset.Store
	// Duplicates is set if there is no key because rows agree in all columns in use.
	Duplicates *Duplicates
	// Tolerance is the job's tolerance in rows.
	Tolerance int
	// Excess returns rows − distinct for a key, given by position. It is set only with a tolerance, and is not safe for concurrent use.
	Excess func(key []int) int
	// Sets are the minimal difference sets over the positions of the input, with rows of Table.
	// They are all of them after a complete run without MaxSize, Limit, Tolerance or Require.
	Sets *diffset.List

	Stats Stats
}

// Duplicates describes the rows that agree in all columns in use.
type Duplicates struct {
	Rows int          // how many would have to go
	Pair diffset.Pair // rows of Table
	// WholeRows says that Choice.DistinctRows would leave no duplicates (or no more than the tolerance).
	WholeRows bool
}
