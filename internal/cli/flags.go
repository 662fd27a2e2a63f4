package cli

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"hitucc/internal/base/fault"
	"hitucc/internal/base/names"
)

// The constructors here make flags that store their value before the command's
// Action runs, and leave the target alone when the flag is absent. A word in
// `backquotes` in the usage names the value in the help.

// switchFlag is a flag without a value.
func switchFlag(name, usage string, target *bool) *cli.BoolFlag {
	return &cli.BoolFlag{Name: name, Usage: usage, Destination: target, DisableDefaultText: true}
}

// valueFlag is a flag whose text goes to set. The error of set should say what is
// wanted; it becomes a usage error that names the flag and the text.
func valueFlag(name, usage string, set func(text string) error) *cli.StringFlag {
	return &cli.StringFlag{Name: name, Usage: usage, Action: func(_ *cli.Context, text string) error {
		return badValue(name, text, set(text))
	}}
}

// textsFlag is a repeatedFlag that keeps its texts.
func textsFlag(name, usage string, target *[]string) cli.Flag {
	return repeatedFlag(name, usage, func(text string) error {
		*target = append(*target, text)
		return nil
	})
}

// repeatedFlag is a valueFlag that may be given many times. No text is split or trimmed.
func repeatedFlag(name, usage string, add func(text string) error) *cli.GenericFlag {
	var given texts
	return &cli.GenericFlag{Name: name, Usage: usage, Value: &given, Action: func(*cli.Context, any) error {
		for _, text := range given {
			if err := badValue(name, text, add(text)); err != nil {
				return err
			}
		}
		return nil
	}}
}

type texts []string

func (t *texts) Set(text string) error { *t = append(*t, text); return nil }
func (t *texts) String() string        { return strings.Join(*t, " ") }

func badValue(name, text string, err error) error {
	if err == nil {
		return nil
	}
	return fault.Inputf("%s %q: %w", dashed(name), text, err)
}

// dashed returns a flag's name as it is typed.
func dashed(name string) string {
	if len(name) == 1 {
		return "-" + name
	}
	return "--" + name
}

// textFlag is a flag whose value is any text but the empty one.
func textFlag(name, usage string, target *string) *cli.StringFlag {
	return valueFlag(name, usage, func(text string) error {
		if text == "" {
			return errors.New("the value is empty")
		}
		*target = text
		return nil
	})
}

// pathFlag is a textFlag that names a file.
func pathFlag(name, usage string, target *string) *cli.StringFlag {
	flag := textFlag(name, usage, target)
	flag.TakesFile = true
	return flag
}

// dateFlag is a flag whose value is a day.
func dateFlag(name, usage string, target *string) *cli.StringFlag {
	return valueFlag(name, usage, func(text string) error {
		if _, err := time.Parse(time.DateOnly, text); err != nil {
			return errors.New("want a date such as 2026-03-31")
		}
		*target = text
		return nil
	})
}

// numberFlag is a flag whose value is a decimal whole number of at least least.
func numberFlag(name, usage string, least int, target *int) *cli.StringFlag {
	return valueFlag(name, usage, func(text string) error {
		n, err := strconv.Atoi(text)
		if err != nil || n < least {
			return fmt.Errorf("want a whole number of at least %d", least)
		}
		*target = n
		return nil
	})
}

// fixedChoices is a flag with a fixed set of values.
type fixedChoices struct {
	*cli.StringFlag
	Choices []string
}

// choiceFlag is a flag whose value is one of choices.
func choiceFlag[T ~string](name, usage string, target *T, choices ...T) *fixedChoices {
	flag := new(fixedChoices)
	for _, choice := range choices {
		flag.Choices = append(flag.Choices, string(choice))
	}
	flag.StringFlag = valueFlag(name, usage, func(text string) error {
		if !slices.Contains(flag.Choices, text) {
			return fmt.Errorf("want one of %s", strings.Join(flag.Choices, ", "))
		}
		*target = T(text)
		return nil
	})
	return flag
}

// listFlag is a flag whose value is a CSV record of columns. Repeating it adds to the list.
func listFlag(name, usage string, target *[]string) *cli.GenericFlag {
	return repeatedFlag(name, usage, func(text string) error {
		if text == "" {
			return errors.New("name at least one column")
		}
		list, err := names.List(text)
		*target = append(*target, list...)
		return err
	})
}

// section puts flags made by this package under a heading in the help.
func section(heading string, flags ...cli.Flag) []cli.Flag {
	for _, flag := range flags {
		switch f := flag.(type) {
		case *cli.BoolFlag:
			f.Category = heading
		case *cli.StringFlag:
			f.Category = heading
		case *cli.GenericFlag:
			f.Category = heading
		case *fixedChoices:
			f.Category = heading
		}
	}
	return flags
}
