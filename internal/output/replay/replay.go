// Package replay runs the search that a JSON result records, and compares the
// new result with it.
//
// A result file is not trusted. All that is taken from it is a request.Request,
// which names no output and no program, and paths, which are only read, and
// only if they lead to regular files.
package replay

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"hitucc/collective"
	"hitucc/internal/base/fault"
	"hitucc/internal/base/names"
	"hitucc/internal/command"
	"hitucc/internal/job"
	"hitucc/internal/output/keyreport"
	"hitucc/internal/source"
	"hitucc/rank"
)

// replay is one call of the command. All but env is set on rank 0 only.
type replay struct {
	env      *command.Env
	path     string
	file     *os.File // nil for standard input
	text     *io.SectionReader
	recorded result // perhaps without its keys
	tables   []string
	subject  keyreport.Subject
}

// Command returns hitucc replay.
func Command(env *command.Env) *cli.Command {
	r := &replay{env: env}
	return &cli.Command{
		Name:      "replay",
		Usage:     "compute a JSON result again, and say whether it is identical",
		ArgsUsage: "RESULT [TABLE...]",
		Description: `It reads the tables that the result names, or those given in their place, and
writes no file. The status is 1 if the input or the keys differ.

Example:

    hitucc orders.csv -o keys.json
    hitucc replay keys.json`,
		Flags:  env.Flags(),
		Action: r.run,
	}
}

func (r *replay) run(c *cli.Context) error {
	if c.NArg() == 0 {
		return fault.Inputf("name a JSON result; see '%s --help'", c.Command.HelpName)
	}
	r.path = c.Args().First()
	defer func() { _ = r.file.Close() }() // it is only read, and may be nil
	if err := r.env.OnRoot(func() error { return r.read(c.Args().Tail()) }); err != nil {
		return err
	}
	j, err := collective.BroadcastValue(r.env.World.Comm, r.recorded.Options).Job(r.load)
	if err != nil {
		return fmt.Errorf("%s: %w", r.path, err)
	}
	j.Known = nil // stored difference sets would leave half of the work unrepeated
	j.Threads, j.Progress, j.Notice = r.env.Threads(), r.env.Progress, r.env.Notice
	outcome, err := rank.Find(c.Context, r.env.World.Comm, j)
	if err != nil {
		return err
	}
	return r.env.OnRoot(func() error { return r.judge(outcome) })
}

// open makes the result readable more than once. A pipe is taken into memory.
func (r *replay) open() (err error) {
	source := r.env.Stdin
	if r.path != "-" {
		if r.file, err = os.Open(r.path); err != nil {
			return err
		}
		if info, err := r.file.Stat(); err == nil && info.Mode().IsRegular() {
			r.text = io.NewSectionReader(r.file, 0, info.Size())
			return nil
		}
		source = r.file
	}
	data, err := io.ReadAll(source)
	r.text = io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data)))
	return err
}

// read takes the recorded result, and finds its tables unless others are given.
func (r *replay) read(given []string) error {
	path := r.path
	if err := r.open(); err != nil {
		return fault.Inputf("cannot read %s: %w", path, cmp.Or(errors.Unwrap(err), err))
	}
	recorded, err := readResult(withoutKeys(r.text), path, newVocabulary())
	if err != nil {
		return err
	}
	if !recorded.Complete {
		return fault.Inputf("%s is the incomplete result of a run that was stopped early, which no other run can repeat; replay a complete result", path)
	}
	if r.recorded, r.tables = *recorded, given; len(given) > 0 {
		return nil
	}
	for _, in := range recorded.Inputs {
		if in.Path == "-" {
			return fault.Inputf("%s was computed from standard input; name the table, as in: hitucc replay %[1]s TABLE", path)
		}
		if info, err := os.Stat(in.Path); err != nil || !info.Mode().IsRegular() {
			return fault.Inputf("%s was computed from %s, which is not a regular file here; run replay in the directory of that run, or name the table, as in: hitucc replay %[1]s TABLE",
				path, names.Printable(in.Path))
		}
		r.tables = append(r.tables, in.Path)
	}
	return nil
}

func (r *replay) load(ctx context.Context, o source.Reading) (*source.Loaded, error) {
	o.AsOf = ""
	if version := r.recorded.Inputs[0].Version; version > 0 {
		o.AsOf = strconv.Itoa(version)
	}
	loaded, err := r.env.Load(ctx, r.tables, true, o)
	if err != nil {
		return nil, fmt.Errorf("the input cannot be read as it was for the result: %w", err)
	}
	r.subject = keyreport.Subject{Version: r.recorded.ProgramVersion, Request: r.recorded.Options, Sources: loaded.Files, Table: loaded.Table}
	return loaded, nil
}

// differences compares the recorded result with the one that write gives.
func (r *replay) differences(write func(io.Writer) error) (inputs, keys []string, err error) {
	if writes(r.text, write) {
		return nil, nil, nil
	}
	v := newVocabulary()
	then, err := readResult(whole(r.text), r.path, v)
	if err != nil {
		return nil, nil, err
	}
	out, in := io.Pipe()
	written := make(chan error)
	go func() {
		err := write(in)
		_ = in.Close() // never fails
		written <- err
	}()
	now, err := readResult(out, "the new result", v)
	_, _ = io.Copy(io.Discard, out) // lets the writer end in any case
	if err := cmp.Or(<-written, err); err != nil {
		return nil, nil, err
	}
	now.ProgramVersion = r.env.Version // it was written under the recorded one, so that the bytes could match
	return inputDifferences(then, now), keyDifferences(then, now, v), nil
}

func (r *replay) judge(outcome *job.Outcome) error {
	if outcome.Keys != nil {
		defer func() { _ = outcome.Keys.Close() }() // a temporary file that nothing needs any more
	}
	if !outcome.Complete {
		return fault.With(fault.Incomplete, errors.New("interrupted before the keys were complete, so nothing was compared"))
	}
	r.env.EndProgress()
	lines, keys, err := r.differences(func(w io.Writer) error {
		writer, err := keyreport.NewWriter(keyreport.JSON, r.subject)
		if err != nil {
			return err
		}
		return writer.Finish(w, outcome)
	})
	if err != nil {
		return err
	}
	var verdict error
	if len(lines)+len(keys) > 0 {
		verdict = fault.With(fault.Violated, errors.New("the result was not reproduced"))
	}
	if then := r.recorded.ProgramVersion; then != r.env.Version {
		lines = append(lines, fmt.Sprintf("version differs: the result is from hitucc %s, and this is %s", names.Printable(then), r.env.Version))
	}
	switch {
	case len(keys) > 0:
		lines = append(lines, keys...)
	case len(lines) > 0:
		lines = append(lines, "the keys are the same")
	default:
		lines = append(lines, "identical: the same input, version and keys")
	}
	err = r.env.Write("", func(w io.Writer) error {
		_, err := fmt.Fprintln(w, strings.Join(lines, "\n"))
		return err
	})
	return cmp.Or(err, verdict)
}
