package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"hitucc/internal/base/fault"
	"hitucc/internal/testing/mpitest"
)

func TestVerifyUnderMpirun(t *testing.T) {
	dir := t.TempDir()
	table, violations := filepath.Join(dir, "t.csv"), filepath.Join(dir, "rows.csv")
	if err := os.WriteFile(table, []byte("id,line\n1,\x1b[2J\n2,\x1b[2J\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		key, stdout string
		status      int
	}{
		{"id", "key id: holds, and is minimal\n", fault.Done},
		{"line", "key line: does not hold; 1 of 2 rows must be removed\n  line=\"\\x1b[2J\": 2 rows, lines 2, 3\n", fault.Violated},
		{"neither", "", fault.BadInput},
	} {
		if r := mpitest.Default.Run(t, 3, "verify", table, "--key", c.key, "--violations", violations); r.Status != c.status || r.Stdout != c.stdout {
			t.Errorf("--key %s: %v", c.key, r)
		}
	}
	// The failed run has left the file of the one before.
	if rows, err := os.ReadFile(violations); err != nil || !strings.Contains(string(rows), "file,line_2,id,line\n") || strings.Count(string(rows), "\n") != 3 {
		t.Errorf("the violations are %q, %v", rows, err)
	}
}
