package cli

import (
	"fmt"
	"io"
	"slices"

	"github.com/urfave/cli/v2"

	"hitucc/internal/analysis/dependencies"
	"hitucc/internal/base/fault"
	"hitucc/internal/engine"
	"hitucc/internal/output/dependencyreport"
	"hitucc/internal/output/keyreport"
	"hitucc/rank"
)

// dependencySearch is one call of hitucc dependencies.
type dependencySearch struct {
	searchRun
	request   dependencies.Request
	tableName string
}

func dependenciesCommand(env *Env) *cli.Command {
	d := &dependencySearch{searchRun: searchRun{env: env, one: "dependency", many: "dependencies"}}
	return &cli.Command{
		Name:      "dependencies",
		Usage:     "find every minimal functional dependency",
		ArgsUsage: "TABLE...",
		Description: `The dependency a,b->c holds if rows that agree in a and b also agree in c. It is
minimal if it needs all of its left side, and ->c says that c is constant. They
are listed by right side, smallest first. verify --fd takes a line as it stands.

Examples:

    hitucc dependencies --top 10 t.csv           those that matter, and why
    hitucc dependencies --right city t.csv       all that determines city
    hitucc dependencies --max-size 2 t.csv       small left sides only
    hitucc dependencies --tolerance 0.1% t.csv   true but for a few rows`,
		Flags:  d.flags(),
		Action: func(c *cli.Context) error { return ofDependencies(d.run(c)) },
	}
}

func (d *dependencySearch) flags() []cli.Flag {
	r := &d.request
	return slices.Concat(
		section("Which dependencies",
			listFlag("right", "find only what determines the columns in `LIST`", &r.Right),
			listFlag("columns", "use only the columns in `LIST`, and those of --right", &r.Columns),
			listFlag("exclude", "leave out the columns in `LIST`", &r.Exclude),
			numberFlag("max-size", "find only left sides of at most `K` columns", 1, &r.MaxSize),
			numberFlag("limit", "find only the first `N` dependencies", 1, &r.Limit),
			numberFlag("top", "list `N` left sides that matter, the most redundancy first, with reasons", 1, &r.Top),
			textFlag("tolerance", "find near dependencies: true once `N` rows, or a share such as 0.5%, are removed", &r.Tolerance),
			switchFlag("distinct-rows", "drop repeats of whole rows first", &r.DistinctRows),
		),
		d.output.Flags(dependencyreport.Formats()...),
		section("Output",
			d.countFlag(),
			textFlag("table-name", "the table's `NAME` in metanome (default: the file name)", &d.tableName),
			d.statsFlag(),
		),
		[]cli.Flag{nullsFlag(&r.Nulls)},
		inputFlags(&r.Input),
		d.env.Flags(),
		d.stopFlags(),
	)
}

// check refuses flags that make no sense together, other than within the job.
func (d *dependencySearch) check() error {
	switch {
	case d.tableName != "" && d.output.Format() != keyreport.Metanome:
		return fault.Inputf("--table-name is for the format metanome; choose it with --format")
	case d.request.Top > 0 && d.request.Limit > 0:
		return fault.Inputf("--top picks the best of all dependencies, and --limit the first; drop one of the two")
	}
	if d.request.Top > 0 {
		d.dropCheckpoint()
	}
	return d.checkCount(d.request.Top)
}

func (d *dependencySearch) run(c *cli.Context) error {
	ctx, cancel, err := d.begin(c, d.check)
	if err != nil {
		return err
	}
	defer cancel()
	if d.request.Limit == 0 && !d.count {
		d.fewer = "--top N lists those that matter, --max-size K finds the small ones, and --right LIST those of some columns"
	}
	o, err := rank.FindDependencies(ctx, d.env.Comm, d.job())
	if err = d.searched(err); err != nil {
		return err
	}
	defer o.Close()
	d.summarise = func() summary { return d.summary(o) }
	d.env.Comm.Work(func() { err = d.toOutput(func(w io.Writer) error { return d.write(w, o) }) })
	if err != nil || !d.env.IsRoot() {
		return err
	}
	defer d.warnOfUnproven(o)
	if o.Top == nil {
		d.warnOfLauncher(o.Count())
	}
	return d.end(c.Context, ending{o.Complete, o.Saved, o.Stats})
}

func (d *dependencySearch) job() dependencies.Job {
	j := d.env.dependencyJob(d.env.files(d.tables, d.output.Format() == keyreport.JSON && !d.count), d.request)
	j.Tuning, j.Hooks.Progress = d.env.tuned(d.tuning), d.progress
	if d.count {
		j.Request.Keep = engine.KeepCount
	}
	return j
}

func (d *dependencySearch) reportOptions() dependencyreport.Options {
	return dependencyreport.Options{Format: d.output.Format(), Version: Version, TableName: d.tableName, ToSpreadsheet: d.output.forSpreadsheet()}
}

func (d *dependencySearch) write(w io.Writer, o *dependencies.Outcome) error {
	if d.count {
		_, err := fmt.Fprintln(w, o.Count())
		return err
	}
	d.introduce(isShort(o.Count(), d.request.Top))
	options := d.reportOptions()
	options.Progress = d.writeProgress(o.Count())
	return dependencyreport.Write(w, o, options)
}
