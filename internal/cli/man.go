package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/cpuguy83/go-md2man/v2/md2man"
	"github.com/urfave/cli/v2"
)

func manCommand(env *Env) *cli.Command {
	return &cli.Command{
		Name:   "man",
		Usage:  "print the manual page, for man(1)",
		Hidden: true,
		Action: func(c *cli.Context) error {
			return env.Write("", func(w io.Writer) error {
				_, err := w.Write(md2man.Render([]byte(manual(asCommand(c.App)))))
				return err
			})
		},
	}
}

// manual returns the help of all commands as Markdown. The library's own
// version drops the sections and the commands' descriptions.
func manual(root *cli.Command) string {
	var page strings.Builder
	plain := strings.NewReplacer(`\`, `\\`, "*", `\*`, "_", `\_`, "<", `\<`, "[", `\[`).Replace
	describe := func(c *cli.Command) {
		for line := range strings.Lines(c.Description) {
			if !strings.HasPrefix(line, "  ") {
				line = plain(line)
			} else if !strings.HasPrefix(line, "    ") {
				line = "  " + line
			}
			page.WriteString(line)
		}
		page.WriteString("\n\n")
	}
	list := func(s helpSection) {
		for _, flag := range s.flags {
			fmt.Fprintf(&page, "**%s**\n: %s\n\n", flag.typed(), plain(flag.usage))
		}
	}
	usage := func(c *cli.Command) string { return "```\n" + synopsis(c) + "\n```\n\n" }

	fmt.Fprintf(&page, "%% HITUCC 1 \"\" \"hitucc %s\"\n\n# NAME\n\nhitucc - %s\n\n# SYNOPSIS\n\n%s# DESCRIPTION\n\n", Version, root.Usage, usage(root))
	describe(root)
	page.WriteString("# OPTIONS\n\n")
	for _, s := range sections(root.VisibleFlags()) {
		fmt.Fprintf(&page, "### %s\n\n", s.heading)
		list(s)
	}
	for _, sub := range root.VisibleCommands() {
		if sub.Name == "help" {
			continue
		}
		fmt.Fprintf(&page, "# HITUCC %s\n\n%s%s\n\n", strings.ToUpper(sub.Name), usage(sub), plain(sub.Usage))
		describe(sub)
		for _, s := range sections(sub.VisibleFlags()) {
			list(s)
		}
	}
	return page.String()
}
