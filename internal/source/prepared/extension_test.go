package prepared

import (
	"bytes"
	"fmt"
	"os"
	"strings"
	"testing"

	"hitucc/encode"
)

// keyOn returns the guard of a version that sets one key.
func keyOn(columns ...int) Guard {
	return Guard{Enforced: []Enforced{{Columns: columns, Nulls: encode.NullsEqual}}, Changed: true}
}

// keptExtended is a file of format 4, 5 or 6, which every release must read. It must never be written again.
func keptExtended(format int) []byte {
	return must(os.ReadFile(fmt.Sprintf("testdata/format%d.hitucc", format)))
}

func TestExtendedFormatsStillOpen(t *testing.T) {
	for format := formatPlain + extended; format <= formatWithTypes+extended; format++ {
		data := keptExtended(format)
		got, f := must(describe(data)), must(Open(bytes.NewReader(data), ""))
		for _, date := range []string{"2026-02-15", "2026-03-15"} {
			got += "\non " + date + "\n" + dump(must(f.TablesOf(must(f.Timeline(f.Latest(), date)), Selection{})).Exact)
		}
		if want := string(must(os.ReadFile(fmt.Sprintf("testdata/format%d.txt", format)))); got != want || int(data[formatAt]) != format {
			t.Errorf("format %d: got\n%s\nwant\n%s", data[formatAt], got, want)
		}
	}
	changeEveryByte(t, keptExtended(formatPlain+extended))
}

func TestEarlierFormatsTakeRules(t *testing.T) {
	for i, data := range [][]byte{kept(), keptWithKinds(), must(os.ReadFile("../testdata/first_format3.hitucc"))} {
		want, file := must(describe(data)), &memoryDisk{data}
		if must(0, commit(file, file, Change{}, Label{})); int(file.data[formatAt]) != i+1 {
			t.Errorf("format %d became %d without need", i+1, file.data[formatAt])
		}
		must(0, commit(file, file, Change{}, Label{Guard: keyOn(0)}))
		must(0, commit(file, file, Change{}, Label{}))
		if got := must(describe(file.data)); !strings.HasPrefix(got, want) || int(file.data[formatAt]) != i+1+extended || must(Open(file, "")).Latest().Key() == nil {
			t.Errorf("format %d became %d, with\n%s", i+1, file.data[formatAt], got)
		}
	}
}
