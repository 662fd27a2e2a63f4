package cli

import (
	"context"
	"errors"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"hitucc/internal/analysis/keys"
	"hitucc/internal/analysis/profile"
	"hitucc/internal/base/fault"
	"hitucc/internal/base/memory"
	"hitucc/internal/base/names"
	"hitucc/internal/engine"
	"hitucc/internal/output/keyreport"
	"hitucc/internal/output/page"
	"hitucc/internal/output/profilereport"
	"hitucc/rank"
)

// defaultLimit bounds the keys by their number, not by the clock, so that the
// profile is the same on every machine.
const defaultLimit = 100_000

// pageRepresentatives is how many rows the page shows unasked. Text and JSON show none.
const pageRepresentatives = 5

// maxLoadBytes is far above any list of queries, and stops a table given by mistake.
const maxLoadBytes = 16 << 20

const phaseCombinations engine.Phase = "combinations"

const profileDescription = `Reports each column's kind, nulls and commonest values; the keys; combinations
of columns with far fewer distinct values than chance would give; dependencies
and hierarchies; and, if asked, a few rows that show the table, and the GROUP BY
tables that would save the most reading.

Examples:

    hitucc profile orders.csv                   as text
    hitucc profile -o report.html orders.csv    as one page, with no network
    hitucc profile --representatives 5 orders.csv
    hitucc profile --summaries 3 --max-rows 10000 orders.csv`

func profileCommand(env *Env) *cli.Command {
	p := &profiler{env: env, request: keys.Request{Limit: defaultLimit}, options: profile.Options{Budget: profile.DefaultBudget}}
	return &cli.Command{
		Name:        "profile",
		Usage:       "describe the columns and how they relate",
		UsageText:   "hitucc profile [flags] TABLE...",
		Description: profileDescription,
		Flags:       p.flags(),
		Action:      p.run,
	}
}

// profiler is one call of hitucc profile.
type profiler struct {
	env      *Env
	request  keys.Request
	options  profile.Options
	output   Output
	loadPath string
}

func (p *profiler) flags() []cli.Flag {
	r, o := &p.request, &p.options
	return slices.Concat(
		section("What to profile",
			listFlag("columns", "profile the columns in `LIST` only", &r.Columns),
			listFlag("exclude", "leave out the columns in `LIST`", &r.Exclude),
			switchFlag("distinct-rows", "drop repeats of whole rows first", &r.DistinctRows),
			numberFlag("budget", "count `N` combinations of columns (default: all pairs and "+profilereport.Number(profile.ExtraBudget)+" more)", 0, &o.Budget),
			numberFlag("limit", "find only the first `N` keys (default: "+profilereport.Number(defaultLimit)+")", 1, &r.Limit),
			numberFlag("max-size", "find only keys of at most `K` columns", 1, &r.MaxSize),
			numberFlag("representatives", "show `K` rows such that every row is near one, and the farthest rows (default: "+profilereport.Number(pageRepresentatives)+" on the page, else 0)", 0, &o.Representatives),
		),
		section("Summary tables",
			numberFlag("summaries", "pick the `N` GROUP BY tables that save the most rows read", 1, &o.Summaries),
			numberFlag("max-rows", "pick only tables of at most `M` rows", 1, &o.MaxRows),
			pathFlag("load", "pick them for the queries in `FILE`, one list of columns a line (default: an even load)", &p.loadPath),
			textFlag("table-name", "the table's `NAME` in their SQL and the page's (default: from the file name)", &o.TableName),
			textFlag("table-schema", "the `NAME` of the schema that holds the table, and is to hold them", &o.TableSchema),
		),
		p.output.Flags(keyreport.Text, keyreport.JSON, page.Format),
		[]cli.Flag{nullsFlag(&r.Nulls)},
		inputFlags(&r.Input),
		p.env.Flags(),
	)
}

func (p *profiler) run(c *cli.Context) error {
	paths, err := tables(c)
	if err != nil {
		return err
	}
	for _, flag := range []string{"max-rows", "load", "table-name", "table-schema"} {
		onPage := strings.HasPrefix(flag, "table-") && p.output.Format() == page.Format // whose PRIMARY KEY names the table
		if c.IsSet(flag) && p.options.Summaries == 0 && !onPage {
			return fault.Inputf("--%s is about summary tables; ask for some with --summaries N", flag)
		}
	}
	if err := p.env.CheckOutputs(append(slices.Clone(paths), p.loadPath), p.output.Path); err != nil {
		return err
	}
	if !c.IsSet("representatives") && p.output.Format() == page.Format {
		p.options.Representatives = pageRepresentatives
	}
	j := p.env.job(p.env.files(paths, p.output.Format() != keyreport.Text), p.request)
	if p.loadPath != "" {
		j.Hooks.Header = p.parseLoad
	}
	p.options.Memory = memory.Bound(p.env.RootMemory)
	j.Hooks.Loaded = func(s *keys.Subject) error { return profile.Admit(s, p.env.Comm.Size(), p.options.Memory) }
	outcome, err := rank.Find(c.Context, p.env.Comm, j)
	if err != nil {
		return err
	}
	if !p.env.IsRoot() {
		profile.Assist(c.Context, p.env.Comm, p.env.Threads)
		return nil
	}
	defer outcome.Close()
	if p.output.Format() == page.Format {
		p.env.compareWholeRows(c.Context, outcome, paths)
	}
	return p.report(c.Context, outcome, pageRun(c))
}

// report runs on rank 0, while the others assist.
func (p *profiler) report(ctx context.Context, o *keys.Outcome, run page.Run) error {
	named := keyreport.Options{Subject: o.Subject, TableName: p.options.TableName, TableSchema: p.options.TableSchema}
	p.options.Threads, p.options.TableName, p.options.TableSchema = p.env.Threads, named.NameOfTable(), named.SchemaOfTable()
	p.options.Progress = func(done, total int) {
		p.env.Progress(engine.Progress{Phase: phaseCombinations, Done: float64(done), Total: float64(total)})
	}
	r, err := profile.Of(ctx, p.env.Comm, o, Version, p.options)
	if err != nil {
		return err
	}
	if err := p.env.WriteReport(&p.output, func(w io.Writer) error {
		switch p.output.Format() {
		case keyreport.JSON:
			return profilereport.WriteJSON(w, r)
		case page.Format:
			run.TableName, run.TableSchema = p.options.TableName, p.options.TableSchema
			return page.Profile(w, r, run)
		}
		return profilereport.WriteText(w, r)
	}); err != nil {
		return err
	}
	if !isStdout(p.output.Path) {
		p.env.Sayf("%s: the profile of %s and %s", p.output.Path, names.Plural(r.Rows, "row"), names.Plural(len(r.Columns), "column"))
	}
	if !r.Complete {
		return fault.With(fault.Incomplete, errors.New("the profile is incomplete: the run was interrupted; a lower --budget, --limit or --max-size would shorten it"))
	}
	return nil
}

// parseLoad reads the load of queries as soon as the table's header is known.
func (p *profiler) parseLoad(all []string, use []int) error {
	file, err := os.Open(p.loadPath)
	if err != nil {
		return fault.Inputf("--load: %w", err)
	}
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), maxLoadBytes+1))
	if err = errors.Join(err, file.Close()); err != nil {
		return fault.Inputf("--load: %w", err)
	}
	if len(text) > maxLoadBytes {
		return fault.Inputf("--load: %s has over %d MiB; it should list queries, one a line", p.loadPath, maxLoadBytes>>20)
	}
	p.options.Load, err = profile.ParseLoad(p.loadPath, string(text), all, use)
	return err
}
