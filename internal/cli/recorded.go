package cli

// Files of rules and prepared tables record the options with which a table was read.

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"hitucc/internal/base/names"
	"hitucc/internal/base/option"
	"hitucc/internal/source"
)

// fitting drops a recorded choice of a database's rows, or of a version, if the flags make
// another, or if the table has no such thing, as an export of it. It is collective.
func (e *Env) fitting(c *cli.Context, recorded source.Options, path string) source.Options {
	if cmp.Or(recorded.Table, recorded.Query, recorded.AsOf, recorded.EffectiveAt) == "" {
		return recorded
	}
	var survey source.Survey
	if e.IsRoot() {
		survey = source.Look(c.Context, path, recorded)
	}
	if !e.Comm.Anywhere(survey.Database) || c.IsSet("table") || c.IsSet("query") {
		recorded.Table, recorded.Query = "", ""
	}
	if !e.Comm.Anywhere(survey.Prepared) || c.IsSet("as-of") || c.IsSet("effective-at") {
		recorded.AsOf, recorded.EffectiveAt = "", ""
	}
	if recorded.AsOf != "" {
		e.Alert("the rules record --as-of " + recorded.AsOf + `, so that version is checked; remove "as_of" from them to check the latest`)
	}
	if recorded.EffectiveAt != "" {
		e.Alert("the rules record --effective-at " + recorded.EffectiveAt + `, so the table of that date is checked; remove "effective_at" from them to check the latest`)
	}
	return recorded
}

// inputFlagOf returns the name of the flag that sets a field of source.Options.
func inputFlagOf(field string) string {
	others := map[string]string{"Nulls": "null", "NoQuote": "quote"}
	return cmp.Or(others[field], strings.TrimPrefix(flagOf(option.Name(field)), "--"))
}

// underFlags returns the recorded options, but the given ones where a flag was used.
func underFlags(c *cli.Context, given, recorded source.Options) source.Options {
	for field, value := range reflect.ValueOf(&recorded).Elem().Fields() {
		if c.IsSet(inputFlagOf(field.Name)) {
			value.Set(reflect.ValueOf(given).FieldByIndex(field.Index))
		}
	}
	return recorded
}

// overrulingFlags are the inputFlags of an update. There an empty value stands for
// none, since nothing else would undo a remembered prefix or character.
func overrulingFlags(o *source.Options) []cli.Flag {
	flags := slices.DeleteFunc(inputFlags(o), func(f cli.Flag) bool { return f.Names()[0] == "as-of" || f.Names()[0] == "effective-at" })
	for _, flag := range flags {
		if f, ok := flag.(*cli.StringFlag); ok && slices.Contains([]string{"comment", "escape", "sheet"}, f.Name) {
			set := f.Action
			f.Action = func(c *cli.Context, text string) error {
				if text == "" {
					return nil
				}
				return set(c, text)
			}
		}
	}
	return flags
}

// readingFlags spells the options that a prepared table remembers, for a message.
func readingFlags(o source.Options) string {
	var words []string
	for field, value := range reflect.ValueOf(o).Fields() {
		if value.IsZero() {
			continue
		}
		switch words = append(words, dashed(inputFlagOf(field.Name))); {
		case field.Name == "NoQuote":
			words = append(words, "none")
		case value.Kind() == reflect.Uint8:
			words = append(words, names.Shell(string(rune(value.Uint()))))
		case value.Kind() != reflect.Bool:
			words = append(words, names.Shell(fmt.Sprint(value)))
		}
	}
	return strings.Join(words, " ")
}
