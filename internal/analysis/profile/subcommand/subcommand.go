// Package subcommand is `hitucc profile`: it joins the search for keys, the
// profile and the page.
package subcommand

import (
	"context"
	"errors"
	"io"
	"os"
	"slices"

	"github.com/urfave/cli/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"hitucc/internal/analysis/profile"
	"hitucc/internal/base/fault"
	"hitucc/internal/command"
	"hitucc/internal/job"
	"hitucc/internal/output/keyreport"
	"hitucc/internal/output/page"
	"hitucc/internal/request"
	"hitucc/internal/source"
	"hitucc/rank"
)

// defaultLimit bounds the keys by their number, not by the clock, so that the
// profile is the same on every machine.
const defaultLimit = 100_000

// maxLoadBytes is far above any list of queries, and stops a table given by mistake.
const maxLoadBytes = 16 << 20

const phaseCombinations job.Phase = "combinations"

const description = `Reports each column's kind, nulls and commonest values; the keys; combinations of
columns with far fewer distinct values than chance would give; dependencies and
hierarchies; and, if asked, the GROUP BY tables that would save the most reading.

Examples:

    hitucc profile orders.csv                   as text
    hitucc profile -o report.html orders.csv    as one page that needs no network
    hitucc profile --summaries 3 --max-rows 10000 orders.csv`

// Command returns the subcommand.
func Command(env *command.Env) *cli.Command {
	p := &profiler{env: env, request: request.Request{Limit: defaultLimit}, options: profile.Options{Budget: profile.DefaultBudget}}
	return &cli.Command{
		Name:        "profile",
		Usage:       "describe the columns and how they relate",
		UsageText:   "hitucc profile [flags] TABLE...",
		Description: description,
		Flags:       p.flags(),
		Action:      p.run,
	}
}

type profiler struct {
	env      *command.Env
	request  request.Request
	options  profile.Options
	output   command.Output
	loadPath string
	tables   []string

	subject keyreport.Subject // on rank 0
}

func (p *profiler) flags() []cli.Flag {
	r, o := &p.request, &p.options
	return slices.Concat(
		command.Section("What to profile",
			command.List("columns", "profile the columns in `LIST` only", &r.Columns),
			command.List("exclude", "leave out the columns in `LIST`", &r.Exclude),
			command.Switch("distinct-rows", "drop repeats of whole rows first", &r.DistinctRows),
			command.Number("budget", "count `N` combinations of columns (default: all pairs and "+profile.Number(profile.ExtraBudget)+" more)", 0, &o.Budget),
			command.Number("limit", "find only the first `N` keys (default: "+profile.Number(defaultLimit)+")", 1, &r.Limit),
			command.Number("max-size", "find only keys of at most `K` columns", 1, &r.MaxSize),
		),
		command.Section("Summary tables",
			command.Number("summaries", "pick the `N` GROUP BY tables that save the most rows read", 1, &o.Summaries),
			command.Number("max-rows", "pick only tables of at most `M` rows", 1, &o.MaxRows),
			command.Path("load", "pick them for the queries in `FILE`, one list of columns a line (default: an even load)", &p.loadPath),
			command.Text("table-name", "the table's `NAME` in their SQL (default: from the file name)", &p.subject.TableName),
		),
		p.output.Flags(keyreport.Text, keyreport.JSON, page.Format),
		[]cli.Flag{command.NullsFlag(&r.Nulls)},
		command.InputFlags(&r.Input),
		p.env.Flags(),
	)
}

func (p *profiler) run(c *cli.Context) (err error) {
	if p.tables, err = command.Tables(c); err != nil {
		return err
	}
	for _, flag := range []string{"max-rows", "load", "table-name"} {
		if c.IsSet(flag) && p.options.Summaries == 0 {
			return fault.Inputf("--%s is about summary tables; ask for some with --summaries N", flag)
		}
	}
	j, err := p.request.Job(p.load)
	if err != nil {
		return err
	}
	if err := p.env.CheckOutputs(append(slices.Clone(p.tables), p.loadPath), p.output.Path); err != nil {
		return err
	}
	j.Threads, j.Progress, j.Notice = p.env.Threads(), p.env.Progress, p.env.Notice
	outcome, err := rank.Find(c.Context, p.env.World.Comm, j)
	if err != nil {
		return err
	}
	if !p.env.IsRoot() {
		profile.Assist(p.env.World.Comm, p.env.Threads())
		return nil
	}
	r, err := p.report(c.Context, outcome)
	if err == nil {
		err = p.env.Write(p.output.Path, func(w io.Writer) error { return p.write(w, r) })
	}
	if err != nil {
		return err
	}
	if !command.IsStdout(p.output.Path) {
		p.env.Sayf("%s: the profile of %s and %s", p.output.Path, keyreport.Plural(r.Rows, "row"), keyreport.Plural(len(r.Columns), "column"))
	}
	if !r.Complete {
		return fault.With(fault.Incomplete, errors.New("the profile is incomplete: the run was interrupted; a lower --budget, --limit or --max-size would shorten it"))
	}
	return nil
}

// load reads the table. A fault in the load of queries shows as soon as the header is read.
func (p *profiler) load(ctx context.Context, o source.Reading) (*source.Loaded, error) {
	if p.loadPath != "" {
		text, err := readLoad(p.loadPath)
		if err != nil {
			return nil, err
		}
		selectColumns := o.Select
		o.Select = func(all []string) ([]int, error) {
			choice, err := p.request.Choice(all)
			if err == nil {
				p.options.Load, err = profile.ParseLoad(p.loadPath, text, all, choice.Use)
			}
			if err != nil {
				return nil, err
			}
			return selectColumns(all)
		}
	}
	hash := p.output.Format() != keyreport.Text
	loaded, err := p.env.Load(ctx, p.tables, hash, o)
	if err == nil {
		p.subject.RowFormat = loaded.Rules.Format
		p.subject.Version, p.subject.Request, p.subject.Sources, p.subject.Table = p.env.Version, p.request.Applied(loaded), loaded.Files, loaded.Table
	}
	return loaded, err
}

func readLoad(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", fault.Inputf("--load: %w", err)
	}
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), maxLoadBytes+1))
	if err = errors.Join(err, file.Close()); err != nil {
		return "", fault.Inputf("--load: %w", err)
	}
	if len(text) > maxLoadBytes {
		return "", fault.Inputf("--load: %s has over %d MiB; it should list queries, one a line", path, maxLoadBytes>>20)
	}
	return string(text), nil
}

// report runs on rank 0, while the others assist. It must not return before Analyze has released them.
func (p *profiler) report(ctx context.Context, o *job.Outcome) (*profile.Report, error) {
	table := *o.Table
	if o.Folded.Kept != nil {
		table = *table.Take(o.Folded.Kept, p.env.Threads())
	}
	table.Names = keyreport.ValidNames(table.Names)
	p.options.Threads, p.options.TableName = p.env.Threads(), p.subject.NameOfTable()
	p.options.Progress = func(done, total int) {
		p.env.Progress(job.Progress{Phase: phaseCombinations, Done: float64(done), Total: float64(total)})
	}
	r := profile.Analyze(ctx, p.env.World.Comm, &table, o.Choice.Use, p.options)
	r.Subject = profile.SubjectOf(p.subject, table.Rows)
	r.Complete = r.Complete && o.Complete

	var err error
	r.Keys, err = profile.DigestKeys(p.subject, o)
	if o.Keys != nil {
		err = errors.Join(err, o.Keys.Close())
	}
	return r, err
}

func (p *profiler) write(w io.Writer, r *profile.Report) error {
	switch p.output.Format() {
	case keyreport.JSON:
		return r.WriteJSON(w)
	case page.Format:
		return page.Profile(w, r)
	}
	return r.WriteText(w)
}
