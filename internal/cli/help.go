package cli

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
)

const (
	helpWidth  = 80
	helpIndent = 28
)

// overview is the program's --help. With the next prompt it fits a screen of 24 lines.
const overview = `hitucc - find every minimal key of a table: columns in which no two rows agree
Usage: hitucc [flags] TABLE...   list the keys of a CSV, Parquet or other table
       hitucc COMMAND ...        see 'hitucc COMMAND --help'
Common flags:
  --top N             list the N best candidates for a primary key, with reasons
  --max-size K        find only keys of at most K columns
  --exclude LIST      leave out these columns, as in --exclude note,price
  --tolerance N       find near-keys: unique but for N rows, or a share like 1%
  --distinct-rows     drop repeats of whole rows first
  --time-limit TIME   stop after TIME, such as 90 or 1h, with the keys so far
  -o, --output FILE   write to FILE; .json, .sql or .html chooses the format
Commands:
  verify              check keys and dependencies; show the rows that break them
  dependencies        find every minimal functional dependency
  profile             describe the columns and how they relate
  schema              find the primary and foreign keys of a whole database
  split               propose the tables that a flat export came from
  prepare             store a table in a file that loads fast and keeps history
  update              add a version to such a file; report keys gained and lost
  log                 list its versions, and check it for damage
  replay              compute a JSON result again, and say if it is identical

'hitucc --help-all' has every flag, the input formats and examples.
`

const helpAll = "--help-all"

// addHelpAll gives every command the flag for its whole help, which run prints.
func addHelpAll(app *cli.App) {
	flag := &cli.BoolFlag{Name: helpAll[2:], Usage: "show the whole help, with every flag", Category: about, DisableDefaultText: true}
	app.Flags = append(app.Flags, flag)
	for _, sub := range app.Commands {
		sub.Flags = append(sub.Flags, flag)
	}
}

const about = "About"

// sharedSections are much the same in all commands, so a command's short help only names their flags.
var sharedSections = []string{"Reading", comparing, "Running"}

// printHelp replaces the library's layout, which sorts sections and flags by
// name and lets long lines wrap.
func printHelp(w io.Writer, _ string, subject any) {
	switch subject := subject.(type) {
	case *cli.App:
		fmt.Fprint(w, overview)
	case *cli.Command:
		printCommandHelp(w, subject, false)
	}
}

func printCommandHelp(w io.Writer, c *cli.Command, whole bool) {
	printWrapped(w, c.HelpName+" -", c.Usage, 2)
	fmt.Fprintf(w, "\nUsage:\n  %s\n", strings.ReplaceAll(synopsis(c), "\n", "\n  "))
	if c.Description != "" {
		fmt.Fprintf(w, "\n%s\n", strings.TrimSpace(c.Description))
	}
	if commands := c.VisibleCommands(); len(commands) > 0 {
		fmt.Fprint(w, "\nCommands:\n")
		for _, sub := range commands {
			printItem(w, sub.Name, sub.Usage)
		}
	}
	var onlyNamed []string
	for _, section := range sections(c.VisibleFlags()) {
		switch {
		case !whole && section.heading == about:
		case !whole && slices.Contains(sharedSections, section.heading):
			for _, flag := range section.flags {
				onlyNamed = append(onlyNamed, flag.names[len(flag.names)-1])
			}
		default:
			fmt.Fprintf(w, "\n%s:\n", section.heading)
			for _, flag := range section.flags {
				printItem(w, flag.typed(), flag.usage)
			}
		}
	}
	if len(onlyNamed) > 0 {
		fmt.Fprintf(w, "\nMore flags, which '%s %s' explains:\n", c.HelpName, helpAll)
		printWrapped(w, "", strings.Join(onlyNamed, " "), 2)
	}
}

func asCommand(app *cli.App) *cli.Command {
	return &cli.Command{Name: app.Name, HelpName: app.HelpName, Usage: app.Usage, UsageText: app.UsageText,
		Description: app.Description, Flags: app.Flags, Subcommands: app.Commands}
}

func synopsis(c *cli.Command) string {
	return cmp.Or(c.UsageText, strings.TrimSpace(c.HelpName+" [flags] "+c.ArgsUsage))
}

func printItem(w io.Writer, name, text string) { printWrapped(w, "  "+name+" ", text, helpIndent) }

// printWrapped goes on with a line, and starts no word of the text before the indent.
func printWrapped(w io.Writer, line, text string, indent int) {
	for word := range strings.FieldsSeq(text) {
		if len(line) >= indent && len(line)+1+len(word) > helpWidth {
			fmt.Fprintln(w, line)
			line = ""
		}
		line = fmt.Sprintf("%-*s %s", indent-1, line, word)
	}
	fmt.Fprintln(w, line)
}
