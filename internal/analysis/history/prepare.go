package history

import (
	"cmp"
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"hitucc/encode"
	"hitucc/internal/analysis/verify"
	"hitucc/internal/base/fault"
	"hitucc/internal/command"
	"hitucc/internal/core/diffset"
	"hitucc/internal/output/keyreport"
	"hitucc/internal/source"
	"hitucc/internal/source/prepared"
)

// preparation is one call of hitucc prepare.
type preparation struct {
	env    *command.Env
	path   string
	input  source.Reading
	nulls  encode.NullRule
	noSets bool
	label  prepared.Label
	checks []verify.Rule

	sampleRows, seed int
	samplePath       string

	// These are set on rank 0 only.
	replaced *os.File // the locked file at path, if there is one
	loaded   *source.Loaded
	findings []verify.Finding
}

// PrepareCommand returns hitucc prepare.
func PrepareCommand(env *command.Env) *cli.Command {
	p := &preparation{env: env}
	output := command.Path("output", "write the prepared table to `FILE`", &p.path)
	output.Aliases = []string{"o"}
	return &cli.Command{
		Name:      "prepare",
		Usage:     "code a table once, into a file that loads fast and keeps its history",
		ArgsUsage: "TABLE... -o FILE",
		Description: `Every command takes the file in place of the table, and uses the --nulls, --null,
--trim and --ignore-case given here unless told otherwise.

Examples:

    hitucc prepare orders.csv -o orders.hitucc
    zcat t.csv.gz | hitucc prepare - -o t.hitucc --key id --sample 1000`,
		Flags: slices.Concat(
			command.Section("Preparing", output, effectiveFlag(&p.label),
				command.Switch("no-sets", "leave the search for difference sets to the first update", &p.noSets)),
			command.Section("Sampling",
				command.Number("sample", "also write a uniform sample of `N` rows, as CSV", 1, &p.sampleRows),
				command.Path("sample-output", "write the sample to `FILE` (default: -o with the extension .sample.csv)", &p.samplePath),
				command.Number("seed", "draw the sample with the seed `N` (default: 0)", 0, &p.seed)),
			verify.Flags(&p.checks), command.InputFlags(&p.input.Options), []cli.Flag{command.NullsFlag(&p.nulls)}, env.Flags()),
		Action: p.run,
	}
}

func (p *preparation) run(c *cli.Context) error {
	paths, err := command.Tables(c)
	switch {
	case err != nil:
		return err
	case command.IsStdout(p.path):
		return fault.Inputf("name the file to write, as in -o table.hitucc")
	case p.sampleRows == 0 && (c.IsSet("sample-output") || c.IsSet("seed")):
		return fault.Inputf("--sample-output and --seed need --sample N")
	case p.samplePath == "-" && len(p.checks) > 0:
		return fault.Inputf("--sample-output needs the name of a file, since the findings of --key and --fd go to standard output")
	case p.sampleRows > 0:
		p.samplePath = cmp.Or(p.samplePath, strings.TrimSuffix(p.path, filepath.Ext(p.path))+".sample.csv")
	}
	if err := p.env.CheckOutputs(paths, p.path, p.samplePath); err != nil {
		return err
	}
	defer func() { _ = p.replaced.Close() }() // it was only locked, and may be nil
	var task problem
	err = p.env.OnRoot(func() (err error) {
		if p.replaced, err = lockReplaced(p.path); err == nil {
			task, err = p.read(c.Context, paths)
		}
		return err
	})
	var sets *diffset.List
	if err == nil && !p.noSets {
		sets, err = findSets(c.Context, p.env, task)
	}
	if err != nil {
		return err
	}
	return p.env.OnRoot(func() error { return p.write(sets) })
}

// lockReplaced keeps updates away from a prepared file that is about to be
// replaced, and refuses to replace a history.
func lockReplaced(path string) (*os.File, error) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil, nil
	}
	file, err := prepared.Lock(path)
	if err != nil {
		return nil, err
	}
	return file, prepared.KeepHistory(path) // an update may have ended just before the lock
}

func (p *preparation) read(ctx context.Context, paths []string) (task problem, err error) {
	p.input.Select = func(all []string) ([]int, error) {
		_, err := verify.Needs(p.checks, all) // refuses a wrong name before the rows are read
		return nil, err
	}
	if p.loaded, err = p.env.Load(ctx, paths, true, p.input); err != nil {
		return task, err
	}
	if len(p.loaded.Table.Names) == 0 {
		return task, fault.Inputf("%s has no columns, so there is nothing to prepare", paths[0])
	}
	p.nulls = p.loaded.NullRule(p.nulls)
	p.findings, err = verify.Check(p.loaded.Table, p.checks, p.nulls, p.env.ReadThreads())
	return problem{table: p.loaded.Table, nulls: p.nulls, known: new(p.loaded.Known(p.nulls))}, err
}

func (p *preparation) write(sets *diffset.List) error {
	t, rules := p.loaded.Exact, p.loaded.Rules
	rules.Nulls = p.nulls
	addInputs(&p.label, p.loaded.Files, false)
	err := p.env.Write(p.path, func(w io.Writer) error {
		return prepared.Create(w, t, rules, stamped(p.label, p.env), sets, p.env.ReadThreads())
	})
	if err != nil {
		return err
	}
	p.env.Sayf("%s: version 1, %s, %s", p.path, keyreport.Plural(t.Rows, "row"), keyreport.Plural(len(t.Names), "column"))
	if p.sampleRows > 0 {
		if err := p.writeSample(); err != nil {
			return err
		}
	}
	if len(p.findings) == 0 {
		return nil
	}
	err = p.env.Write("", func(w io.Writer) error { return verify.WriteText(w, p.loaded.Table, p.findings, verify.DefaultShown) })
	return cmp.Or(err, verify.Verdict(p.findings))
}
