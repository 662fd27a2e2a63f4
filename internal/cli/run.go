package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/big"
	"time"

	"github.com/urfave/cli/v2"

	"hitucc/internal/base/fault"
	"hitucc/internal/base/outfile"
	"hitucc/internal/engine"
	"hitucc/internal/engine/checkpoint"
	"hitucc/internal/output"
	"hitucc/internal/source"
)

// searchRun is all that surrounds a search, be it for keys or for dependencies:
// the outputs, the time limit, the checkpoint and the statistics.
type searchRun struct {
	env *Env
	// one and many name what is searched for in messages, as "key" and "keys" do.
	one, many string
	// fewer says how to get fewer results, once there are millions.
	fewer string
	// neverSaves says that this search has no checkpoints.
	neverSaves bool
	// summarise is called once, on rank 0, when the result is known and ranked.
	summarise func() summary

	// The flags set these.
	tuning    engine.Tuning
	output    Output
	count     bool
	statsPath string
	timeLimit time.Duration

	tables         []string
	started, found time.Time
	toldOfMany     bool
	captioned      bool
	summarised     bool
}

// begin refuses what can be refused before the table is read, first by the command's own
// check. It is collective. The context that it returns ends at the time limit.
func (r *searchRun) begin(c *cli.Context, check func() error) (ctx context.Context, cancel context.CancelFunc, err error) {
	r.started = time.Now()
	r.env.meter.Count(r.many)
	if r.tables, err = tables(c); err != nil {
		return nil, nil, err
	}
	if err := check(); err != nil {
		return nil, nil, err
	}
	if err := r.checkOutputs(); err != nil {
		return nil, nil, err
	}
	if r.env.IsRoot() && r.tuning.CheckpointDir != "" && !isStdout(r.output.Path) {
		outfile.Sweep(r.output.Path) // the run that this one resumes may have been killed while writing
	}
	if r.timeLimit == 0 {
		return c.Context, func() {}, nil
	}
	ctx, cancel = context.WithDeadline(c.Context, r.started.Add(r.timeLimit))
	return ctx, cancel, nil
}

func (r *searchRun) checkOutputs() error {
	dir := r.tuning.CheckpointDir
	switch {
	case r.statsPath == "-" && isStdout(r.output.Path):
		return fault.Inputf("--stats - would mix the statistics with the result; name a file for one of the two")
	case r.tuning.CheckpointInterval > 0 && dir == "":
		return fault.Inputf("--checkpoint-interval needs --checkpoint DIR")
	}
	if err := r.env.CheckOutputs(r.tables, r.output.Path, r.statsPath); err != nil || dir == "" {
		return err
	}
	return r.env.Comm.OnRoot(func() error { return source.CheckOutput(checkpoint.Path(dir), r.tables) })
}

// searched notes the end of the search, and returns its error as the user should read it.
func (r *searchRun) searched(err error) error {
	if r.found = time.Now(); errors.Is(err, context.DeadlineExceeded) || fault.Status(err) == fault.Incomplete {
		return fault.With(fault.Incomplete, fmt.Errorf("stopped while reading the table; the result is incomplete, with no %s proved and no work saved", r.one))
	}
	return err
}

const manyResults = 1e6

func (r *searchRun) tellOfMany(count float64) {
	if count >= manyResults && !r.toldOfMany && r.fewer != "" {
		r.toldOfMany = true
		r.env.Notice("the " + r.many + " run into millions; " + r.fewer)
	}
}

func (r *searchRun) progress(p engine.Progress) {
	r.env.Progress(p)
	r.tellOfMany(p.Keys)
}

// writeProgress returns what shows the progress of writing so many results.
func (r *searchRun) writeProgress(count *big.Int) func(done float64) {
	total, _ := count.Float64()
	r.tellOfMany(total)
	return func(done float64) {
		r.env.Progress(engine.Progress{Phase: engine.PhaseWrite, Done: done, Total: total})
	}
}

// toOutput waits for the disk if the result takes the place of a checkpoint.
func (r *searchRun) toOutput(write func(io.Writer) error) error {
	if r.tuning.CheckpointDir != "" {
		return r.env.Write(r.output.Path, write)
	}
	return r.env.WriteQuick(r.output.Path, write)
}

// ending is how a search ended, as rank 0 knows it.
type ending struct {
	complete bool
	saved    engine.Saved
	stats    engine.Stats
}

// end follows the writing of the result, on rank 0. Its context is the command's, without the time limit.
func (r *searchRun) end(ctx context.Context, e ending) error {
	err := r.writeStats(e.stats)
	if !r.env.Quiet {
		r.conclude(e.complete)
	}
	switch {
	case !e.complete:
		return errors.Join(r.incomplete(ctx, e.saved), err)
	case err == nil && r.tuning.CheckpointDir != "":
		// Only now: after a failed write, the same command resumes from it.
		return checkpoint.Remove(r.tuning.CheckpointDir)
	}
	return err
}

func (r *searchRun) writeStats(stats engine.Stats) error {
	if r.statsPath == "" {
		return nil
	}
	stats.Seconds[engine.PhaseWrite] = time.Since(r.found).Seconds()
	stats.Ranks[0].ReadUsage()
	return r.env.WriteQuick(r.statsPath, func(w io.Writer) error { return output.JSON{Indent: true}.Write(w, stats) })
}

// largeResult is the number of lines from which a lost write is a real risk.
const largeResult = 10_000

// warnOfLauncher is for a run that has listed so many results.
func (r *searchRun) warnOfLauncher(count *big.Int) {
	if r.env.Launched && isStdout(r.output.Path) && !r.count && count.Cmp(big.NewInt(largeResult)) >= 0 {
		r.env.Notice("mpirun loses write errors on standard output, so a full disk would cut this result short unnoticed; use -o FILE")
	}
}

func (r *searchRun) incomplete(ctx context.Context, saved engine.Saved) error {
	cause := "the time limit was reached"
	if ctx.Err() != nil || r.timeLimit == 0 {
		cause = "the run was interrupted"
	}
	status, outlook := r.outlook(saved)
	return fault.With(status, fmt.Errorf("the result is incomplete: %s. Its %s are minimal %[2]s, but there may be more; %s", cause, r.many, outlook))
}

// outlook says how a stopped run can go on. One that failed to save has failed:
// a script that repeats it while it is incomplete would never get further.
func (r *searchRun) outlook(saved engine.Saved) (status int, text string) {
	switch {
	case r.neverSaves:
		return fault.Incomplete, "the next run starts from the beginning"
	case saved.Failure != nil && saved.Exists:
		return fault.Failure, "the work since the last checkpoint is lost, as saving failed. Mend that first, and the next run starts from that checkpoint"
	case saved.Failure != nil:
		return fault.Failure, "the work is lost, as saving failed. Mend that first, or give --checkpoint another directory; the next run starts from the beginning"
	case saved.Stalled:
		return fault.Incomplete, "this run saved no new work, so the same command resumes from the same checkpoint and needs more time to get further"
	case saved.Exists:
		return fault.Incomplete, "the same command resumes the run"
	case r.tuning.CheckpointDir != "":
		return fault.Incomplete, "there is no checkpoint, so the next run starts from the beginning"
	}
	return fault.Incomplete, "--checkpoint DIR would let such a run resume"
}
