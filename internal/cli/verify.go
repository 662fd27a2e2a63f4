package cli

import (
	"cmp"
	"context"
	"errors"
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
	file       string // of rules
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
		Usage:     "check keys, foreign keys and functional dependencies, and show the rows that break them",
		ArgsUsage: "TABLE...",
		Description: `The rules are those of --key and --fd, and those of a file. For a schema, name
its sources, such as a folder or a database. The status is 1 if a rule fails.

Examples:

    hitucc verify people.csv --key id --fd 'zip->city'
    hitucc verify --rules keys.json people.csv
    hitucc verify --rules schema.json dump --violations rows.csv`,
		Flags: slices.Concat(ruleFlags(&r.rules),
			section("Checking", rulesFileFlag(&r.file)),
			inputFlags(&r.input.Options), []cli.Flag{nullsFlag(&r.nulls)},
			r.output.Flags("text", "json"), env.Flags(), section("Output",
				pathFlag("violations", "write all offending rows to `FILE`, as CSV", &r.violations),
				numberFlag("show", "show the `N` largest groups of offending rows for each check (default: 10)", 0, &r.shown))),
		Action: r.action,
	}
}

var errTwoFromStdin = fault.Inputf("the rules and the table cannot both come from standard input; name a file for one")

func (r *verification) action(c *cli.Context) error {
	paths, err := tables(c)
	switch {
	case err != nil:
		return err
	case len(r.rules) == 0 && r.file == "":
		return fault.Inputf("say what to check, as in --key a,b or --fd 'a,b->c' or --rules schema.json")
	case r.file == "-" && slices.Contains(paths, "-"):
		return errTwoFromStdin
	case r.violations == "-":
		return fault.Inputf("--violations needs the name of a file, since the findings go to standard output")
	}
	check := r.checkFlags
	if r.file != "" {
		check = r.checkFile
	}
	reports, offenders, err := check(c, paths)
	if err != nil {
		return err
	}
	return r.env.Comm.OnRoot(func() error { return r.write(reports, offenders) })
}

func (r *verification) checkFlags(c *cli.Context, paths []string) ([]*verify.Report, []*verify.Offenders, error) {
	if err := r.env.CheckOutputs(paths, r.output.Path, r.violations); err != nil {
		return nil, nil, err
	}
	return r.checkTable(c, r.job(c.Context, paths))
}

func (r *verification) checkTable(c *cli.Context, j verify.Job) ([]*verify.Report, []*verify.Offenders, error) {
	report, offenders, err := verify.Run(c.Context, r.env.Comm, j)
	return []*verify.Report{report}, []*verify.Offenders{offenders}, err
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

func (r *verification) write(reports []*verify.Report, offenders []*verify.Offenders) error {
	if r.violations != "" {
		if err := r.env.Write(r.violations, func(w io.Writer) error { return verifyreport.WriteViolations(w, offenders...) }); err != nil {
			return err
		}
	}
	err := r.env.WriteReport(&r.output, func(w io.Writer) error {
		if r.output.Format() == "text" {
			return verifyreport.WriteText(w, reports...)
		}
		return verifyreport.WriteJSON(w, reports...)
	})
	return cmp.Or(err, verify.Verdict(reports...))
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

// rulesFileFlag is --rules. It refuses a second file, since the rules of the first would pass unchecked.
func rulesFileFlag(file *string) cli.Flag {
	return repeatedFlag("rules", "check the rules in `FILE`: a schema, or a JSON result of keys or dependencies", func(path string) error {
		switch {
		case path == "":
			return errors.New("the value is empty")
		case *file != "":
			return errors.New("one file of rules is given already, and a run takes no more")
		}
		*file = path
		return nil
	})
}
