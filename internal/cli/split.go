package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/urfave/cli/v2"

	"hitucc/internal/analysis/keys"
	"hitucc/internal/analysis/schemadoc"
	"hitucc/internal/analysis/split"
	"hitucc/internal/base/fault"
	"hitucc/internal/base/memory"
	"hitucc/internal/base/names"
	"hitucc/internal/base/stopping"
	"hitucc/internal/output/keyreport"
	"hitucc/internal/output/schematext"
	"hitucc/internal/output/splitreport"
	"hitucc/internal/source"
)

const splitDescription = `Finds the columns that a short key determines, and proposes a table for each
such key, with the foreign keys that join the tables again. No row or value is
lost.

Examples:

    hitucc split orders.csv                     show the tables
    hitucc split orders.csv -o schema.json      as a schema document
    hitucc split orders.csv -o schema.sql       as CREATE TABLE statements
    hitucc split orders.csv --write tables      also write them as CSV
    hitucc split orders.csv --on zip --keep sku,price`

// splitting is one call of hitucc split. Rank 0 does all of the work.
type splitting struct {
	env      *Env
	input    source.Reading
	on, keep [][]string
	folder   string
	output   export

	// These are set on rank 0 only.
	loaded   *source.Loaded
	proposal *split.Proposal
	paths    []string // of the tables to write
}

func splitCommand(env *Env) *cli.Command {
	s := &splitting{env: env}
	return &cli.Command{
		Name:        "split",
		Usage:       "propose the tables that a flat export came from",
		ArgsUsage:   "TABLE...",
		Description: splitDescription,
		Flags: slices.Concat(
			section("Splitting",
				listsFlag("on", "make a table with the key `LIST` and all that it determines; repeatable", &s.on),
				listsFlag("keep", "keep the columns of `LIST` in one table; repeatable", &s.keep)),
			inputFlags(&s.input.Options), s.output.Flags(),
			section("Output", pathFlag("write", "also write each table as CSV, into the folder `DIR`", &s.folder)), env.Flags()),
		Action: s.run,
	}
}

// listsFlag is a flag whose value is a CSV record of columns. Each use gives a list of its own.
func listsFlag(name, usage string, target *[][]string) cli.Flag {
	return repeatedFlag(name, usage, func(text string) error {
		if text == "" {
			return errors.New("name at least one column")
		}
		list, err := names.List(text)
		*target = append(*target, list)
		return err
	})
}

func (s *splitting) run(c *cli.Context) error {
	inputs, err := tables(c)
	if err != nil {
		return err
	}
	if err := s.output.check(); err != nil {
		return err
	}
	if s.folder == "-" {
		return fault.Inputf("--write needs the name of a folder, since there may be several tables")
	}
	// The folder comes first, as -o may lie in it.
	var made bool
	if err := s.env.Comm.OnRoot(func() (err error) { made, err = s.makeFolder(); return err }); err != nil {
		return err
	}
	if made {
		defer func() { _ = os.Remove(s.folder) }() // fails unless nothing was written
	}
	if err := s.env.CheckOutputs(inputs, s.output.Path); err != nil {
		return err
	}
	if err := s.env.Comm.OnRoot(func() error { return s.propose(c.Context, inputs) }); err != nil {
		return err
	}
	if err := s.env.CheckOutputs(inputs, append(slices.Clone(s.paths), s.output.Path)...); err != nil {
		return err
	}
	return s.env.Comm.OnRoot(func() error { return s.write(c.Context) })
}

// makeFolder makes the folder of --write, and reports whether it is new.
func (s *splitting) makeFolder() (made bool, _ error) {
	if s.folder == "" {
		return false, nil
	}
	_, missing := os.Stat(s.folder)
	if err := os.MkdirAll(s.folder, 0o777); err != nil {
		return false, fault.Inputf("--write: cannot make the folder %s: %w", s.folder, fault.Reason(err))
	}
	return missing != nil, nil
}

func (s *splitting) propose(ctx context.Context, inputs []string) (err error) {
	o := split.Options{Threads: s.env.RootThreads, Memory: memory.Bound(s.env.RootMemory)}
	s.input.Threads, s.input.Memory = s.env.RootThreads, s.env.RootMemory
	s.input.Select = func(all []string) (_ []int, err error) {
		o.Wishes, err = split.Resolve(all, s.on, s.keep)
		return nil, err
	}
	if s.loaded, err = s.env.files(inputs, false).Load(ctx, s.input); err != nil {
		return err
	}
	s.env.EndProgress()
	table := s.loaded.Table
	if len(table.Names) == 0 {
		return fault.Inputf("%s has no columns, so there is nothing to split", source.DisplayName(inputs[0]))
	}
	if s.folder != "" {
		var respelt []string
		if table, respelt, err = split.AsSpelt(s.loaded, o); err != nil {
			return err
		}
		if o.Spelt = s.loaded.Exact; len(respelt) > 0 {
			s.env.Notice("--write keeps every spelling, so this split tells apart values in " + names.Brief(respelt) + " that --null, --trim or --ignore-case makes equal")
		}
	}
	o.Name = keyreport.Options{Subject: &keys.Subject{Loaded: *s.loaded}}.NameOfTable()
	if s.proposal, err = split.Of(ctx, table, o); err != nil {
		return err
	}
	if err := s.proposal.AddTypes(ctx, s.loaded, o.Threads); err != nil || s.folder == "" {
		return err
	}
	for _, t := range s.proposal.Schema.Tables {
		s.paths = append(s.paths, filepath.Join(s.folder, t.Name+".csv"))
	}
	return nil
}

func (s *splitting) write(ctx context.Context) error {
	tables := splitreport.Tables{Loaded: s.loaded, Stop: stopping.With(ctx)}
	for i, path := range s.paths {
		if err := s.env.Write(path, func(w io.Writer) error { return tables.Write(w, s.proposal.Parts[i]) }); err != nil {
			return fmt.Errorf("%w; %d of %s had been written to %s", err, i, names.Plural(len(s.paths), "table"), s.folder)
		}
	}
	schema := &s.proposal.Schema
	if s.folder != "" {
		schema.Input = tables.Input()
	} else {
		schema.Input = source.Options{Nulls: s.input.Nulls, Trim: s.input.Trim, IgnoreCase: s.input.IgnoreCase}
	}
	if err := s.writeSchema(ctx, schema); err != nil {
		return err
	}
	if !isStdout(s.output.Path) {
		s.env.Sayf("%s: a schema of %s", s.output.Path, names.Plural(len(schema.Tables), "table"))
	}
	if s.folder != "" {
		s.describeFiles(&tables)
	}
	return nil
}

func (s *splitting) writeSchema(ctx context.Context, schema *schemadoc.Schema) error {
	if s.output.Format() != keyreport.Text {
		return s.output.write(ctx, s.env, schema)
	}
	return s.env.WriteReport(&s.output.Output, func(w io.Writer) error { return schematext.WriteSplit(w, schema, s.loaded.Table) })
}

// describeFiles says what was written, and what a reader of the folder must know.
func (s *splitting) describeFiles(tables *splitreport.Tables) {
	s.env.Sayf("%s: %s as CSV", s.folder, names.Plural(len(s.paths), "table"))
	var others []string
	entries, _ := os.ReadDir(s.folder) // a folder that cannot be listed costs only the notice
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == ".csv" && !slices.Contains(s.paths, filepath.Join(s.folder, entry.Name())) {
			others = append(others, entry.Name())
		}
	}
	if len(others) > 0 {
		s.env.Notice("the folder also holds " + names.Brief(others) + ", which this split did not write")
	}
	if tables.EmptyText && s.input.Nulls == nil {
		s.env.Notice(`the files have "" for the empty text, which is no null; read them with --quoted-empty`)
	}
	if len(tables.Formulas) > 0 {
		s.env.Notice("the files keep values as they are, and a spreadsheet would run some in " + names.Brief(tables.Formulas) + " as formulas; import them as text")
	}
}
