// Package rank finds every minimal key of a table: each combination of columns
// in which no two rows agree, and from which no column can be left out.
//
// Run, Options and Result are hitucc's Go API, and keep working in later releases.
package rank

import (
	"cmp"
	"context"
	"errors"
	"math/big"
	"runtime"
	"slices"

	"hitucc/collective"
	"hitucc/encode"
	"hitucc/internal/base/fault"
	"hitucc/internal/base/names"
	"hitucc/internal/job"
	"hitucc/internal/source"
)

// Options say which keys to find. Only Tables is needed; each other field means
// what the command's flag of that name does.
type Options struct {
	// Tables are the files of one table, in any format that the command reads.
	Tables []string

	Columns      []string // the columns that keys may hold; none means all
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
	// Complete is false if the context ended first. Keys then has only some of the keys.
	Complete bool
}

// Run finds the keys as one rank, in this process and without MPI.
func Run(ctx context.Context, o Options) (Result, error) {
	if !slices.Contains([]encode.NullRule{"", encode.NullsEqual, encode.NullsDistinct, encode.NullsForbid}, encode.NullRule(o.Nulls)) {
		return Result{}, fault.Inputf("the null rule %q is not one of equal, distinct and forbid", o.Nulls)
	}
	if len(o.Tables) == 0 || min(o.MaxSize, o.Limit, o.Threads) < 0 {
		return Result{}, fault.Inputf("the options need a table, and no negative number")
	}
	o.Threads = cmp.Or(o.Threads, runtime.GOMAXPROCS(0))
	j := job.Job{Load: o.load, Threads: o.Threads, MaxSize: o.MaxSize, Limit: o.Limit}
	if o.Count {
		j.Keep = job.KeepCount
	}
	outcome, err := Find(ctx, collective.Solo(), j)
	if err != nil {
		return Result{}, err
	}
	result := Result{Columns: outcome.Table.Names, Rows: outcome.Folded.Rows, Count: outcome.Tally.Total(), Complete: outcome.Complete}
	if limit := big.NewInt(int64(o.Limit)); o.Limit > 0 && result.Count.Cmp(limit) > 0 {
		result.Count = limit
	}
	if outcome.Keys != nil {
		err = outcome.Keys.Each(func(key []int) bool {
			result.Keys = append(result.Keys, slices.Clone(key))
			return true
		})
		err = errors.Join(err, outcome.Keys.Close())
	}
	return result, err
}

func (o *Options) load(ctx context.Context) (*encode.Table, encode.Choice, error) {
	loaded, err := source.Files{Paths: o.Tables}.Load(ctx, source.Reading{Threads: o.Threads})
	if err != nil {
		return nil, encode.Choice{}, err
	}
	all := loaded.Table.Names
	use, errUse := names.Resolve(all, o.Columns)
	exclude, errExclude := names.Resolve(all, o.Exclude)
	require, errRequire := names.Resolve(all, o.Require)
	choice := encode.Choice{DistinctRows: o.DistinctRows, Use: []int{}, Nulls: loaded.NullRule(encode.NullRule(o.Nulls)), Require: require}
	for position := range all {
		if (len(use) == 0 || slices.Contains(use, position) || slices.Contains(require, position)) && !slices.Contains(exclude, position) {
			choice.Use = append(choice.Use, position)
		}
	}
	return loaded.Table, choice, cmp.Or(errUse, errExclude, errRequire)
}
