package cli

import (
	"regexp"
	"strings"
	"testing"
)

func TestNoHelpWrapsOnATerminal(t *testing.T) {
	app := newApp(new(Env))
	for _, c := range append(app.VisibleCommands(), asCommand(app)) {
		var help strings.Builder
		printCommandHelp(&help, c, true)
		for _, line := range regexp.MustCompile(`(?m)^.{81,}`).FindAllString(help.String(), -1) {
			t.Errorf("%s has a line of over 80 columns: %s", c.Name, line)
		}
	}
}

func TestOverviewFitsAScreenAndIsUpToDate(t *testing.T) {
	if lines := strings.Count(overview, "\n"); lines > 23 || regexp.MustCompile(`(?m)^.{81}`).MatchString(overview) {
		t.Errorf("its %d lines do not fit 24 of 80 columns with a prompt", lines)
	}
	app := newApp(new(Env))
	for _, sub := range app.VisibleCommands() {
		if !strings.Contains(overview, "\n  "+sub.Name+" ") {
			t.Errorf("it lacks the command %s", sub.Name)
		}
	}
	for _, flag := range regexp.MustCompile(`--([a-z-]+)`).FindAllStringSubmatch(overview, -1) {
		if flag[1] != "help" && lookup(app.Flags, flag[1]) == nil {
			t.Errorf("there is no flag %s", flag[0])
		}
	}
}
