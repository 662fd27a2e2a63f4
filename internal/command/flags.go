package command

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"hitucc/internal/base/fault"
	"hitucc/internal/base/names"
)

// The constructors here make flags that store their value before the command's
// Action runs, and leave the target alone when the flag is absent. A word in
// `backquotes` in the usage names the value in the help.

// Switch is a flag without a value.
func Switch(name, usage string, target *bool) *cli.BoolFlag {
	return &cli.BoolFlag{Name: name, Usage: usage, Destination: target, DisableDefaultText: true}
}

// Value is a flag whose text goes to set. The error of set should say what is
// wanted; it becomes a usage error that names the flag and the text.
func Value(name, usage string, set func(text string) error) *cli.StringFlag {
	return &cli.StringFlag{Name: name, Usage: usage, Action: func(_ *cli.Context, text string) error {
		return badValue(name, text, set(text))
	}}
}

// Repeated is a Value that may be given many times. No text is split or trimmed.
func Repeated(name, usage string, add func(text string) error) *cli.GenericFlag {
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

// Text is a flag whose value is any text but the empty one.
func Text(name, usage string, target *string) *cli.StringFlag {
	return Value(name, usage, func(text string) error {
		if text == "" {
			return errors.New("the value is empty")
		}
		*target = text
		return nil
	})
}

// Path is a Text that names a file.
func Path(name, usage string, target *string) *cli.StringFlag {
	flag := Text(name, usage, target)
	flag.TakesFile = true
	return flag
}

// Number is a flag whose value is a decimal whole number of at least least.
func Number(name, usage string, least int, target *int) *cli.StringFlag {
	return Value(name, usage, func(text string) error {
		n, err := strconv.Atoi(text)
		if err != nil || n < least {
			return fmt.Errorf("want a whole number of at least %d", least)
		}
		*target = n
		return nil
	})
}

// ChoiceFlag is a flag with a fixed set of values.
type ChoiceFlag struct {
	*cli.StringFlag
	Choices []string
}

// Choice is a flag whose value is one of choices.
func Choice[T ~string](name, usage string, target *T, choices ...T) *ChoiceFlag {
	flag := new(ChoiceFlag)
	for _, choice := range choices {
		flag.Choices = append(flag.Choices, string(choice))
	}
	flag.StringFlag = Value(name, usage, func(text string) error {
		if !slices.Contains(flag.Choices, text) {
			return fmt.Errorf("want one of %s", strings.Join(flag.Choices, ", "))
		}
		*target = T(text)
		return nil
	})
	return flag
}

// List is a flag whose value is a CSV record of columns. Repeating it adds to the list.
func List(name, usage string, target *[]string) *cli.GenericFlag {
	return Repeated(name, usage, func(text string) error {
		if text == "" {
			return errors.New("name at least one column")
		}
		list, err := names.List(text)
		*target = append(*target, list...)
		return err
	})
}

// Section puts flags made by this package under a heading in the help.
func Section(heading string, flags ...cli.Flag) []cli.Flag {
	for _, flag := range flags {
		switch f := flag.(type) {
		case *cli.BoolFlag:
			f.Category = heading
		case *cli.StringFlag:
			f.Category = heading
		case *cli.GenericFlag:
			f.Category = heading
		case *ChoiceFlag:
			f.Category = heading
		}
	}
	return flags
}
