package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/urfave/cli/v2"

	"hitucc/internal/analysis/history"
	"hitucc/internal/base/fault"
	"hitucc/internal/base/names"
	"hitucc/internal/base/stopping"
	"hitucc/internal/output/historyreport"
	"hitucc/internal/output/keyreport"
	"hitucc/internal/source/prepared"
)

func logCommand(env *Env) *cli.Command {
	var output Output
	return &cli.Command{
		Name:      "log",
		Usage:     "list the versions of a prepared table, and check the file for damage",
		ArgsUsage: "FILE",
		Description: `Other commands read a version with --as-of, by its number or by a time, and
the table of a date with --effective-at.

Example:

    hitucc log orders.hitucc`,
		Flags: slices.Concat(output.Flags("text", "json"), env.Flags()),
		Action: func(c *cli.Context) error {
			if c.NArg() != 1 || c.Args().First() == "-" {
				return fault.Inputf("name one prepared file; see '%s --help'", c.Command.HelpName)
			}
			if err := env.CheckOutputs(c.Args().Slice(), output.Path); err != nil {
				return err
			}
			return env.Comm.OnRoot(func() error { return showLog(c.Context, env, c.Args().First(), &output) })
		},
	}
}

// showLog lists what it can of a damaged file, and then fails.
func showLog(ctx context.Context, env *Env, path string, output *Output) error {
	disk, err := os.Open(path)
	if err != nil {
		return fault.CannotRead(path, err)
	}
	defer func() { _ = disk.Close() }() // only read
	f, err := prepared.Open(disk, path)
	if err != nil {
		return err
	}
	env.Sayf("%s: %s, prepared with %s", path, names.Plural(len(f.Names), "column"), flagsOf(f.Rules))
	if memo, err := history.Remembered(f); err == nil && f.Latest().Reading != "" {
		env.Sayf("updates read with %s", readingFlags(memo.Options))
	}
	if rules := f.Latest().Enforced; len(rules) > 0 {
		env.Sayf("it enforces %s", historyreport.Rules(rules, f.Names))
	}
	err = env.WriteReport(output, func(w io.Writer) error {
		if output.Format() == keyreport.JSON {
			return historyreport.WriteLogJSON(w, f)
		}
		return historyreport.WriteLog(w, f)
	})
	damage := stopping.Await(ctx, f.Check)
	if errors.Is(damage, stopping.Err) {
		damage = fmt.Errorf("%w before the whole file was checked for damage", damage)
	}
	return cmp.Or(err, damage)
}

// flagsOf returns rules in the words of the command line, for a message.
func flagsOf(rules prepared.Rules) string {
	text := "--nulls " + string(rules.Nulls)
	for _, null := range rules.Text.Nulls {
		text += " --null " + names.Quote(null)
	}
	if rules.QuotedEmpty {
		text += " --quoted-empty"
	}
	if rules.Text.Trim {
		text += " --trim"
	}
	if rules.Text.IgnoreCase {
		text += " --ignore-case"
	}
	return text
}
