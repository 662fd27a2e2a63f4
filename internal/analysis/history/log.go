package history

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/urfave/cli/v2"

	"hitucc/encode"
	"hitucc/internal/base/fault"
	"hitucc/internal/base/names"
	"hitucc/internal/command"
	"hitucc/internal/output/keyreport"
	"hitucc/internal/source/prepared"
)

// LogCommand returns hitucc log.
func LogCommand(env *command.Env) *cli.Command {
	var output command.Output
	return &cli.Command{
		Name:      "log",
		Usage:     "list the versions of a prepared table, and check the file for damage",
		ArgsUsage: "FILE",
		Description: `Other commands read a version with --as-of, by its number or by a time.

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
			return env.OnRoot(func() error { return showLog(env, c.Args().First(), &output) })
		},
	}
}

// showLog lists what it can of a damaged file, and then fails.
func showLog(env *command.Env, path string, output *command.Output) error {
	disk, err := os.Open(path)
	if err != nil {
		return fault.Inputf("cannot read %s: %w", path, errors.Unwrap(err))
	}
	defer func() { _ = disk.Close() }() // only read
	f, err := prepared.Open(disk, path)
	if err != nil {
		return err
	}
	env.Sayf("%s: %s, prepared with %s", path, keyreport.Plural(len(f.Names), "column"), flagsOf(f.Rules))
	err = env.Write(output.Path, func(w io.Writer) error {
		if output.Format() == "json" {
			return writeLogJSON(w, f)
		}
		return writeLogText(w, f)
	})
	return cmp.Or(err, f.Check())
}

// flagsOf returns rules in the words of the command line, for a message.
func flagsOf(rules prepared.Rules) string {
	text := "--nulls " + string(rules.Nulls)
	for _, null := range rules.Text.Nulls {
		text += " --null " + names.Quote(null)
	}
	if rules.Text.Trim {
		text += " --trim"
	}
	if rules.Text.IgnoreCase {
		text += " --ignore-case"
	}
	return text
}

func writeLogText(w io.Writer, f *prepared.File) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "version\trecorded\teffective\trows\tdeleted\tappended\tinputs")
	for _, v := range f.Versions {
		var inputs []string
		for _, input := range v.Inputs {
			word := "append "
			if input.Deleted {
				word = "delete "
			}
			inputs = append(inputs, word+names.Printable(input.Path))
		}
		fmt.Fprintf(table, "%d\t%s\t%s\t%d\t%d\t%d\t%s\n", v.Number, v.Recorded.Format(prepared.TimeLayout),
			cmp.Or(names.Printable(v.Effective), "-"), v.Rows, v.Deleted, v.Appended, strings.Join(inputs, ", "))
	}
	return table.Flush()
}

// logDocument is the log as JSON. Its names are a promise.
type logDocument struct {
	Format        string            `json:"format"`
	FormatVersion int               `json:"format_version"`
	Nulls         encode.NullRule   `json:"nulls"`
	NullTexts     []string          `json:"null_texts"`
	Trim          bool              `json:"trim"`
	IgnoreCase    bool              `json:"ignore_case"`
	Versions      []versionDocument `json:"versions"`
	// Complete is false if damage hides later versions.
	Complete bool `json:"complete"`
}

type versionDocument struct {
	Number         int             `json:"number"`
	ID             string          `json:"id"`
	Recorded       string          `json:"recorded"`
	Effective      string          `json:"effective,omitempty"`
	ProgramVersion string          `json:"program_version"`
	Rows           int             `json:"rows"`
	Deleted        int             `json:"deleted"`
	Appended       int             `json:"appended"`
	Inputs         []inputDocument `json:"inputs"`
}

type inputDocument struct {
	Deleted bool   `json:"deleted"`
	Path    string `json:"path"`
	SHA256  string `json:"sha256"`
}

func describe(v *prepared.Version) versionDocument {
	d := versionDocument{Number: v.Number, ID: v.ID(), Recorded: v.Recorded.Format(prepared.TimeLayout), Effective: v.Effective,
		ProgramVersion: v.Program, Rows: v.Rows, Deleted: v.Deleted, Appended: v.Appended}
	for _, input := range v.Inputs {
		d.Inputs = append(d.Inputs, inputDocument(input))
	}
	return d
}

func writeLogJSON(w io.Writer, f *prepared.File) error {
	text := f.Rules.Text
	d := logDocument{Format: "hitucc-log", FormatVersion: 1, Nulls: f.Rules.Nulls, NullTexts: text.Nulls, Trim: text.Trim,
		IgnoreCase: text.IgnoreCase, Complete: f.Whole() == nil}
	for i := range f.Versions {
		d.Versions = append(d.Versions, describe(&f.Versions[i]))
	}
	_, err := fmt.Fprintln(w, marshal(d, "  "))
	return err
}
