package cli

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"hitucc/collective"
	"hitucc/internal/base/fault"
)

// run runs the app on the arguments that follow the program's name. Unlike
// app.Run it accepts flags anywhere before "--", prints no errors, and gives
// usage errors their status.
func run(ctx context.Context, app *cli.App, args []string) error {
	app.ExitErrHandler = func(*cli.Context, error) {}
	app.DisableSliceFlagSeparator = true
	app.OnUsageError = usageError
	for _, sub := range app.Commands {
		sub.OnUsageError, sub.HideHelpCommand = usageError, true
	}
	app.Setup()
	arranged, err := arrange(app, args)
	if err != nil {
		return err
	}
	if asked := arranged[1:]; !slices.Contains(asked, "--") && slices.Contains(asked, helpAll) {
		printCommandHelp(app.Writer, cmp.Or(app.Command(asked[0]), asCommand(app)), true)
		return nil
	}
	err = app.RunContext(ctx, arranged)
	if own, ok := err.(cli.ExitCoder); ok { //nolint:errorlint // only the library's own, for an unknown help topic
		return fault.With(fault.BadInput, own)
	}
	return err
}

func usageError(c *cli.Context, err error, _ bool) error {
	return fault.Inputf("%w; see '%s --help'", err, c.Command.HelpName)
}

// arrange puts the command first and the flags before the operands, since the
// library stops looking for flags at the first operand.
func arrange(app *cli.App, args []string) ([]string, error) {
	line, known := []string{app.Name}, app.Flags
	at := firstOperand(app.Flags, args)
	if at >= 0 && app.Command(args[at]) != nil {
		line, known = append(line, args[at]), append(slices.Clone(app.Command(args[at]).Flags), cli.HelpFlag)
		args = slices.Delete(slices.Clone(args), at, at+1)
	}
	flags, operands, err := splitArgs(app, known, args, strings.Join(line, " "))
	switch {
	case err != nil:
		return nil, err
	case slices.Contains(flags, helpAll):
		return append(line, helpAll), nil
	case slices.Contains(flags, "--help"):
		return append(line, "--help"), nil
	case len(line) == 1 && len(operands) > 0 && app.Command(operands[0]) != nil:
		operands[0] = "./" + operands[0] // it stood after "--", so it is a file
	}
	return slices.Concat(line, flags, []string{"--"}, operands), nil
}

// laterCommands are those whose names meant a table in an earlier release.
var laterCommands = []string{"dependencies", "split", "schema"}

// yieldToTable takes a later command from the app if the arguments have no table for it,
// and a file or folder has its name. They then mean what they did before. It is collective,
// as rank 0 alone may see the file.
func yieldToTable(app *cli.App, c *collective.Comm, args []string) {
	_, operands, err := splitArgs(app, app.Flags, args, app.Name)
	if err != nil || len(operands) == 0 || !slices.Contains(laterCommands, operands[0]) || len(operands) > 1 && firstOperand(app.Flags, args) >= 0 {
		return
	}
	if _, err := os.Stat(operands[0]); collective.BroadcastValue(c, err == nil) {
		app.Commands = slices.DeleteFunc(app.Commands, func(sub *cli.Command) bool { return sub.Name == operands[0] })
	}
}

// firstOperand returns the index of the first argument before "--" that is
// neither a flag nor a flag's value, or -1.
func firstOperand(known []cli.Flag, args []string) int {
	for i := 0; i < len(args) && args[i] != "--"; i++ {
		if !isFlag(args[i]) {
			return i
		}
		if flag := lookup(known, strings.TrimLeft(args[i], "-")); flag != nil && takesValue(flag) {
			i++
		}
	}
	return -1
}

// splitArgs returns each flag as one word under its main name, and the operands.
func splitArgs(app *cli.App, known []cli.Flag, args []string, command string) (flags, operands []string, err error) {
	for i := 0; i < len(args); i++ {
		if args[i] == "--" {
			return flags, append(operands, args[i+1:]...), nil
		}
		if !isFlag(args[i]) {
			operands = append(operands, args[i])
			continue
		}
		typed, value, hasValue := strings.Cut(args[i], "=")
		flag := lookup(known, strings.TrimLeft(typed, "-"))
		if flag == nil {
			return nil, nil, unknownFlag(app, known, typed, command)
		}
		if takesValue(flag) && !hasValue {
			if i++; i == len(args) {
				return nil, nil, fault.Inputf("%s needs a value; see '%s --help-all'", typed, command)
			}
			value, hasValue = args[i], true
		}
		word := "--" + flag.Names()[0]
		if hasValue {
			word += "=" + value
		}
		flags = append(flags, word)
	}
	return flags, operands, nil
}

func unknownFlag(app *cli.App, known []cli.Flag, typed, command string) error {
	name := strings.TrimLeft(typed, "-")
	if flag := lookup(app.Flags, name); flag != nil && flag != cli.VersionFlag {
		return fault.Inputf("%s is a flag of the search for keys, not of '%s'; see '%[2]s --help'", typed, command)
	}
	for _, other := range app.Commands {
		if lookup(other.Flags, name) != nil {
			return fault.Inputf("%s is a flag of '%s', not of '%s'", typed, other.HelpName, command)
		}
	}
	var offered []string
	for _, flag := range known {
		if shown, ok := flag.(cli.VisibleFlag); ok && shown.IsVisible() {
			offered = append(offered, flag.Names()[0])
		}
	}
	if meant := nearest(offered, name); meant != "" {
		return fault.Inputf("unknown flag %s; did you mean %s? '%s --help-all' lists all", typed, dashed(meant), command)
	}
	return fault.Inputf("unknown flag %s; '%s --help-all' lists all", typed, command)
}

func isFlag(arg string) bool { return len(arg) > 1 && arg[0] == '-' }

func lookup(known []cli.Flag, name string) cli.Flag {
	for _, flag := range known {
		if slices.Contains(flag.Names(), name) {
			return flag
		}
	}
	return nil
}

func takesValue(flag cli.Flag) bool {
	described, ok := flag.(cli.DocGenerationFlag)
	return ok && described.TakesValue()
}
