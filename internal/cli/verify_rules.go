package cli

import (
	"cmp"
	"slices"

	"github.com/urfave/cli/v2"

	"hitucc/collective"
	"hitucc/internal/analysis/verify"
	"hitucc/internal/base/fault"
	"hitucc/internal/base/jsonfile"
	"hitucc/internal/base/stopping"
	"hitucc/internal/output/keyreport"
	"hitucc/internal/output/rulefile"
	"hitucc/internal/source"
	"hitucc/internal/source/catalog"
)

// checkFile checks the rules of --rules, and gives rank 0 the findings.
func (r *verification) checkFile(c *cli.Context, paths []string) ([]*verify.Report, []*verify.Offenders, error) {
	file, err := r.env.openShared(c, r.file)
	if err != nil {
		return nil, nil, err
	}
	rules, err := rulefile.Parse(file, r.env.Alert)
	if err != nil {
		return nil, nil, err
	}
	if err := r.env.checkOutputs(func(path string, _ []string) error {
		if rules.Schema == nil {
			return source.CheckOutput(path, paths)
		}
		return catalog.CheckOutput(c.Context, path, path == r.output.Path && r.output.Format() == keyreport.JSON, paths)
	}, append(slices.Clone(paths), r.file), []string{r.output.Path, r.violations}); err != nil {
		return nil, nil, err
	}
	r.input.Options = underFlags(c, r.input.Options, r.env.fitting(c, rules.Input, paths[0]))
	if rules.Table != nil {
		j := r.job(c.Context, paths)
		j.File, j.Nulls = rules.Table, cmp.Or(r.nulls, rules.Nulls)
		return r.checkTable(c, j)
	}
	if len(r.rules) > 0 {
		return nil, nil, fault.Inputf(`--key and --fd are about one table, so they do not go with a schema; add the key to its table's "unique", or check it in a run of its own`)
	}
	if r.nulls != "" {
		return nil, nil, fault.Inputf(`drop --nulls: in a schema a "primary_key" forbids nulls, and "unique" and "foreign_keys" exempt them`)
	}
	r.input.Threads, r.input.Memory, r.input.Progress = r.env.Threads, r.env.Memory, r.env.readProgress
	return verify.RunSchema(c.Context, r.env.Comm, verify.SchemaJob{
		Schema: rules.Schema, Where: file.Where, Paths: paths, Loading: catalog.Loading{Reading: r.input},
		Shown: r.shown, Offenders: r.violations != "", Notice: r.env.Notice,
	})
}

// openShared gives all ranks a file that only rank 0 needs to reach. It is collective.
func (e *Env) openShared(c *cli.Context, path string) (*jsonfile.File, error) {
	var file *jsonfile.File
	if err := e.Comm.OnRoot(func() error {
		return stopping.Await(c.Context, func() (err error) {
			file, err = jsonfile.Open(path, e.Stdin)
			return err
		})
	}); err != nil {
		return nil, err
	}
	return collective.BroadcastValue(e.Comm, file), nil
}
