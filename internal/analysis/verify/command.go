package verify

import (
	"cmp"
	"context"
	"io"
	"slices"

	"github.com/urfave/cli/v2"

	"hitucc/encode"
	"hitucc/internal/base/fault"
	"hitucc/internal/command"
	"hitucc/internal/source"
)

// run is one call of the command.
type run struct {
	env        *command.Env
	rules      []Rule
	nulls      encode.NullRule
	input      source.Reading
	output     command.Output
	violations string
	shown      int
}

// Command returns hitucc verify. Rank 0 does all its work, which is mostly reading.
func Command(env *command.Env) *cli.Command {
	r := &run{env: env, shown: DefaultShown}
	return &cli.Command{
		Name:      "verify",
		Usage:     "check given keys and functional dependencies, and show the rows that break them",
		ArgsUsage: "TABLE...",
		Flags: slices.Concat(Flags(&r.rules), command.InputFlags(&r.input.Options), []cli.Flag{command.NullsFlag(&r.nulls)},
			r.output.Flags("text", "json"), env.Flags(), command.Section("Output",
				command.Path("violations", "write all offending rows to `FILE`, as CSV", &r.violations),
				command.Number("show", "show the `N` largest groups of offending rows for each check (default: 10)", 0, &r.shown))),
		Action: r.action,
	}
}

func (r *run) action(c *cli.Context) error {
	paths, err := command.Tables(c)
	switch {
	case err != nil:
		return err
	case len(r.rules) == 0:
		return fault.Inputf("say what to check, as in --key a,b or --fd 'a,b->c'")
	case r.violations == "-":
		return fault.Inputf("--violations needs the name of a file, since the findings go to standard output")
	}
	if err := r.env.CheckOutputs(paths, r.output.Path, r.violations); err != nil {
		return err
	}
	return r.env.OnRoot(func() error { return r.verify(c.Context, paths) })
}

func (r *run) verify(ctx context.Context, paths []string) error {
	r.input.Select = func(all []string) ([]int, error) {
		needed, err := Needs(r.rules, all)
		if r.violations != "" {
			return nil, err // whole rows
		}
		return needed, err
	}
	loaded, err := r.env.Load(ctx, paths, false, r.input)
	if err != nil {
		return err
	}
	findings, err := Check(loaded.Table, r.rules, loaded.NullRule(r.nulls), r.env.ReadThreads())
	if err != nil {
		return err
	}
	if r.violations != "" {
		if err := r.env.Write(r.violations, func(w io.Writer) error { return writeViolations(w, loaded.Exact, findings) }); err != nil {
			return err
		}
	}
	err = r.env.Write(r.output.Path, func(w io.Writer) error {
		if r.output.Format() == "text" {
			return WriteText(w, loaded.Table, findings, r.shown)
		}
		return writeJSON(w, loaded.Table, findings, r.shown)
	})
	return cmp.Or(err, Verdict(findings))
}
