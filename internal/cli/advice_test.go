package cli

import (
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/urfave/cli/v2"

	"hitucc/collective"
	"hitucc/internal/base/option"
	"hitucc/internal/cluster/launch"
)

func TestEveryOptionIsSpeltAsAFlagThatExists(t *testing.T) {
	text, err := os.ReadFile("../base/option/option.go")
	declared := regexp.MustCompile(`Name = "(\w+)"`).FindAllStringSubmatch(string(text), -1)
	if len(declared) == 0 {
		t.Fatal("no options: ", err)
	}
	app := newApp(newEnv(&launch.World{Comm: collective.Solo()}, nil, io.Discard, io.Discard))
	for _, name := range declared {
		flag := option.Name(name[1]).String()
		if !slices.ContainsFunc(append(app.Commands, asCommand(app)), func(c *cli.Command) bool { return lookup(c.Flags, strings.TrimLeft(flag, "-")) != nil }) {
			t.Errorf("%s is spelt %s, which no command takes", name[1], flag)
		}
	}
}
