package cli

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/urfave/cli/v2"

	"hitucc/collective"
	"hitucc/internal/base/fault"
	"hitucc/internal/cluster/launch"
)

// kept is a result of format 1, which every release must replay. It must never be written again.
func kept(tb testing.TB) string {
	data, err := os.ReadFile("testdata/format1.json")
	if err != nil {
		tb.Fatal(err)
	}
	return string(data)
}

// replayText returns the status, and the output followed by any error.
func replayText(t *testing.T, result string) (int, string) {
	var out bytes.Buffer
	env := newEnv(&launch.World{Comm: collective.Solo(), Threads: 1, RootThreads: 1}, strings.NewReader(result), &out, &out)
	err := run(t.Context(), &cli.App{Name: "hitucc", Commands: []*cli.Command{replayCommand(env)}}, []string{"replay", "-"})
	if err != nil {
		out.WriteString(err.Error())
	}
	return fault.Status(err), out.String()
}

func TestEditedResults(t *testing.T) {
	pipe := filepath.Join(t.TempDir(), "pipe")
	if err := syscall.Mkfifo(pipe, 0o600); err != nil {
		t.Fatal(err)
	}
	target := filepath.Join(t.TempDir(), "written")
	for _, c := range []struct {
		old, new string
		status   int
		words    string
	}{
		{"", "", fault.Done, "identical: the same input, version and keys"},
		{`"0.1.0"`, `"0.0.9\u001b"`, fault.Done, "version differs: the result is from hitucc 0.0.9\\x1b, and this is " + Version + "\nthe keys are the same"},
		{`"rows"`, `"output": "` + target + `", "rows"`, fault.Done, "identical"},
		{`"sha256": "`, `"sha256": "0`, fault.Violated, "input differs"},
		{`["id"],`, ``, fault.Violated, "0 only in the recorded result, 1 only in the new one\nnew\tid\n"},
		{`["id"],`, `["id"], ["id"],`, fault.Violated, "recorded\tid\n"},
		{"[\"id\"],\n    [\"name\", \"city\"]", `["name", "city"], ["id"]`, fault.Violated, "in another order"},
		{`["id"],`, `["id"],,`, fault.BadInput, "not a whole JSON result"},
		{"true\n}\n", "true\n}\n{}", fault.BadInput, "more text follows"},
		{`"count": 2`, `"count": 3`, fault.Violated, "their count was 3"},
		{`"complete"`, `"tolerance_rows": 1, "complete"`, fault.Violated, "distinct or tolerated rows"},
		{`"complete"`, `"distinct_rows": 1, "complete"`, fault.Violated, "distinct or tolerated rows"},
		{`"complete"`, `"ranking": [{"by_chance": true}], "complete"`, fault.Violated, "ranked for other reasons"},
		{`"0.1.0"`, `"0.0.9", "ranking": [{"by_chance": true}]`, fault.Done, "the keys are the same"},
		{`"complete": true`, `"complete": false`, fault.BadInput, "incomplete result"},
		{`"format_version": 1`, `"format_version": 2, "keys": {}`, fault.BadInput, "newer release"},
		{`"hitucc-result"`, `"hitucc-log"`, fault.BadInput, "not a whole JSON result"},
		{`"options": {`, `"options": {"output": "` + target + `",`, fault.BadInput, "does not know"},
		{`"input": {`, `"input": {"Stdin": 1,`, fault.BadInput, "does not know"},
		{`"max_size": 2`, `"max_size": -2`, fault.BadInput, "negative"},
		{`"testdata/t.csv"`, `"` + pipe + `"`, fault.BadInput, "not a regular file"},
		{`"testdata/t.csv"`, `"$(touch ` + target + `)"`, fault.BadInput, "not a regular file"},
	} {
		result := kept(t)
		if !strings.Contains(result, c.old) {
			t.Fatalf("the result lacks %s", c.old)
		}
		if status, out := replayText(t, strings.Replace(result, c.old, c.new, 1)); status != c.status || !strings.Contains(out, c.words) {
			t.Errorf("with %s: status %d, want %d and %q in\n%s", c.new, status, c.status, c.words, out)
		}
	}
	if _, err := os.Stat(target); err == nil {
		t.Error("a result made replay write a file")
	}
}

func TestMembersMayBeReordered(t *testing.T) {
	var members map[string]json.RawMessage
	if err := json.Unmarshal([]byte(kept(t)), &members); err != nil {
		t.Fatal(err)
	}
	sorted, _ := json.Marshal(members)
	if status, out := replayText(t, string(sorted)); status != fault.Done || !strings.HasPrefix(out, "identical") {
		t.Errorf("status %d\n%s", status, out)
	}
}

func TestCutResultIsRefused(t *testing.T) {
	result := strings.TrimSpace(kept(t))
	for size := range len(result) {
		if status, out := replayText(t, result[:size]); status != fault.BadInput {
			t.Fatalf("%d bytes: status %d\n%s", size, status, out)
		}
	}
}
