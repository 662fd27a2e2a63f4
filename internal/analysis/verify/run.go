package verify

import (
	"context"
	"errors"
	"fmt"

	"hitucc/collective"
	"hitucc/encode"
	"hitucc/internal/base/memory"
	"hitucc/internal/base/stopping"
	"hitucc/internal/source"
	"hitucc/internal/spread"
)

// Job is some rules to check against a source.
type Job struct {
	Source source.Source
	// Reading, Blocks and Cores are those of source.Opening. Run chooses the columns.
	Reading source.Reading
	Blocks  spread.Options
	Cores   float64

	Rules []Rule
	// File, unless nil, has more rules. Its choice of rows applies to all, and its tolerance to its own.
	File      *TableRules
	Nulls     encode.NullRule // empty for that of a prepared table, or the default
	Shown     int
	Offenders bool // are wanted

	// Progress, unless nil, is told on rank 0 how far a pass over a spread table has come.
	Progress func(pass int, done, total float64)
}

// Offenders has the rows of a table that break some rules, and may have others.
type Offenders struct {
	Name     string        // as Report.Name
	Exact    *encode.Table // whole rows, as the files spell them
	Findings []Finding     // about those
}

// Run checks the table whole on rank 0, or spread over all ranks if it does not fit
// or if that is quicker. It is collective, and the results are rank 0's.
func Run(ctx context.Context, c *collective.Comm, j Job) (report *Report, offenders *Offenders, err error) {
	j.Reading.Select, j.Blocks.Exact = j.toCode, j.Offenders
	opened, err := source.Open(ctx, c, j.Source, source.Opening{
		Reading: j.Reading, Blocks: j.Blocks, Cores: j.Cores, WholeFirst: true, Pays: j.spreadPays,
		Then: func(loaded *source.Loaded) error {
			var r *Report
			var o *Offenders
			err := stopping.Await(ctx, func() (err error) {
				r, o, err = j.checkWhole(ctx, loaded)
				return err
			})
			if ctx.Err() != nil {
				return stopping.Err
			}
			report, offenders = r, o
			return err
		},
	})
	defer opened.Close() //nolint:staticcheck // it is to be closed even after an error
	if t := opened.Spread; err == nil && t != nil {
		if j.Progress != nil {
			t.Progress = func(done, total float64) { j.Progress(int(t.Shuffles)+1, done, total) }
		}
		report, offenders, err = j.checkBlocks(t)
	} else if opened.Loaded == nil {
		return nil, nil, err
	}
	return report, offenders, interrupted(err)
}

func interrupted(err error) error {
	if errors.Is(err, stopping.Err) {
		return fmt.Errorf("%w while checking the table: the run was interrupted", err)
	}
	return err
}

func (j *Job) toCode(all []string) ([]int, error) {
	needed, err := Needs(j.Rules, all)
	if j.File != nil {
		var outcomes []Outcome
		outcomes, err = j.File.Resolve(all, 0, j.Rules)
		needed = positionsOf(outcomes)
	}
	if j.Offenders || j.File != nil && j.File.DistinctRows {
		return nil, err // whole rows
	}
	return needed, err
}

func (j *Job) checkBlocks(t *spread.Table) (*Report, *Offenders, error) {
	if j.File != nil {
		return j.File.CheckSpread(t, j.Rules, j.Nulls, j.Shown)
	}
	return CheckSpread(t, j.Rules, j.Nulls, j.Shown)
}

func (j *Job) checkWhole(ctx context.Context, loaded *source.Loaded) (*Report, *Offenders, error) {
	if j.File != nil {
		return j.File.Check(ctx, loaded, j.Rules, loaded.NullRule(j.Nulls), Asked{Shown: j.Shown, Offenders: j.Offenders, Threads: j.Reading.Threads, Memory: memory.Bound(j.Reading.Memory)})
	}
	t, threads := loaded.Table, j.Reading.Threads
	if err := memory.Bound(j.Reading.Memory).Admit("checking the table", bytesToCheck(t, j.Rules, threads)); err != nil {
		return nil, nil, err
	}
	findings, err := Check(t, j.Rules, loaded.NullRule(j.Nulls), threads)
	if err != nil {
		return nil, nil, err
	}
	if !j.Offenders {
		return Summarise(t, findings, j.Shown), nil, nil
	}
	return Summarise(t, findings, j.Shown), &Offenders{Exact: loaded.Exact, Findings: findings}, nil
}

// What the two ways cost, in nanoseconds of one core, as measured on TPC-H lineitem.
const (
	readingAByte = 1
	// For each rule. In a whole table, one rule takes one core.
	wholeARow, spreadARow = 50, 550
	// spreadAtLeast is the wait for the messages of all passes.
	spreadAtLeast = 2e8
	// More than fewRules of a file share most of their work in a whole table.
	fewRules = 16
)

// spreadPays takes the gain in cores that all ranks have over rank 0 alone. Offending
// rows are kept to rank 0 while they can be, since gathering them takes more memory.
func (j *Job) spreadPays(size source.Size, gain float64) bool {
	threads, rules := float64(max(1, j.Reading.Threads)), float64(len(j.Rules))
	if j.File != nil {
		if rules += float64(len(j.File.Rules)); rules > fewRules || j.File.DistinctRows {
			return false
		}
	}
	reading, checks := readingAByte*float64(size.Bytes)/threads, float64(size.Rows)*rules
	whole := reading + wholeARow*checks/min(rules, threads)
	if size.Parallel {
		reading /= gain
	}
	return !j.Offenders && spreadAtLeast+reading+spreadARow*checks/(gain*threads) < whole
}
