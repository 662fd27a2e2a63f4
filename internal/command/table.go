package command

import (
	"context"
	"errors"
	"slices"

	"github.com/urfave/cli/v2"

	"hitucc/encode"
	"hitucc/internal/base/fault"
	"hitucc/internal/job"
	"hitucc/internal/source"
)

// InputFlags are the flags that say how a table is read, and which texts are
// null or equal.
func InputFlags(o *source.Options) []cli.Flag {
	return slices.Concat(Section("Reading",
		Value("delimiter", "the field separator: one `CHAR`, or tab (default: recognised)", func(text string) (err error) {
			o.Delimiter, err = character(text)
			return err
		}),
		Value("quote", "the quote `CHAR`, or none (default: \")", func(text string) (err error) {
			if o.NoQuote = text == "none" || text == ""; !o.NoQuote {
				o.Quote, err = character(text)
			}
			return err
		}),
		Value("escape", "the `CHAR` that makes the next one plain text, such as \\", func(text string) (err error) {
			o.Escape, err = character(text)
			return err
		}),
		Switch("no-header", "the first row is data", &o.NoHeader),
		Number("skip-rows", "skip `N` lines above the header", 0, &o.SkipRows),
		Switch("skip-bad-rows", "drop and count rows with the wrong number of fields", &o.SkipBadRows),
		Switch("keep-empty-rows", "keep rows of bare separators at the end of a file", &o.KeepEmptyRows),
		Text("encoding", "the text encoding's `NAME`, such as windows-1252", &o.Encoding),
		Text("sheet", "the `NAME` of the sheet in an xlsx file", &o.Sheet),
		Text("as-of", "read a prepared table as it was at a version or a recorded time, `WHEN`", &o.AsOf),
	), Section(comparing,
		Repeated("null", "a `TEXT` that means null, in place of the empty field; repeatable", func(text string) error {
			o.Nulls = append(o.Nulls, text)
			return nil
		}),
		Switch("trim", "ignore spaces around values", &o.Trim),
		Switch("ignore-case", "ignore letter case and Unicode normal form", &o.IgnoreCase),
	))
}

const comparing = "Comparing values"

func character(text string) (byte, error) {
	if text == "tab" || text == `\t` {
		return '\t', nil
	}
	if len(text) != 1 || text[0] == '\n' || text[0] == '\r' || text[0] >= 0x80 {
		return 0, errors.New("want one ASCII character other than a line end, or tab")
	}
	return text[0], nil
}

// NullsFlag is --nulls. Without it the rule stays as it is.
func NullsFlag(rule *encode.NullRule) cli.Flag {
	flag := Choice("nulls", "the `RULE` for nulls: equal to each other (default), distinct as in UNIQUE, or forbid as in PRIMARY KEY",
		rule, encode.NullsEqual, encode.NullsDistinct, encode.NullsForbid)
	flag.Category = comparing
	return flag
}

// Tables returns the command's arguments, which must name at least one table.
func Tables(c *cli.Context) ([]string, error) {
	if c.NArg() == 0 {
		return nil, fault.Inputf("name a table, or - for standard input; see '%s --help'", c.Command.HelpName)
	}
	return c.Args().Slice(), nil
}

// Load reads tables as one, on rank 0. It supplies the options' Threads, Stdin
// and Progress, and prints the reader's notices.
func (e *Env) Load(ctx context.Context, paths []string, hash bool, o source.Reading) (*source.Loaded, error) {
	o.Threads = e.ReadThreads()
	o.Progress = func(done, total int64) {
		e.Progress(job.Progress{Phase: job.PhaseRead, Done: float64(done), Total: float64(max(total, 0))})
	}
	loaded, err := source.Files{Paths: paths, Stdin: e.Stdin, Hash: hash}.Load(ctx, o)
	if err != nil {
		return nil, err
	}
	for _, notice := range loaded.Notices {
		e.Notice(notice)
	}
	return loaded, nil
}
