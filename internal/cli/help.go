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

// printHelp replaces the library's layout, which sorts sections and flags by
// name and lets long lines wrap.
func printHelp(w io.Writer, _ string, subject any) {
	var c *cli.Command
	switch subject := subject.(type) {
	case *cli.App:
		c = asCommand(subject)
	case *cli.Command:
		c = subject
	default:
		return
	}
	fmt.Fprintf(w, "%s - %s\n\nUsage:\n  %s\n", c.HelpName, c.Usage, strings.ReplaceAll(synopsis(c), "\n", "\n  "))
	if c.Description != "" {
		fmt.Fprintf(w, "\n%s\n", strings.TrimSpace(c.Description))
	}
	if commands := c.VisibleCommands(); len(commands) > 0 {
		fmt.Fprint(w, "\nCommands:\n")
		for _, sub := range commands {
			printItem(w, sub.Name, sub.Usage)
		}
	}
	for _, section := range sections(c.VisibleFlags()) {
		fmt.Fprintf(w, "\n%s:\n", section.heading)
		for _, flag := range section.flags {
			printItem(w, flag.typed(), flag.usage)
		}
	}
}

func asCommand(app *cli.App) *cli.Command {
	return &cli.Command{Name: app.Name, HelpName: app.HelpName, Usage: app.Usage, UsageText: app.UsageText,
		Description: app.Description, Flags: app.Flags, Subcommands: app.Commands}
}

func synopsis(c *cli.Command) string {
	return cmp.Or(c.UsageText, strings.TrimSpace(c.HelpName+" [flags] "+c.ArgsUsage))
}

func printItem(w io.Writer, name, text string) {
	line := "  " + name + " "
	for word := range strings.FieldsSeq(text) {
		if len(line) >= helpIndent && len(line)+1+len(word) > helpWidth {
			fmt.Fprintln(w, line)
			line = ""
		}
		line = fmt.Sprintf("%-*s %s", helpIndent-1, line, word)
	}
	fmt.Fprintln(w, line)
}

// flagDoc is a flag as the help, the manual and the completions show it.
type flagDoc struct {
	names []string // with their dashes, the short one first
	value string   // what the value is called; empty for a switch
	usage string
}

func describe(flag cli.Flag) flagDoc {
	var doc flagDoc
	for _, name := range flag.Names() {
		if len(name) == 1 {
			doc.names = slices.Insert(doc.names, 0, "-"+name)
		} else {
			doc.names = append(doc.names, "--"+name)
		}
	}
	if described, ok := flag.(cli.DocGenerationFlag); ok {
		parts := strings.Split(described.GetUsage(), "`")
		if doc.usage = strings.Join(parts, ""); len(parts) > 2 {
			doc.value = parts[1]
		} else if described.TakesValue() {
			doc.value = "VALUE"
		}
	}
	return doc
}

func (f flagDoc) typed() string {
	return strings.TrimSpace(strings.Join(f.names, ", ") + " " + f.value)
}

type helpSection struct {
	heading string
	flags   []flagDoc
}

// sections groups flags by heading, in the order in which they first appear.
func sections(flags []cli.Flag) []helpSection {
	var all []helpSection
	for _, flag := range flags {
		heading := "Flags"
		if len(all) > 0 && (flag == cli.HelpFlag || flag == cli.VersionFlag) {
			heading = "About"
		} else if filed, ok := flag.(cli.CategorizableFlag); ok {
			heading = cmp.Or(filed.GetCategory(), heading)
		}
		at := slices.IndexFunc(all, func(s helpSection) bool { return s.heading == heading })
		if at < 0 {
			at, all = len(all), append(all, helpSection{heading: heading})
		}
		all[at].flags = append(all[at].flags, describe(flag))
	}
	return all
}
