package cli

import (
	"encoding/json"
	"fmt"
	"html"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"hitucc/internal/base/fault"
	"hitucc/internal/base/names"
	"hitucc/internal/testing/brute"
	"hitucc/internal/testing/mpitest"
)

// In the table each column is a key, so line i of the result names column i.
func TestPrintedNamesPassBack(t *testing.T) {
	t.Parallel()
	const columns = 16
	for seed := range uint64(2) {
		random, dir := rand.New(rand.NewPCG(seed, 3)), t.TempDir()
		header := append([]string{"id"}, brute.Header(random, columns-1)...)
		table := strings.Join(names.Map(header, names.SQL), ",") + "\n" + strings.Repeat("x,", columns-1) + "x\n" + strings.Repeat("y,", columns-1) + "y\n"
		save := func(name, text string) {
			if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		run := func(args ...string) string {
			t.Helper()
			command := mpitest.Command(t, "hitucc", append(args, "t.csv", "--delimiter", ",", "--threads", "1")...)
			command.Dir = dir
			r := mpitest.Wait(t, command)
			if r.Status != fault.Done {
				t.Fatalf("seed %d, %q: %v", seed, args, r)
			}
			return r.Stdout
		}
		expect := func(got, want string) {
			t.Helper()
			if got != want {
				t.Errorf("seed %d, header %q: got\n%s\nwant\n%s", seed, header, got, want)
			}
		}
		save("t.csv", table)
		out := []string{"keys.txt", "keys.csv"}[seed%2]
		run("-o", out)
		lines := strings.Split(strings.TrimSuffix(string(fault.Must(os.ReadFile(filepath.Join(dir, out)))), "\n"), "\n")

		some := slices.Sorted(slices.Values(random.Perm(columns)[:columns/2]))
		list, indexes := strings.Join(names.At(lines, some), ","), strings.Trim(fmt.Sprint(some), "[]")+"\n"
		expect(run("--require", list, "--format", "indexes"), indexes)
		expect(run("--columns", list, "--format", "indexes"), strings.ReplaceAll(indexes, " ", "\n"))
		expect(run("--columns", list, "--exclude", lines[some[0]], "--count"), fmt.Sprintln(len(some)-1))

		byName, byPosition := []string{"verify"}, []string{"verify"}
		for position, line := range lines {
			// No name is a position of three digits.
			number := fmt.Sprintf("%03d", position)
			byName, byPosition = append(byName, "--key", line), append(byPosition, "--key", number, "--fd", number+"->"+number)
		}
		findings := run(byPosition...)
		for line := range strings.Lines(findings) {
			if rule, ok := strings.CutPrefix(line[:strings.LastIndex(line, ": holds")], "fd "); ok {
				byName = append(byName, "--fd", rule)
			}
		}
		expect(run(byName...), findings)

		save("by name", lines[some[1]]+"\n"+list+"\n")
		save("by position", fmt.Sprintf("%03d\n%s\n", some[1], strings.Join(strings.Fields(strings.Trim(fmt.Sprintf("%03d", some), "[]")), ",")))
		expect(run("profile", "--summaries", "2", "--load", "by name"), run("profile", "--summaries", "2", "--load", "by position"))

		page := html.UnescapeString(run("--format", "html"))
		for _, name := range names.Printed(header) {
			if !strings.Contains(page, `class="name">`+name+"<") {
				t.Errorf("seed %d: the page lacks the key %s", seed, name)
			}
		}

		var result struct{ Columns []string }
		if err := json.Unmarshal([]byte(run("--format", "json")), &result); err != nil {
			t.Fatal(err)
		}
		expect(run("--require", strings.Join(names.Map(names.At(result.Columns, some), names.SQL), ","), "--format", "indexes"), indexes)
	}
}
