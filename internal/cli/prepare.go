package cli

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
	"hitucc/internal/analysis/history"
	"hitucc/internal/analysis/verify"
	"hitucc/internal/base/fault"
	"hitucc/internal/base/names"
	"hitucc/internal/core/diffset"
	"hitucc/internal/output"
	"hitucc/internal/output/historyreport"
	"hitucc/internal/source"
	"hitucc/internal/source/prepared"
)

// preparation is one call of hitucc prepare.
type preparation struct {
	env    *Env
	path   string
	input  source.Reading
	nulls  encode.NullRule
	noSets bool
	label  prepared.Label
	guard  guardFlags

	sampleRows, seed int
	samplePath       string

	// These are set on rank 0 only.
	replaced *os.File // the locked file at path, if there is one
	loaded   *source.Loaded
	report   *verify.Report // nil without rules
}

func prepareCommand(env *Env) *cli.Command {
	p := &preparation{env: env, label: prepared.Label{Program: Version}}
	path := pathFlag("output", "write the prepared table to `FILE`", &p.path)
	path.Aliases = []string{"o"}
	return &cli.Command{
		Name:      "prepare",
		Usage:     "code a table once, into a file that loads fast and keeps its history",
		ArgsUsage: "TABLE... -o FILE",
		Description: `Every command takes the file in place of the table, and uses the --nulls,
--null, --trim and --ignore-case given here unless told otherwise. Updates also
use the flags for reading, and under --enforce must keep the rules.

Examples:

    hitucc prepare orders.csv -o orders.hitucc --enforce --key id
    zcat t.csv.gz | hitucc prepare - -o t.hitucc --key id --sample 1000`,
		Flags: slices.Concat(
			section("Preparing", path, effectiveFlag(&p.label),
				switchFlag("no-sets", "leave the search for difference sets to the first update", &p.noSets)),
			section("Sampling",
				numberFlag("sample", "also write a uniform sample of `N` rows, as CSV", 1, &p.sampleRows),
				pathFlag("sample-output", "write the sample to `FILE` (default: -o with the extension .sample.csv)", &p.samplePath),
				numberFlag("seed", "draw the sample with the seed `N` (default: 0)", 0, &p.seed)),
			p.guard.flags("store the rules, and refuse a table or an update that breaks one", "write the file even if an enforced rule is broken"),
			inputFlags(&p.input.Options), []cli.Flag{nullsFlag(&p.nulls)}, env.Flags()),
		Action: p.run,
	}
}

func (p *preparation) run(c *cli.Context) error {
	paths, err := tables(c)
	switch {
	case err != nil:
		return err
	case isStdout(p.path):
		return fault.Inputf("name the file to write, as in -o table.hitucc")
	case p.sampleRows == 0 && (c.IsSet("sample-output") || c.IsSet("seed")):
		return fault.Inputf("--sample-output and --seed need --sample N")
	case p.samplePath == "-" && p.guard.given():
		return fault.Inputf("--sample-output needs the name of a file, since the findings of --key and --fd go to standard output")
	case p.sampleRows > 0:
		p.samplePath = cmp.Or(p.samplePath, strings.TrimSuffix(p.path, filepath.Ext(p.path))+".sample.csv")
	}
	if err := cmp.Or(p.guard.check(paths), p.env.CheckOutputs(append(slices.Clone(paths), p.guard.file), p.path, p.samplePath)); err != nil {
		return err
	}
	if err := p.takeRulesFile(c, paths); err != nil {
		return err
	}
	defer func() { _ = p.replaced.Close() }() // it was only locked, and may be nil
	err = p.env.Comm.OnRoot(func() (err error) {
		if p.replaced, err = history.LockReplaced(p.path); err == nil {
			err = p.read(c.Context, paths)
		}
		return err
	})
	var sets *diffset.List
	if err == nil && !p.noSets {
		sets, err = p.env.ranks().Sets(c.Context, p.loaded, p.nulls)
	}
	if err != nil {
		return err
	}
	return p.env.Comm.OnRoot(func() error { return p.write(sets) })
}

func (p *preparation) read(ctx context.Context, paths []string) (err error) {
	p.input.Memory = p.env.RootMemory
	p.input.Threads, p.input.Select = p.env.RootThreads, func(all []string) ([]int, error) {
		_, err := p.guard.stated.Resolve(all, "") // refuses a wrong name before the rows are read
		return nil, err
	}
	if p.loaded, err = p.env.files(paths, true).Load(ctx, p.input); err != nil {
		return err
	}
	if len(p.loaded.Table.Names) == 0 {
		return fault.Inputf("%s has no columns, so there is nothing to prepare", paths[0])
	}
	if err := p.env.ranks().AdmitCreate(p.loaded); err != nil {
		return err
	}
	p.nulls, p.label.Reading = p.loaded.NullRule(p.nulls), p.env.ranks().Remember(ctx, p.loaded, p.input.Options)
	return p.admitRules(ctx)
}

func (p *preparation) write(sets *diffset.List) error {
	t := p.loaded.Table
	err := p.env.Write(p.path, func(w io.Writer) error {
		return history.Create(w, p.loaded, p.input.Options, p.nulls, p.label, sets, p.env.RootThreads)
	})
	if err != nil {
		return err
	}
	p.env.Sayf("%s: version 1, %s, %s", p.path, names.Plural(t.Rows, "row"), names.Plural(len(t.Names), "column"))
	if v := p.loaded.Version; v != nil && v.Number > 1 {
		p.env.Notice(p.path + " starts a new history, so --once will not know the files that the old one took; move those away first")
	}
	if p.label.Changed {
		p.env.Sayf("%s enforces %s", p.path, historyreport.Rules(p.label.Enforced, t.Names))
	}
	p.env.warnOfBroken(p.path, &p.label.Guard, t.Names)
	if p.sampleRows > 0 {
		if err := p.writeSample(); err != nil {
			return err
		}
	}
	return p.reportStated()
}

func (p *preparation) writeSample() error {
	rows := history.Sample(p.loaded.Exact.Rows, p.sampleRows, uint64(p.seed))
	var out *output.CSV
	if err := p.env.Write(p.samplePath, func(w io.Writer) error {
		out = output.NewCSV(w, p.loaded.Exact)
		for _, row := range rows {
			out.Row(row)
		}
		return out.Flush()
	}); err != nil {
		return err
	}
	p.env.Sayf("%s: a sample of %s", p.samplePath, names.Plural(len(rows), "row"))
	if out.Marked > 0 {
		p.env.Notice("the sample has an apostrophe before " + names.Plural(out.Marked, "value") + " that a spreadsheet would run as a formula")
	}
	return nil
}

func effectiveFlag(label *prepared.Label) cli.Flag {
	return dateFlag("effective", "the `DATE` from which the version is true, such as 2026-03-31 (default: the day on which it is recorded)", &label.Effective)
}
