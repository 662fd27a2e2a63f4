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

	decoded := prepare("decoded.hitucc", saveCSV(t, filepath.Join(dir, "utf8.csv"), [][]string{{"city"}, {"Zürich"}}))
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

func TestUndecodedBytesDoNotHideAForgottenEncoding(t *testing.T) {
	dir := t.TempDir()
	table, path := saveCSV(t, filepath.Join(dir, "t.csv"), [][]string{{"id"}, {"\x93\xfa"}, {"\xf0\x40"}}), filepath.Join(dir, "t.hitucc")
	mustRun(t, 1, "prepare", saveCSV(t, filepath.Join(dir, "ascii.csv"), [][]string{{"id"}, {"a"}}), "-o", path)
	mustRun(t, 1, "update", path, "--append", table, "--encoding", "shift_jis")
	if _, err := try(t.Context(), 1, "update", path, "--append", table); fault.Status(err) != fault.BadInput || !strings.Contains(err.Error(), "is not UTF-8") {
		t.Errorf("got error %v", err)
	}
}

func TestUpdateOfValuesStoredWithoutTheirUndecodedBytes(t *testing.T) {
	for encoding, odd := range map[string][2]string{"windows-1252": {"\x81\x8d", "\x90\x90"}, "shift_jis": {"\xf0\x40\xf0\x41", "\xf0\x42"}} {
		dir := t.TempDir()
		save := func(name string, rows ...[]string) string {
			return saveCSV(t, filepath.Join(dir, name), append([][]string{{"id", "n"}}, rows...))
		}
		path := filepath.Join(dir, "t.hitucc")
		mustRun(t, 1, "prepare", save("old.csv", []string{"a\uFFFD\uFFFD", "1"}, []string{"b", "1"}), "--ignore-case", "-o", path)
		update := func(args ...string) (string, error) {
			return try(t.Context(), 1, append([]string{"update", path, "--encoding", encoding}, args...)...)
		}
		same, twin := save("same.csv", []string{"a" + odd[0], "1"}), save("twin.csv", []string{"c" + odd[0], "2"}, []string{"A" + odd[0], "2"})

		if _, err := update("--append", twin); fault.Status(err) != fault.BadInput || !strings.Contains(err.Error(), "twin.csv (version 2), line 3: ") {
			t.Errorf("%s: appending what may be stored: got error %v", encoding, err)
		}
		if out, err := update("--delete", same, "--append", same); err != nil || !strings.Contains(out, "1 row deleted, 1 appended") {
			t.Errorf("%s: storing the bytes: got %q, %v", encoding, out, err)
		}
		if out, err := update("--append", twin); err != nil || !strings.Contains(out, "lost\tid\t") {
			t.Errorf("%s: appending what is stored: got %q, %v", encoding, out, err)
		}
		if _, err := update("--delete", save("other.csv", []string{"a" + odd[1], "1"})); fault.Status(err) != fault.BadInput {
			t.Errorf("%s: deleting other bytes: got error %v", encoding, err)
		}
		if _, err := update("--delete", same); err != nil {
			t.Errorf("%s: deleting the stored bytes: got error %v", encoding, err)
		}
	}
}

func TestRememberedEncodingIsForRowsThatAreNotUTF8(t *testing.T) {
	dir := t.TempDir()
	save := func(name, city string) string {
		return saveCSV(t, filepath.Join(dir, name), [][]string{{"city"}, {city}})
	}
	path := filepath.Join(dir, "t.hitucc")
	mustRun(t, 1, "prepare", save("t.csv", "Z\xfcrich"), "--encoding", "latin1", "-o", path, "--enforce", "--key", "city")
	for _, city := range []string{"Z\xfcrich", "Zürich"} {
		if out, err := try(t.Context(), 1, "update", path, "--append", save("new.csv", city)); fault.Status(err) != fault.Violated || !strings.Contains(out, `"Zürich": 2 rows`) {
			t.Errorf("%q: got %v and\n%s", city, err, out)
		}
	}
}
