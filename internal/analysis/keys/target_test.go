package keys

import (
	"bytes"
	"strings"
	"testing"

	"hitucc/encode"
	"hitucc/internal/source"
)

// Stored checkpoints of JSON Lines hold a hash of the values' text, without marks.
func TestFingerprintOfJSONLinesIsThatOfItsText(t *testing.T) {
	lines := `{"id":"7","mixed":7}` + "\n" + `{"id":" 8","mixed":"7"}` + "\n" + `{"id":"0","mixed":"8"}`
	options := source.Options{Trim: true, Nulls: []string{"0"}}
	loaded, err := source.Files{Paths: []string{"-"}, Stdin: strings.NewReader(lines)}.Load(t.Context(), source.Reading{Options: options})
	if err != nil {
		t.Fatal(err)
	}
	text := encode.FromRecords([]string{"id", "mixed"}, [][]string{{`7`, `7`}, {`8`, `"7"`}, {`0`, `"8"`}})
	if !bytes.Equal(fingerprint(loaded.Table), fingerprint(text.Apply(loaded.Rules.Text, 1))) {
		t.Error("the fingerprints differ")
	}
}
