package replay

import (
	"os"
	"strings"
	"testing"

	"hitucc/internal/base/fault"
)

func FuzzReadResult(f *testing.F) {
	kept, err := os.ReadFile("../../cli/testdata/format1.json")
	if err != nil {
		f.Fatal(err)
	}
	f.Add(string(kept))
	f.Fuzz(func(t *testing.T, text string) {
		v := newVocabulary()
		res, err := readResult(strings.NewReader(text), "r.json", v)
		if err != nil && fault.Status(err) != fault.BadInput || err == nil && len(keyDifferences(res, res, v)) > 0 {
			t.Fatalf("error %v, or the result differs from itself", err)
		}
	})
}
