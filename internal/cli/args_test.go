package cli

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/urfave/cli/v2"

	"hitucc/internal/base/fault"
)

// parse runs a small app and says what its action saw.
func parse(t *testing.T, args ...string) (string, error) {
	var seen string
	var output Output
	var nulls []string
	var loud bool
	flags := func() []cli.Flag {
		return append(output.Flags("text", "json", "dbt"), switchFlag("loud", "", &loud),
			repeatedFlag("null", "", func(text string) error { nulls = append(nulls, text); return nil }))
	}
	action := func(c *cli.Context) error {
		seen = fmt.Sprintf("%s %q %s:%s %q %t", c.Command.Name, c.Args().Slice(), output.Path, output.Format(), nulls, loud)
		return nil
	}
	app := &cli.App{Name: "app", Writer: io.Discard, Flags: flags(), Action: action,
		Commands: []*cli.Command{{Name: "sub", Flags: flags(), Action: action}}}
	err := run(t.Context(), app, args)
	return seen, err
}

func TestFlagsStandAnywhere(t *testing.T) {
	for line, want := range map[string]string{
		"a|--loud|b|-o|k.JSON":              `app ["a" "b"] k.JSON:json [] true`,
		"-o=k.yml|-|--loud=false":           `app ["-"] k.yml:dbt [] false`,
		"-o|a|--output|k.json|--format|dbt": `app [] k.json:dbt [] false`,
		"--null| x, y |t|--null=|--null|--": `app ["t"] :text [" x, y " "" "--"] false`,
		"--null|--help|t":                   `app ["t"] :text ["--help"] false`,
		"--|--loud|-o":                      `app ["--loud" "-o"] :text [] false`,
		"sub|t|--loud":                      `sub ["t"] :text [] true`,
		"--loud|sub|help":                   `sub ["help"] :text [] true`,
		"-o|sub|t|sub":                      `app ["t" "sub"] sub:text [] false`,
		"--|sub":                            `app ["./sub"] :text [] false`,
		"t|--help":                          ``,
		"sub|t|-h":                          ``,
	} {
		if got, err := parse(t, strings.Split(line, "|")...); got != want || err != nil {
			t.Errorf("%s:\n got %s, %v\nwant %s", line, got, err, want)
		}
	}
}

func TestUsageErrors(t *testing.T) {
	for line, want := range map[string]string{
		"t|--formt|json": "unknown flag --formt; did you mean --format?",
		"sub|t|--zzz":    "'app sub --help-all'",
		"t|-o":           "-o needs a value",
		"--format|xml|t": `--format "xml": want one of text, json, dbt`,
		"--loud=very|t":  "very",
		"-o||t":          "empty",
		"help|nothing":   "nothing",
	} {
		got, err := parse(t, strings.Split(line, "|")...)
		if got != "" || fault.Status(err) != fault.BadInput || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %q, %v; want %q", line, got, err, want)
		}
	}
}
