package cli

import (
	"cmp"
	"context"
	"io"
	"slices"

	"github.com/urfave/cli/v2"

	"hitucc/encode"
	"hitucc/internal/analysis/verify"
	"hitucc/internal/base/fault"
	"hitucc/internal/engine"
	"hitucc/internal/output/verifyreport"
	"hitucc/internal/source"
)

// verification is one call of hitucc verify.
type verification struct {
	env        *Env
	rules      []verify.Rule
	nulls      encode.NullRule
	input      source.Reading
	output     Output
	violations string
	shown      int
}

func verifyCommand(env *Env) *cli.Command {
	r := &verification{env: env, shown: verify.DefaultShown}
	return &cli.Command{
		Name:      "verify",
		Usage:     "check given keys and functional dependencies, and show the rows that break them",
		ArgsUsage: "TABLE...",
		Flags: slices.Concat(ruleFlags(&r.rules), inputFlags(&r.input.Options), []cli.Flag{nullsFlag(&r.nulls)},
			r.output.Flags("text", "json"), env.Flags(), section("Output",
				pathFlag("violations", "write all offending rows to `FILE`, as CSV", &r.violations),
				numberFlag("show", "show the `N` largest groups of offending rows for each check (default: 10)", 0, &r.shown))),
		Action: r.action,
	}
}

func (r *verification) action(c *cli.Context) error {
	paths, err := tables(c)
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
	report, offenders, err := verify.Run(c.Context, r.env.Comm, r.job(c.Context, paths))
	if err != nil {
		return err
	}
	return r.env.Comm.OnRoot(func() error { return r.write(report, offenders) })
}

func (r *verification) job(ctx context.Context, paths []string) verify.Job {
	r.input.Threads, r.input.Memory = r.env.RootThreads, r.env.RootMemory
	tuning := r.env.tuned(engine.Tuning{})
	return verify.Job{
		Source: r.env.files(paths, false), Reading: r.input, Blocks: tuning.Spread(ctx), Cores: r.env.Cores,
		Rules: r.rules, Nulls: r.nulls, Shown: r.shown, Offenders: r.violations != "",
		Progress: func(pass int, done, total float64) {
			r.env.Progress(engine.Progress{Phase: "checking", Pass: pass, Done: done, Total: total})
		},
	}
}

func (r *verification) write(report *verify.Report, offenders *verify.Offenders) error {
	if offenders != nil {
		if err := r.env.Write(r.violations, func(w io.Writer) error { return verifyreport.WriteViolations(w, offenders) }); err != nil {
			return err
		}
	}
	err := r.env.WriteReport(&r.output, func(w io.Writer) error {
		if r.output.Format() == "text" {
			return verifyreport.WriteText(w, report)
		}
		return verifyreport.WriteJSON(w, report)
	})
	return cmp.Or(err, report.Verdict())
}

// ruleFlags returns --key and --fd, which append to rules: first all keys, then all dependencies.
func ruleFlags(rules *[]verify.Rule) []cli.Flag {
	flag := func(name, usage string, parse func(string) (verify.Rule, error)) cli.Flag {
		return repeatedFlag(name, usage, func(text string) error {
			rule, err := parse(text)
			*rules = append(*rules, rule)
			return err
		})
	}
	return section("Checking",
		flag("key", "check that no two rows agree in the columns of `LIST`; repeatable", verify.ParseKey),
		flag("fd", "check the functional dependency `'LIST->LIST'`; repeatable", verify.ParseDependency))
}
