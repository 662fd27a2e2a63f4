package cli

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/urfave/cli/v2"

	"hitucc/internal/analysis/verify"
	"hitucc/internal/base/fault"
	"hitucc/internal/base/option"
	"hitucc/internal/core/keyset"
	"hitucc/internal/engine"
	"hitucc/internal/engine/checkpoint"
)

func init() { option.Spell = flagOf }

var capital = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("[A-Z]") })

// flagOf returns the flag that sets an option: --skip-rows for SkipRows.
func flagOf(name option.Name) string {
	if name == option.Output {
		return "-o"
	}
	return "-" + strings.ToLower(capital().ReplaceAllString(string(name), "-$0"))
}

// dependenciesError marks an error of hitucc dependencies, which has other remedies than the main job.
type dependenciesError struct{ error }

func (e dependenciesError) Unwrap() error { return e.error }

// ofDependencies marks an error, unless it is nil.
func ofDependencies(err error) error {
	if err == nil {
		return nil
	}
	return dependenciesError{err}
}

// advice returns the end of an error's message, where the layer that failed knows no options.
func advice(err error) string {
	switch _, marked := errors.AsType[dependenciesError](err); {
	case errors.Is(err, keyset.ErrSpill) && marked:
		return ", or use --count, --top, --max-size or --right"
	case errors.Is(err, engine.ErrNoRoom) && marked:
		return "; choose fewer columns with --columns, or use nodes with more memory"
	case errors.Is(err, keyset.ErrSpill):
		return ", or use --count, --limit, --max-size or --unsorted"
	case errors.Is(err, engine.ErrNoRoom):
		return "; use --strategy pairs, or nodes with more memory"
	case errors.Is(err, checkpoint.ErrForeign):
		return ", or give --checkpoint another directory"
	case errors.Is(err, checkpoint.ErrDirectory):
		return "; give --checkpoint one that you may write to"
	case errors.Is(err, verify.ErrTooManyShown):
		return "; lower --show, or raise --memory"
	case errors.Is(err, verify.ErrTooManyOffenders):
		return "; raise --memory, or leave out --violations to get the counts and the largest groups"
	}
	return ""
}

// addMemoryAdvice ends each command's errors about memory with the remedies that suit it.
func addMemoryAdvice(app *cli.App, env *Env) {
	advised := func(action cli.ActionFunc) cli.ActionFunc {
		return func(c *cli.Context) error {
			err := action(c)
			if errors.Is(err, fault.ErrMemory) {
				return fmt.Errorf("%w; %s", err, memoryAdvice(c, env))
			}
			return err
		}
	}
	app.Action = advised(app.Action)
	for _, sub := range app.Commands {
		sub.Action = advised(sub.Action)
	}
}

func memoryAdvice(c *cli.Context, env *Env) string {
	remedies := []string{"raise --memory"}
	if !c.IsSet("memory") {
		remedies[0] = "use a machine or a job with more memory (--memory overrides the limit)"
		if env.Comm.NodeRanks() > 1 {
			remedies = append(remedies, "run fewer ranks on a node")
		}
	}
	if lookup(c.Command.Flags, "columns") != nil {
		remedies = append(remedies, "choose fewer columns with --columns")
	}
	switch {
	case c.Command.Name == "dependencies":
		remedies = append(remedies, "name the right sides with --right")
	case c.IsSet("inclusions"):
		remedies = append(remedies, "drop --inclusions", "leave out tables with --exclude-table")
	case c.Command.Name == "schema" || c.IsSet("rules"):
		remedies = append(remedies, "share the tables among more nodes with mpirun")
	case c.IsSet("tolerance"):
		remedies = append(remedies, "drop --tolerance: the search for exact keys has no such limit")
	case c.IsSet("strategy") && c.String("strategy") != string(engine.StrategyAuto):
		remedies = append(remedies, "drop --strategy")
	case c.IsSet("violations"):
		remedies = append(remedies, "drop --violations, which needs all columns")
	}
	if last := len(remedies) - 1; last > 0 {
		remedies[last] = "or " + remedies[last]
	}
	return strings.Join(remedies, ", ")
}
