package cli

import (
	"github.com/urfave/cli/v2"

	"hitucc/internal/output/page"
	"hitucc/internal/source"
	"hitucc/internal/source/database"
)

// pageRun returns what a page needs to write commands that read the table as this one does.
func pageRun(c *cli.Context) page.Run {
	r := page.Run{Reading: givenWords(c, inputFlags(new(source.Options)))}
	for _, path := range c.Args().Slice() {
		if isFlag(path) || c.App.Command(path) != nil {
			path = "./" + path
		}
		shown := database.WithoutPassword(path)
		r.Tables, r.HadPassword = append(r.Tables, shown), r.HadPassword || shown != path
	}
	return r
}

// givenWords returns those of some flags that the command was given, as they can be typed again.
func givenWords(c *cli.Context, flags []cli.Flag) (words []string) {
	for _, flag := range flags {
		name := flag.Names()[0]
		repeated, isRepeated := c.Generic(name).(*texts)
		switch {
		case !c.IsSet(name):
		case isRepeated:
			for _, text := range *repeated {
				words = append(words, dashed(name), text)
			}
		case takesValue(flag):
			words = append(words, dashed(name), c.String(name))
		case c.Bool(name):
			words = append(words, dashed(name))
		}
	}
	return words
}
