package cli

import (
	"context"
	"slices"

	"github.com/urfave/cli/v2"

	"hitucc/collective"
	"hitucc/encode"
	"hitucc/internal/base/fault"
	"hitucc/internal/engine"
	"hitucc/internal/source"
	"hitucc/internal/source/delimited"
	"hitucc/internal/spread"
)

// inputFlags are the flags that say how a table is read, and which texts are
// null or equal.
func inputFlags(o *source.Options) []cli.Flag {
	return slices.Concat(section("Reading",
		valueFlag("delimiter", "the field separator: any `TEXT`, an escape such as \\x01, tab, or whitespace (default: recognised)", o.SetDelimiter),
		valueFlag("quote", "the quote `CHAR`, or none (default: \")", o.SetQuote),
		valueFlag("escape", "the `CHAR` that makes the next one plain text, such as \\", o.SetEscape),
		choiceFlag("line-end", "only this `BREAK` ends a row, lf or crlf; other line breaks are plain text", &o.LineEnd, delimited.LF, delimited.CRLF),
		switchFlag("no-header", "the first row is data", &o.NoHeader),
		numberFlag("skip-rows", "skip `N` lines above the header", 0, &o.SkipRows),
		numberFlag("skip-footer", "skip the last `N` lines that are not blank", 0, &o.SkipFooter),
		textFlag("comment", "skip lines that start with `PREFIX`", &o.Comment),
		switchFlag("pad-rows", "fill short rows with nulls", &o.PadRows),
		switchFlag("skip-bad-rows", "drop and count rows with the wrong number of fields", &o.SkipBadRows),
		switchFlag("keep-empty-rows", "keep rows of bare separators at the end of a file", &o.KeepEmptyRows),
		textFlag("encoding", "the text encoding's `NAME`, such as windows-1252", &o.Encoding),
		textFlag("sheet", "the `NAME` of the sheet in an xlsx file", &o.Sheet),
		textFlag("table", "the `NAME` of the table or view in a database", &o.Table),
		textFlag("query", "read the rows that this `SQL` selects from a database", &o.Query),
		switchFlag("partition-columns", "make columns of folders such as day=2024-01-01 in the paths given", &o.PartitionColumns),
		textFlag("as-of", "read a prepared table as it was at a version or a recorded time, `WHEN`", &o.AsOf),
		dateFlag("effective-at", "read a prepared table as it was in the world on `DATE`, by its versions' effective dates", &o.EffectiveAt),
	), section(comparing,
		textsFlag("null", "a `TEXT` that means null, in place of the empty field; repeatable", &o.Nulls),
		switchFlag("quoted-empty", "keep \"\" apart from null, as PostgreSQL writes them", &o.QuotedEmpty),
		switchFlag("trim", "ignore spaces around values, and around their quotes", &o.Trim),
		switchFlag("ignore-case", "ignore letter case and Unicode normal form", &o.IgnoreCase),
	))
}

const comparing = "Comparing values"

// nullsFlag is --nulls. Without it the rule stays as it is.
func nullsFlag(rule *encode.NullRule) cli.Flag {
	flag := choiceFlag("nulls", "the `RULE` for nulls: equal to each other (default), distinct as in UNIQUE, or forbid as in PRIMARY KEY",
		rule, encode.NullsEqual, encode.NullsDistinct, encode.NullsForbid)
	flag.Category = comparing
	return flag
}

// tables returns the command's arguments, which must name at least one table.
func tables(c *cli.Context) ([]string, error) {
	if c.NArg() == 0 {
		return nil, fault.Inputf("name a table, or - for standard input; see '%s --help'", c.Command.HelpName)
	}
	return c.Args().Slice(), nil
}

// shownFiles is a table in files whose reading shows its progress, and prints its notices.
type shownFiles struct {
	source.Files
	env *Env
	// printed are the notices so far, as a table that does not fit whole is read twice.
	printed []string
}

func (e *Env) files(paths []string, hash bool) *shownFiles {
	return &shownFiles{Files: source.Files{Paths: paths, Stdin: e.Stdin, Hash: hash}, env: e}
}

func (f *shownFiles) Load(ctx context.Context, r source.Reading) (*source.Loaded, error) {
	r.Progress = f.env.readProgress
	loaded, err := f.Files.Load(ctx, r)
	f.printNotices(loaded)
	return loaded, err
}

func (f *shownFiles) Spread(ctx context.Context, c *collective.Comm, r source.Reading, into *spread.Builder) (*spread.Table, *source.Loaded, error) {
	r.Progress = f.env.readProgress
	table, loaded, err := f.Files.Spread(ctx, c, r, into)
	f.printNotices(loaded)
	return table, loaded, err
}

func (e *Env) readProgress(done, total int64) {
	e.Progress(engine.Progress{Phase: engine.PhaseRead, Done: float64(done), Total: float64(max(total, 0))})
}

func (f *shownFiles) printNotices(loaded *source.Loaded) {
	if loaded != nil {
		for _, notice := range loaded.Notices {
			if !slices.Contains(f.printed, notice) {
				f.env.Notice(notice)
			}
		}
		f.printed = loaded.Notices
	}
}
