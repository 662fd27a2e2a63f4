package source

import (
	"context"
	"math"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"hitucc/internal/base/fault"
)

func TestFilesThatMayBeMeantOtherwise(t *testing.T) {
	bigEndian := must(unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM).NewEncoder().String("a,b\n1,2\n"))
	try(t, []example{
		{name: "joined by cat", files: files("a,b\n1,2\na,b\n3,4\n"), table: "a: 1|a|3; b: 2|b|4", notice: "line 3 repeats the header"},
		{name: "joined with marks", files: files("\uFEFFa,b\n1,2\n\uFEFFa,b\n"), table: "a: 1|\uFEFFa; b: 2|b", notice: "line 3 repeats the header"},
		{name: "names in different rows", files: files("a,b\n1,b\na,2\n"), table: "a: 1|a; b: b|2"},
		{name: "no header", files: files("1,Ann\n2,Bob\n"), table: "1: 2; Ann: Bob", notice: "NoHeader"},
		{name: "title as wide as the table", files: files("Export,May\n\na,b\n1,2\n"), table: "Export: a|1; May: b|2", notice: "SkipRows 2"},
		{name: "double spaced", files: files("a,b\n\nx,2\n\ny,3\n"), table: "a: x|y; b: 2|3"},
		{name: "years as names", files: files("land,1990\nx,2\n"), table: "land: x; 1990: 2"},
		{name: "lines in quotes", files: files("\"a,b\"\n\"1,2\"\n"), table: "a,b: 1,2", notice: "in quotes as a whole"},
		{name: "spaced quote that fits", files: files("a,b\n1, \"x\"\n"), table: `a: 1; b:  "x"`, notice: "line 2 has a space before the quote of field 2"},
		{name: "spaced quote in all rows", files: files("a, b\n1, \"x, y\"\n2, \"z, w\"\n"), err: "line 2 has a space before the quote"},
		{name: "spaced quote in one row", files: files("a, b\n1, x\n2, y\n3, \"z, w\"\n"), err: "line 4 has a space before the quote"},
		{name: "quoted space and quote", files: files("a,b\n3\",\" \"\"x\"\n"), table: `a: 3"; b:  "x`},
		{name: "wrapped JSON", files: files(`{"rows":[{"a":1},{"a":1}]}`), table: `rows: [{"a":1},{"a":1}]`, notice: "one JSON object"},
		{name: "JSON below a title", files: files("title\n{\"a\":1}\n{\"a\":2}\n"), options: Options{SkipRows: 1}, table: "a: 1|2"},
		{name: "all lines skipped", files: files("a\n1\n"), options: Options{SkipRows: math.MaxInt}, err: "is empty after"},
		{name: "UTF-8 named UTF-16", files: files("a,b\n1,2\n"), options: Options{Encoding: "utf-16"}, err: "leave out Encoding"},
		{name: "the other byte order", files: files(bigEndian), options: Options{Encoding: "utf-16le"}, err: "leave out Encoding"},
	})
}

func TestStandardInputTwiceIsRefused(t *testing.T) {
	_, err := (Files{Paths: []string{"-", "-"}, Stdin: strings.NewReader("a\n1\n")}).Load(t.Context(), Reading{})
	if fault.Status(err) != fault.BadInput || !strings.Contains(err.Error(), "only once") {
		t.Errorf("got %v", err)
	}
}

func TestAPipeWithoutAWriterCanBeGivenUp(t *testing.T) {
	path := filepath.Join(t.TempDir(), "pipe")
	if err := syscall.Mkfifo(path, 0o600); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
	defer cancel()
	if _, err := (Files{Paths: []string{path}}).Load(ctx, Reading{}); fault.Status(err) != fault.Incomplete {
		t.Errorf("got %v", err)
	}
}
