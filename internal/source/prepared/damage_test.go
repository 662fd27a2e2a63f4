package prepared

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"os"
	"strings"
	"testing"

	"hitucc/encode"
	"hitucc/internal/base/fault"
)

// describe decodes all that a file holds.
func describe(data []byte) (string, error) {
	f, err := Open(bytes.NewReader(data), "t.hitucc")
	if err != nil {
		return "", err
	}
	var text strings.Builder
	fmt.Fprintf(&text, "%q {Format:%s Text:%+v Nulls:%s}\n", f.Names, f.Rules.Format, f.Rules.Text, f.Rules.Nulls)
	if f.Rules.QuotedEmpty {
		text.WriteString("quoted empty\n")
	}
	for i := range f.Versions {
		v := &f.Versions[i]
		t, err := f.Tables(v, Selection{Text: f.Rules.Text, values: true})
		if err != nil {
			return "", err
		}
		sets, err := f.Sets(v)
		if err != nil {
			return "", err
		}
		var inputs []string
		for _, input := range v.Inputs {
			inputs = append(inputs, fmt.Sprintf("{Deleted:%t Path:%s SHA256:%s}", input.Deleted, input.Path, input.SHA256))
		}
		fmt.Fprintf(&text, "\nversion %d %s\n%s %q %q %s\n%d rows +%d -%d, sets %v\n%s", v.Number, v.ID(),
			v.Recorded.Format(TimeLayout), v.Effective, v.Program, inputs, v.Rows, v.Appended, v.Deleted, sets, dump(t.Exact))
		if v.extension() == nil {
			continue
		}
		causes, err := new(scratch).read(f.source, &v.causes)
		if err != nil {
			return "", f.explain(err)
		}
		fmt.Fprintf(&text, "reading %q, %+v\n%d upserted, causes %v, inputs %+v\n", v.Reading, v.Guard, v.Upserted, causes, v.Inputs)
	}
	return text.String(), f.Whole()
}

// kept is a file of format 1, which every release must read. It must never be written again.
func kept() []byte { return must(os.ReadFile("testdata/format1.hitucc")) }

func TestFormat1StillOpensAndGrows(t *testing.T) {
	want := string(must(os.ReadFile("testdata/format1.txt")))
	file := &memoryDisk{kept()}
	if got, err := describe(file.data); got != want {
		t.Fatalf("got %v and\n%s\nwant\n%s", err, got, want)
	}
	must(0, commit(file, file, Change{Append: fromText("id,city,note", "9,Oslo,")}, Label{}))
	if got := must(describe(file.data)); !strings.HasPrefix(got, want) || !strings.HasSuffix(got, `"9" "Oslo" ""`+"\n") {
		t.Errorf("after an append:\n%s", got)
	}
}

// The file was prepared with --quoted-empty. Every release must read it, and it must never be written again.
func TestFormat1KeepsQuotedEmptyApart(t *testing.T) {
	data := must(os.ReadFile("testdata/format1_quoted_empty.hitucc"))
	f := must(Open(bytes.NewReader(data), ""))
	notes := must(f.Tables(f.Latest(), Selection{Text: f.Rules.Text, values: true})).Exact.Columns[1]
	if f.Rules.Format != "delimited" || !f.Rules.QuotedEmpty || notes.IsNull(0) || len(notes.Value(0)) > 0 || !notes.IsNull(1) {
		t.Errorf("want the empty text and null, got\n%s", must(describe(data)))
	}
}

func TestEveryChangedByteIsRefusedOrHarmless(t *testing.T) {
	changeEveryByte(t, kept())
	changeEveryByte(t, keptWithKinds())
	changeEveryByte(t, must(os.ReadFile("../testdata/first_format3.hitucc")))
}

func changeEveryByte(t *testing.T, data []byte) {
	want := must(describe(data))
	for i := range data {
		data[i] ^= 1 << (i % 8)
		got, err := describe(data)
		if inMark := i >= firstMark && i < headerSize; inMark && got != want || !inMark && fault.Status(err) != fault.BadInput {
			t.Errorf("byte %d: %v", i, err)
		}
		if f, err := Open(bytes.NewReader(data), ""); err == nil && i >= headerSize && f.Check() == nil {
			t.Errorf("byte %d passes Check", i)
		}
		data[i] ^= 1 << (i % 8)
	}
}

func TestCutFileIsNotTakenForAnOlderOne(t *testing.T) {
	data := kept()
	for size := len(Signature); size < len(data); size++ {
		_, err := load(bytes.NewReader(data[:size]), "", Selection{})
		refused(t, err, "is damaged: it is cut off")
	}
	cut := bytes.NewReader(data[:len(data)-1])
	_, err := load(cut, "2100-01-01", Selection{})
	refused(t, err, "AsOf 2 reads")
	if dump(must(load(cut, "2", Selection{}))) != dump(must(load(bytes.NewReader(data), "2", Selection{}))) {
		t.Error("damage to version 3 changed version 2")
	}
}

func TestNewerAndForeignFilesAreRefused(t *testing.T) {
	_, err := describe(binary.LittleEndian.AppendUint32([]byte(magic), formatVersion+1))
	refused(t, err, "newer release")
	_, err = describe([]byte("a,b\n1,2\n"))
	refused(t, err, "not a prepared table")
}

// withChecksums returns a file of one record, with checksums made right, so that a
// fuzzer gets past them.
func withChecksums(manifest, blocks []byte) []byte {
	r := fieldReader{rest: manifest}
	header, rules := r.schema()
	if v := r.version(emptyTotals(len(header))); r.done() {
		rest := blocks
		for _, b := range v.blocks() {
			stored := rest[:min(b.stored, len(rest))]
			b.checksum, rest = crc32.Checksum(stored, castagnoli), rest[len(stored):]
		}
		var w fieldWriter
		w.schema(header, rules)
		w.version(&v)
		manifest = w
	}
	data := appendHeader(nil, formatPlain, int64(headerSize+frameSize+len(manifest)+len(blocks)))
	data = binary.LittleEndian.AppendUint64(data, uint64(len(manifest)))
	digest := sha256.Sum256(append(make([]byte, sha256.Size), manifest...))
	return bytes.Join([][]byte{data, digest[:], manifest, blocks}, nil)
}

// decodeSoundly fails unless a file is refused, or gives tables that keep the invariants of their type.
func decodeSoundly(t *testing.T, data []byte) {
	f, err := Open(bytes.NewReader(data), "")
	if err == nil && f.latest.stored*len(f.Names) > 1<<20 {
		t.Skip("a few bytes can rightly stand for a large table")
	}
	if _, err := describe(data); err != nil {
		if fault.Status(err) != fault.BadInput {
			t.Fatal(err)
		}
		return
	}
	for _, c := range must(f.Tables(must(f.AsOf("")), Selection{Text: f.Rules.Text})).Ruled.Columns {
		renumbered, _ := c.Codes.Renumber()
		if renumbered.Distinct != c.Values.Len() || !bytes.Equal(renumbered.Bytes(), c.Codes.Bytes()) || c.Null < encode.NoNull || c.Null >= c.Values.Len() {
			t.Fatalf("column %d breaks its invariants", c.Position)
		}
	}
}

func FuzzFile(f *testing.F) {
	f.Add(kept())
	f.Add(keptWithKinds())
	f.Add(keptExtended(formatPlain + extended))
	f.Fuzz(decodeSoundly)
}

func FuzzRecord(f *testing.F) {
	small := fromText("a,b", "1,x", "2,", "2,x")
	for _, data := range [][]byte{kept(), create(small, plain, setsOf(small)).data} {
		record := data[headerSize+frameSize:]
		size := binary.LittleEndian.Uint64(data[headerSize:])
		stored := 0
		for _, b := range must(Open(bytes.NewReader(data), "")).Versions[0].blocks() {
			stored += b.stored
		}
		must(describe(withChecksums(record[:size], record[size:][:stored])))
		f.Add(record[:size], record[size:][:stored])
	}
	f.Fuzz(func(t *testing.T, manifest, blocks []byte) { decodeSoundly(t, withChecksums(manifest, blocks)) })
}

// FuzzDeletions reaches the one block that a first version cannot use.
func FuzzDeletions(f *testing.F) {
	f.Add(uint8(2), []byte{0, 1})
	f.Fuzz(func(t *testing.T, deleted uint8, gaps []byte) {
		disk := &memoryDisk{kept()}
		file := must(Open(disk, ""))
		d := must(file.Draft(Change{}, 1))
		d.version.Deleted, d.version.deletions = int(deleted), newBlock(gaps)
		if _, err := file.Commit(disk, d, Label{}, nil); err != nil {
			refused(t, err, "is damaged")
		}
		decodeSoundly(t, disk.data)
	})
}
