package cli

import (
	"cmp"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
)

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
			heading = about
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
