package source

import (
	"bytes"
	"encoding/json"
	"path/filepath"
	"strings"
	"unicode"

	"hitucc/internal/base/fault"
	"hitucc/internal/source/prepared"
)

// foreign lists files that people mistake for tables we read, by the bytes at an offset.
var foreign = []struct {
	offset        int
	magic, advice string
}{
	{0, "\xd0\xcf\x11\xe0", "an old Excel workbook (.xls) or one with a password; save it as plain .xlsx or CSV"},
	{4, "1AY&SY", "a bzip2 archive; pipe it in, as in: bzip2 -dc FILE | hitucc -"},
	{0, "\xfd7zXZ\x00", "an xz archive; pipe it in, as in: xz -dc FILE | hitucc -"},
	{0, "\x04\x22\x4d\x18", "an lz4 archive; pipe it in, as in: lz4 -dc FILE | hitucc -"},
	{0, "7z\xbc\xaf\x27\x1c", "a 7-Zip archive; unpack it first"},
	{257, "ustar\x00", "a tar archive; unpack it first"},
	{257, "ustar  \x00", "a tar archive; unpack it first"},
	{0, "\x1f\x8b", "compressed twice; unpack it once first"},
	{0, "\x28\xb5\x2f\xfd", "compressed twice; unpack it once first"},
	{0, "SQLite format 3\x00", "an SQLite database; export the table as CSV"},
	{0, "ARROW1\x00", "an Arrow file; convert it to Parquet"},
	{0, "Obj\x01", "an Avro file; convert it to Parquet"},
	{0, "PARE\x15", "an encrypted Parquet file; decrypt it first"},
	{0, "%PDF-", "a PDF document; export the table as CSV"},
	{0, "\xff\xfe\x00\x00", "UTF-32 text; save it as UTF-8"},
	{0, "\x00\x00\xfe\xff", "UTF-32 text; save it as UTF-8"},
	{0, "version https://git-lfs", "a Git LFS pointer; fetch the file itself with git lfs pull"},
}

// binaryFormat returns the format that the first bytes announce, or "" for none.
func (c *content) binaryFormat() (string, error) {
	switch {
	case c.startsWith("PAR1") && len(c.head) > 4 && c.head[4] < ' ' && !unicode.IsSpace(rune(c.head[4])): // a column may be called PAR1
		return Parquet, nil
	case c.startsWith("PK\x03\x04"):
		return Workbook, nil
	case c.startsWith(prepared.Signature):
		return Prepared, nil
	}
	for _, kind := range foreign {
		if bytes.HasPrefix(c.head[min(kind.offset, len(c.head)):], []byte(kind.magic)) {
			return "", fault.Inputf("%s is %s", c.file.name, kind.advice)
		}
	}
	return "", nil
}

// textFormat returns the format of decoded content. A delimiter, if the user
// gave one, says that it is delimited.
func (c *content) textFormat(path string, delimiter byte, skipRows int) (string, error) {
	start := c.head
	for ; skipRows > 0 && len(start) > 0; skipRows-- {
		_, start, _ = bytes.Cut(start, []byte("\n"))
	}
	start = bytes.TrimSpace(start)
	lower := strings.ToLower(string(start[:min(len(start), 16)]))
	switch {
	case delimiter != 0:
		return Delimited, nil
	case looksJSON(start, path):
		return JSONLines, nil
	case strings.HasPrefix(lower, "<?xml"), strings.HasPrefix(lower, "<!doctype html"), strings.HasPrefix(lower, "<html"):
		return "", fault.Inputf("%s is an HTML or XML document; export the table as CSV or xlsx", c.file.name)
	}
	return Delimited, nil
}

// looksJSON reports whether a file is named as JSON Lines, or opens with a JSON
// object or an array of them. That may stand below comments or a Markdown fence,
// which the reader will then point out.
func looksJSON(start []byte, path string) bool {
	extension := filepath.Ext(strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(path), ".gz"), ".zst"))
	if extension == ".jsonl" || extension == ".ndjson" || extension == ".json" {
		return true
	}
	for bytes.HasPrefix(start, []byte("#")) || bytes.HasPrefix(start, []byte("//")) || bytes.HasPrefix(start, []byte("```")) {
		_, start, _ = bytes.Cut(start, []byte("\n"))
	}
	decoder := json.NewDecoder(bytes.NewReader(bytes.TrimPrefix(start, []byte("["))))
	if open, _ := decoder.Token(); open != json.Delim('{') {
		return false
	}
	_, err := decoder.Token()
	return err == nil
}
