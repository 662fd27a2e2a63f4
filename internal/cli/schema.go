package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/urfave/cli/v2"

	"hitucc/internal/analysis/schema"
	"hitucc/internal/analysis/schema/choice"
	"hitucc/internal/analysis/schemadoc"
	"hitucc/internal/base/fault"
	"hitucc/internal/base/names"
	"hitucc/internal/engine"
	"hitucc/internal/output/keyreport"
	"hitucc/internal/output/page"
	"hitucc/internal/output/schematext"
	"hitucc/internal/source/catalog"
)

const schemaDescription = `Chooses a primary key for each table, and the foreign keys between the tables,
each with its evidence. A SOURCE is a folder in which each file or subfolder is
a table, a file, a zip archive, an xlsx workbook, a SQLite file, or a
postgres:// or mysql:// URL. Keys that a database declares are compared with
those found.

Examples:

    hitucc schema dump                              show the keys
    hitucc schema dump -o schema.json               keep them, to edit or verify
    hitucc schema --from schema.json -o schema.sql  declare what the file says
    hitucc schema shop.db -o schema.html            a page with a diagram
    hitucc schema postgres://ann@db/shop --table 'sales.*'`

// schemaRun is one call of hitucc schema.
type schemaRun struct {
	env    *Env
	job    schema.Job
	from   string
	output export
	// finding are the flags that mean nothing with --from.
	finding []cli.Flag
}

func schemaCommand(env *Env) *cli.Command {
	s := &schemaRun{env: env}
	s.finding = slices.Concat(
		section("Tables",
			textsFlag("table", "read only the table `NAME`, in which * and ? are wildcards; repeatable", &s.job.Tables.Only),
			textsFlag("exclude-table", "leave out the table `NAME`, likewise", &s.job.Tables.Except),
			switchFlag("inclusions", "also list the columns whose values all occur in others", &s.job.Inclusions)),
		s.inputFlags())
	return &cli.Command{
		Name:        "schema",
		Usage:       "find the primary and foreign keys of a whole database",
		ArgsUsage:   "SOURCE...",
		Description: schemaDescription,
		Flags: slices.Concat(s.finding,
			section("Tables", pathFlag("from", "read no table, and only export the schema document in `FILE`", &s.from)),
			s.output.Flags(), env.Flags()),
		Action: s.run,
	}
}

// inputFlags hides those that choose one table. They stay, so that the catalog can say what to give instead.
func (s *schemaRun) inputFlags() []cli.Flag {
	flags := inputFlags(&s.job.Reading.Options)
	for _, name := range []string{"sheet", "query"} {
		lookup(flags, name).(*cli.StringFlag).Hidden = true
	}
	table := lookup(flags, "table")
	return slices.DeleteFunc(flags, func(flag cli.Flag) bool { return flag == table })
}

func (s *schemaRun) run(c *cli.Context) error {
	if err := s.output.check(); err != nil {
		return err
	}
	if s.from != "" {
		return s.exportOnly(c)
	}
	if s.job.Paths = c.Args().Slice(); len(s.job.Paths) == 0 {
		return fault.Inputf("name a folder of tables, their files, or a database; see '%s --help'", c.Command.HelpName)
	}
	if err := s.env.checkOutputs(func(path string, sources []string) error {
		return catalog.CheckOutput(c.Context, path, s.output.Format() == keyreport.JSON, sources)
	}, s.job.Paths, []string{s.output.Path}); err != nil {
		return err
	}
	if format := s.output.Format(); s.job.Inclusions && !slices.Contains([]string{keyreport.Text, keyreport.JSON, page.Format}, format) {
		s.env.Notice("--inclusions has no effect, as the format " + format + " cannot hold them")
		s.job.Inclusions = false
	}
	s.job.Reading.Threads, s.job.Reading.Memory = s.env.Threads, s.env.Memory
	s.job.Find, s.job.Notice, s.job.Warn, s.job.Progress = s.findOn, s.env.Notice, s.env.Alert, s.env.Progress
	doc, err := schema.Run(c.Context, s.env.Comm, s.job)
	if err != nil {
		return err
	}
	return s.env.Comm.OnRoot(func() error {
		s.output.alterIn(s.job.Paths[0], doc)
		if err := s.write(c.Context, doc); err != nil || doc.InclusionsCut == nil {
			return err
		}
		return fault.With(fault.Incomplete, fmt.Errorf(
			"the list of inclusions is incomplete: there were too many composite candidates for the keys of %s; the rest of the result is whole, and --exclude-table can leave out a table with many columns of few values",
			names.Brief(doc.InclusionsCut)))
	})
}

func (s *schemaRun) exportOnly(c *cli.Context) error {
	if c.NArg() > 0 {
		return fault.Inputf("--from reads no table, so name none; to check a document against its tables, use hitucc verify --rules")
	}
	for _, flag := range s.finding {
		if name := flag.Names()[0]; c.IsSet(name) {
			return fault.Inputf("--from reads no table, so leave out %s", dashed(name))
		}
	}
	if err := s.env.CheckOutputs([]string{s.from}, s.output.Path); err != nil {
		return err
	}
	return s.env.Comm.OnRoot(func() error {
		doc, err := schemadoc.Read(s.from, s.env.Stdin, s.env.Alert)
		if err != nil {
			return err
		}
		return s.write(c.Context, doc)
	})
}

// findOn returns a search for keys on some threads of this rank, without the other ranks.
func (s *schemaRun) findOn(threads int) choice.Find {
	e := s.env
	return findAlone(engine.Tuning{Threads: threads, RootThreads: threads, Cores: min(e.Cores, float64(threads)), Memory: e.Memory, RootMemory: e.Memory})
}

// write writes the result, and its totals unless the user has just seen them in the text.
func (s *schemaRun) write(ctx context.Context, doc *schemadoc.Schema) error {
	if err := s.output.write(ctx, s.env, doc); err != nil {
		return err
	}
	switch {
	case !isStdout(s.output.Path):
		s.env.Sayf("%s: %s", s.output.Path, schematext.Count(doc))
	case s.output.Format() != keyreport.Text:
		s.env.Sayf("%s", schematext.Count(doc))
	}
	return nil
}
