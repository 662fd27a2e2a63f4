package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/urfave/cli/v2"

	"hitucc/internal/base/fault"
)

// A benchmark is one use of the tool: its common flags and its folders.
type benchmark struct {
	ctx     context.Context
	log     io.Writer
	program string
	out     string
	// scratch lies inside out, so that on a cluster all nodes see it.
	scratch string
	runs    int
	long    time.Duration
	timeout time.Duration
	count   bool
	rows    int // of the tallest generated table
}

func benchmarkFlags(out string, rows int) []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "program", Value: "./hitucc", Usage: "the hitucc to time"},
		&cli.StringFlag{Name: "out", Value: out, Usage: "the `FOLDER` for the report"},
		&cli.IntFlag{Name: "runs", Value: 3, Usage: "runs of each command"},
		&cli.DurationFlag{Name: "long", Usage: "do not repeat a command that took longer than this"},
		&cli.DurationFlag{Name: "timeout", Usage: "stop a run of hitucc that takes longer than this"},
		&cli.BoolFlag{Name: "count", Usage: "count the keys instead of writing them"},
		&cli.IntFlag{Name: "rows", Value: rows, Usage: "rows of the tallest generated table"},
	}
}

// inBenchmark runs a benchmark, and removes its scratch files afterwards.
func inBenchmark(c *cli.Context, run func(*cli.Context, *benchmark) error) error {
	s := &benchmark{
		ctx: c.Context, log: c.App.ErrWriter, runs: c.Int("runs"), long: c.Duration("long"),
		timeout: c.Duration("timeout"), count: c.Bool("count"), rows: c.Int("rows"),
	}
	if s.runs < 1 || s.rows < 1 {
		return fault.Inputf("--runs and --rows must be at least 1")
	}
	var err error
	if s.program, err = exec.LookPath(c.String("program")); err != nil {
		return fault.Inputf("%w; build it with make, or name it with --program", err)
	}
	if s.out, err = filepath.Abs(c.String("out")); err != nil {
		return err
	}
	if err := os.MkdirAll(s.out, 0o777); err != nil {
		return err
	}
	if s.scratch, err = os.MkdirTemp(s.out, "scratch-"); err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(s.scratch) }() // what is left is in plain sight, beside the report
	return run(c, s)
}

func (s *benchmark) logf(format string, args ...any) { fmt.Fprintf(s.log, format+"\n", args...) }

// resultFlags make hitucc write its result to {out}.
func (s *benchmark) resultFlags() template {
	if s.count {
		return template{"--quiet", "--count", "-o", "{out}"}
	}
	return template{"--quiet", "--format", "indexes", "-o", "{out}"}
}
