// Package e2e holds the tests that run the built program, alone and under a
// real mpirun: on generated tables against brute force, and on the real tables
// of ../shared if that folder lies beside the checkout.
//
// HITUCC_TEST_ALL=1 adds the slow ones: each strategy forced on the real
// tables, more rank counts, and 128 ranks. They need a longer time limit:
//
//	HITUCC_TEST_ALL=1 go test -timeout 2h ./internal/testing/e2e
package e2e

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"hitucc/internal/engine"
	"hitucc/internal/testing/mpitest"
)

// alone is the rank count of a run without mpirun.
const alone = 0

func command(t *testing.T, ranks int, args ...string) *exec.Cmd {
	t.Helper()
	return launch(t, ranks, mpitest.Default.Binary(t), args...)
}

// commandAfter is command with a line of shell that each rank runs first. There $RANK is
// its number and $$ its process.
func commandAfter(t *testing.T, ranks int, first string, args ...string) *exec.Cmd {
	t.Helper()
	script := "RANK=${OMPI_COMM_WORLD_RANK:-${PMI_RANK:-0}}\n" + first + "\nexec \"$@\""
	return launch(t, ranks, "sh", append([]string{"-c", script, "sh", mpitest.Default.Binary(t)}, args...)...)
}

func launch(t *testing.T, ranks int, program string, args ...string) *exec.Cmd {
	if ranks == alone {
		return mpitest.Command(t, program, args...)
	}
	return mpitest.Default.Command(t, ranks, program, args...)
}

// succeed runs a command that must end with status 0, and returns its output.
func succeed(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	r := mpitest.Wait(t, cmd)
	if r.Status != 0 {
		t.Fatalf("%s\n%s", cmd, r)
	}
	return r.Stdout
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func writeFile(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	check(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func readFile(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	check(t, err)
	return data
}

func writeTable(t *testing.T, rows [][]string, columns int) string {
	t.Helper()
	header := make([]string, columns)
	for c := range header {
		header[c] = fmt.Sprint("c", c)
	}
	var text bytes.Buffer
	check(t, csv.NewWriter(&text).WriteAll(append([][]string{header}, rows...)))
	return writeFile(t, "table.csv", text.String())
}

// indexes writes keys as --format indexes does.
func indexes(keys [][]int) string {
	var text strings.Builder
	for _, key := range keys {
		fmt.Fprintln(&text, strings.Trim(fmt.Sprint(key), "[]"))
	}
	return text.String()
}

func readStats(t *testing.T, path string) (stats engine.Stats) {
	t.Helper()
	check(t, json.Unmarshal(readFile(t, path), &stats))
	return stats
}
