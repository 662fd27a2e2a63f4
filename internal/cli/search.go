package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/urfave/cli/v2"

	"hitucc/internal/base/fault"
	"hitucc/internal/base/outfile"
	"hitucc/internal/command"
	"hitucc/internal/engine/checkpoint"
	"hitucc/internal/job"
	"hitucc/internal/output/keyreport"
	"hitucc/internal/output/page"
	"hitucc/internal/source"
	"hitucc/rank"
)

// search is one run of the main job.
type search struct {
	options
	env     *command.Env
	tables  []string
	started time.Time

	// These are set on rank 0 only.
	subject    keyreport.Subject
	writer     *keyreport.Writer
	outcome    *job.Outcome
	found      time.Time
	toldOfMany bool
}

func (s *search) run(c *cli.Context) (err error) {
	s.started = time.Now()
	if s.tables, err = command.Tables(c); err != nil {
		return err
	}
	j, err := s.job()
	if err != nil {
		return err
	}
	if err := s.env.CheckOutputs(s.tables, s.output.Path, s.statsPath); err != nil {
		return err
	}
	if s.env.IsRoot() && s.checkpoint.Dir != "" && !command.IsStdout(s.output.Path) {
		outfile.Sweep(s.output.Path) // the run that this one resumes may have been killed while writing
	}
	if s.request.Unsorted && !s.count && j.Tolerance == nil && s.output.Format() != page.Format {
		err = s.findWhileWriting(c.Context, j)
	} else if err = s.find(c.Context, j); err == nil {
		err = s.toOutput(s.write)
	}
	if s.outcome != nil && s.outcome.Keys != nil {
		defer func() { _ = s.outcome.Keys.Close() }() // its file is temporary
	}
	if err != nil || !s.env.IsRoot() {
		return err
	}
	err = s.writeStats()
	s.summarise(c.Context)
	switch {
	case !s.outcome.Complete:
		return errors.Join(s.incomplete(c.Context), err)
	case err == nil && s.checkpoint.Dir != "":
		// Only now: after a failed write, the same command resumes from it.
		return checkpoint.Remove(s.checkpoint.Dir)
	}
	return err
}

func (s *search) job() (job.Job, error) {
	j, err := s.request.Job(s.load)
	if err != nil {
		return j, err
	}
	j.Strategy, j.Search, j.Threads = s.strategy, s.method, s.env.Threads()
	j.Batches, j.PlainSchedule, j.ListThreads = s.batches, s.plainSchedule, s.env.ReadThreads()
	j.Progress, j.Notice = s.progress, s.env.Notice
	j.Checkpoint, j.Checkpoint.Now = s.checkpoint, s.env.SaveNow
	if s.timeLimit > 0 {
		j.Deadline = s.started.Add(s.timeLimit)
	}
	if s.count {
		j.Keep = job.KeepCount
	}
	return j, s.check()
}

// load also sets up the writer, so that a table which the format cannot
// express is refused before the search.
func (s *search) load(ctx context.Context, o source.Reading) (*source.Loaded, error) {
	format := s.output.Format()
	hash := format == keyreport.JSON && !s.count || format == page.Format
	loaded, err := s.env.Load(ctx, s.tables, hash, o)
	if err != nil {
		return nil, err
	}
	s.subject = keyreport.Subject{Version: s.env.Version, Request: s.request.Applied(loaded), Sources: loaded.Files, RowFormat: loaded.Rules.Format, Table: loaded.Table,
		TableName: s.tableName, ToTerminal: command.IsStdout(s.output.Path)}
	if format != page.Format {
		s.writer, err = keyreport.NewWriter(format, s.subject)
	}
	return loaded, err
}

func (s *search) find(ctx context.Context, j job.Job) (err error) {
	s.outcome, err = rank.Find(ctx, s.env.World.Comm, j)
	s.found = time.Now()
	return err
}

// findWhileWriting opens the output first. All ranks agree on whether that
// worked, so that none starts the search alone.
func (s *search) findWhileWriting(ctx context.Context, j job.Job) error {
	var out io.Writer
	j.Stream = func(keys [][]int) error { return s.writer.Stream(out, keys) }
	find := func(openErr error) error {
		if err := s.env.World.Comm.Agree(openErr); err != nil {
			return err
		}
		return s.find(ctx, j)
	}
	err := s.toOutput(func(w io.Writer) error {
		out = w
		if err := find(nil); err != nil {
			return err
		}
		return s.write(w)
	})
	if out == nil {
		return find(err)
	}
	return err
}

// toOutput waits for the disk if the result takes the place of a checkpoint.
func (s *search) toOutput(write func(io.Writer) error) error {
	if s.checkpoint.Dir != "" {
		return s.env.Write(s.output.Path, write)
	}
	return s.env.WriteQuick(s.output.Path, write)
}

func (s *search) write(w io.Writer) error {
	if s.output.Format() == page.Format {
		return page.Keys(w, s.subject, s.outcome)
	}
	count := keyreport.Count(s.outcome.Tally, s.request.Limit)
	if s.count {
		_, err := fmt.Fprintln(w, count)
		return err
	}
	total, _ := count.Float64()
	if s.request.Top > 0 {
		s.env.Progress(job.Progress{Phase: "ranking"})
	} else {
		s.tellOfMany(total)
		s.writer.Progress = func(keys float64) { s.env.Progress(job.Progress{Phase: job.PhaseWrite, Done: keys, Total: total}) }
	}
	return s.writer.Finish(w, s.outcome)
}

const manyKeys = 1e6

func (s *search) progress(p job.Progress) {
	s.env.Progress(p)
	s.tellOfMany(p.Keys)
}

func (s *search) tellOfMany(keys float64) {
	if keys >= manyKeys && !s.toldOfMany && s.request.Limit == 0 {
		s.toldOfMany = true
		s.env.Notice("the keys run into millions; --max-size K finds the small ones, --limit N the first, and --top N lists the best")
	}
}

func (s *search) incomplete(ctx context.Context) error {
	cause, remedy := "the time limit was reached", "--checkpoint DIR would let such a run resume"
	if ctx.Err() != nil || s.timeLimit == 0 {
		cause = "the run was interrupted"
	}
	if s.checkpoint.Dir != "" {
		remedy = "the same command resumes the run"
	}
	return fault.With(fault.Incomplete, fmt.Errorf("the result is incomplete: %s. Its keys are minimal keys, but there may be more; %s", cause, remedy))
}
