// Package rank finds every minimal key of a table: each combination of columns
// in which no two rows agree, and from which no column can be left out.
//
// Run, Options, Result and ErrInput are hitucc's Go API, and keep working in later releases.
package rank

import (
	"cmp"
	"context"
	"math/big"
	"runtime"
	"slices"

	"hitucc/collective"
	"hitucc/encode"
	"hitucc/internal/analysis/keys"
	"hitucc/internal/base/fault"
	"hitucc/internal/cluster/allowance"
	"hitucc/internal/engine"
	"hitucc/internal/source"
)

// Options say which keys to find. Only Tables is needed; each other field means
// what the command's flag of that name does.
type Options struct {
	// Tables are the files of one table, in any format that the command reads.
	Tables []string

	Columns      []string // the columns that keys may hold, beside Require; none means all
	Exclude      []string
	Require      []string
	DistinctRows bool
	Nulls        string // "equal", "distinct" or "forbid"; empty means the default

	MaxSize int  // 0 means any
	Limit   int  // 0 means all
	Count   bool // leave Result.Keys empty

	Threads int // 0 means all cores
}

// Result is the keys of a table.
type Result struct {
	Columns []string // all names, in the order of the input
	Rows    int
	// Keys are ascending indexes into Columns: smallest first, then by position.
	Keys  [][]int
	Count *big.Int
	// Complete is false if the context ended first. Keys then has only some of the
	// keys, and Count is the number of those.
	Complete bool
}

// ErrInput matches, by errors.Is, every error that is the fault of the options or
// of the table: those for which the command exits with status 2.
var ErrInput = fault.ErrInput

// Run finds the keys as one rank, in this process and without MPI.
//
// If the context ends while the table is read, the error matches the context's.
// If it ends later there is no error, and the result is not Complete. Either way Run
// returns within a second or two, though a pass over the table may then still be
// ending in the background. An error may advise an option that only the command
// has: SkipRows is its flag skip-rows.
func Run(ctx context.Context, o Options) (Result, error) {
	memory := allowance.Read().Each(1)
	j := keys.Job{
		Source: &source.Files{Paths: o.Tables}, InBlocks: true,
		Request: keys.Request{
			Columns: o.Columns, Exclude: o.Exclude, Require: o.Require,
			DistinctRows: o.DistinctRows, Nulls: encode.NullRule(o.Nulls), MaxSize: o.MaxSize, Limit: o.Limit,
		},
		Tuning: engine.Tuning{Threads: cmp.Or(o.Threads, runtime.GOMAXPROCS(0)), Memory: memory, RootMemory: memory},
	}
	if o.Count {
		j.Request.Keep = engine.KeepCount
	}
	outcome, err := Find(ctx, collective.Solo(), j)
	if err != nil {
		return Result{}, err
	}
	defer outcome.Close()
	result := Result{Columns: outcome.Table.Names, Rows: outcome.Folded.Rows, Count: outcome.Count(), Complete: outcome.Complete}
	if outcome.Keys != nil {
		err = outcome.Keys.Each(func(key []int) bool {
			if len(result.Keys) >= listedAnyway && ctx.Err() != nil {
				result.Count, result.Complete = big.NewInt(int64(len(result.Keys))), false
				return false
			}
			result.Keys = append(result.Keys, slices.Clone(key))
			return true
		})
	}
	return result, err
}

// listedAnyway is how many keys Run lists though the context has ended, so that a
// stopped search still shows what it has proved. They take a few milliseconds.
const listedAnyway = 1 << 16
