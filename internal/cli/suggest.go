package cli

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
	"github.com/xrash/smetrics"

	"hitucc/internal/analysis/schemadoc"
	"hitucc/internal/base/fault"
	"hitucc/internal/base/names"
)

// blameCommand rewords a usage error if its likely cause is a word that was meant as a command.
func blameCommand(app *cli.App, args []string, err error) error {
	at := firstOperand(app.Flags, args)
	if at < 0 || fault.Status(err) != fault.BadInput {
		return err
	}
	var commands []string
	for _, sub := range app.Commands {
		commands = append(commands, sub.Name)
	}
	word := args[at]
	if word == "help" && at+1 < len(args) && !isFlag(args[at+1]) && app.Command(args[at+1]) == nil {
		if meant := nearest(commands, args[at+1]); meant != "" {
			return fault.Inputf("there is no command %s; did you mean '%s help %s'?", names.Quote(args[at+1]), app.Name, meant)
		}
		return fault.Inputf("there is no command %s; '%s --help' lists them, and '%[2]s --help-all' every flag", names.Quote(args[at+1]), app.Name)
	}
	if _, missing := os.Lstat(word); !errors.Is(missing, fs.ErrNotExist) || app.Command(word) != nil || names.Letters(word) != strings.ToLower(word) {
		return err
	}
	if meant := nearest(commands, word); meant != "" {
		return fault.Inputf("there is no command or file %s; did you mean '%s %s'?", names.Quote(word), app.Name, meant)
	}
	if strings.Contains(err.Error(), "cannot read "+word+":") {
		return fault.Inputf("%w; nor is it a command, see '%s --help'", err, app.Name)
	}
	return err
}

// nearest returns the name that a word is most likely a slip for, or a part of. It is empty if none is likely.
func nearest(all []string, word string) string {
	const shortestPart = 3
	word = strings.ToLower(word)
	part := strings.TrimSuffix(word, "s")
	likely := slices.DeleteFunc(slices.Clone(all), func(name string) bool {
		isPart := len(part) >= shortestPart && strings.Contains("-"+name, "-"+part)
		return !isPart && !schemadoc.IsSlip(word, name)
	})
	if len(likely) == 0 {
		return ""
	}
	// A wrong letter counts double, as a missing or an extra one is the commoner slip.
	distance := func(name string) int { return smetrics.WagnerFischer(word, name, 1, 1, 2) }
	return slices.MinFunc(likely, func(a, b string) int { return distance(a) - distance(b) })
}
