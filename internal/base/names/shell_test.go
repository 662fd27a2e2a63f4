package names

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

func TestAShellReadsEachWordBack(t *testing.T) {
	words := []string{"", "a,b", "a b", "a->b", "it's", "$HOME", "`true`", "~", "*", "a;b", "{a,b}", "!x", `\`, "größe", "\t1", "a'\n\\b", "\xff\u202e"}
	line := strings.Join(Map(words, Shell), " ")
	out, err := exec.Command("bash", "-c", `printf '%s\0' `+line).Output()
	if got := strings.Split(strings.TrimSuffix(string(out), "\x00"), "\x00"); err != nil || !slices.Equal(got, words) || Printable(line) != line {
		t.Errorf("%s reads as %q, %v; want %q", line, got, err, words)
	}
}
