package cli

import (
	"path/filepath"
	"strings"
	"testing"

	"hitucc/internal/base/fault"
)

func TestForgottenEncodingIsRefused(t *testing.T) {
	dir := t.TempDir()
	latin := saveCSV(t, filepath.Join(dir, "latin.csv"), [][]string{{"city"}, {"Oslo"}, {"Z\xfcrich"}})
	ascii := saveCSV(t, filepath.Join(dir, "ascii.csv"), [][]string{{"city"}, {"Rome"}})
	prepare := func(name string, args ...string) string {
		path := filepath.Join(dir, name)
		mustRun(t, 1, append([]string{"prepare", "-o", path}, args...)...)
		return path
	}

	decoded := prepare("decoded.hitucc", latin, "--encoding", "latin1")
	_, err := try(t.Context(), 2, "update", decoded, "--append", latin)
	if fault.Status(err) != fault.BadInput || !strings.Contains(err.Error(), `latin.csv, line 3: "Z\xfcrich" is not UTF-8`) {
		t.Fatalf("got error %v", err)
	}
	if out := mustRun(t, 1, "update", decoded, "--append", latin, "--encoding", "latin1"); !strings.HasPrefix(out, "version 2:") {
		t.Errorf("with the encoding:\n%s", out)
	}
	mustRun(t, 1, "update", decoded, "--append", latin, "--encoding", "utf-8")

	// Nothing stored speaks against these bytes.
	mustRun(t, 1, "update", prepare("raw.hitucc", latin), "--append", latin)
	mustRun(t, 1, "update", prepare("ascii.hitucc", ascii), "--append", latin)
}
