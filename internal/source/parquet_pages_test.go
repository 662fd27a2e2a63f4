package source

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	thriftformat "github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"
)

func thriftOf(value any) []byte { return must(thrift.Marshal(new(thrift.CompactProtocol), value)) }

// handmade is a row group of an optional INT32 column.
type handmade struct {
	codec  thriftformat.CompressionCodec
	header thriftformat.PageHeader
	body   []byte
}

// parquetOfPages has a row group of three rows for each page. edit may change the stored footer.
func parquetOfPages(edit func(footer []byte) []byte, pages ...handmade) []string {
	file := []byte("PAR1")
	footer := thriftformat.FileMetaData{KeyValueMetadata: []thriftformat.KeyValue{{Key: "k", Value: "v"}}, Schema: []thriftformat.SchemaElement{
		{Name: "root", NumChildren: thrift.New[int32](1)},
		{Name: "n", Type: thrift.New(thriftformat.Int32), RepetitionType: thrift.New(thriftformat.Optional)},
	}}
	for _, p := range pages {
		start := len(file)
		p.header.CompressedPageSize = int32(len(p.body))
		file = slices.Concat(file, thriftOf(&p.header), p.body)
		about := thriftformat.ColumnMetaData{Type: thriftformat.Int32, Codec: p.codec, NumValues: 3, DataPageOffset: int64(start), TotalCompressedSize: int64(len(file) - start)}
		footer.RowGroups = append(footer.RowGroups, thriftformat.RowGroup{NumRows: 3, Columns: []thriftformat.ColumnChunk{{MetaData: about}}})
	}
	stored := thriftOf(&footer)
	if edit != nil {
		stored = edit(stored)
	}
	return files(string(binary.LittleEndian.AppendUint32(append(file, stored...), uint32(len(stored)))) + "PAR1")
}

func TestParquetThatTheLibraryRefuses(t *testing.T) {
	plain := []byte{2, 0, 0, 0, 6, 1, 7, 0, 0, 0, 8, 0, 0, 0, 7, 0, 0, 0} // a run of three levels, and the values
	page := func(codec thriftformat.CompressionCodec, body ...[]byte) handmade {
		return handmade{codec, thriftformat.PageHeader{Type: thriftformat.DataPage, UncompressedPageSize: int32(len(plain)),
			DataPageHeader: thrift.New(thriftformat.DataPageHeader{NumValues: 3, DefinitionLevelEncoding: thriftformat.RLE})}, slices.Concat(body...)}
	}
	nulls := func(codec thriftformat.CompressionCodec, encoding thriftformat.Encoding) handmade {
		return handmade{codec, thriftformat.PageHeader{Type: thriftformat.DataPageV2, UncompressedPageSize: 2,
			DataPageHeaderV2: thrift.New(thriftformat.DataPageHeaderV2{NumValues: 3, NumNulls: 3, NumRows: 3, Encoding: encoding, DefinitionLevelsByteLength: 2})}, []byte{6, 0}}
	}
	block := func(text []byte) []byte { return must(parquet.Lz4Raw.Encode(nil, text)) }
	size := func(n int) []byte { return binary.BigEndian.AppendUint32(nil, uint32(n)) }
	sized := func(text []byte) []byte { return append(size(len(block(text))), block(text)...) }
	var frame bytes.Buffer
	w := lz4.NewWriter(&frame)
	must(w.Write(plain))
	must(0, w.Close())
	withoutValue := func(footer []byte) []byte {
		before, after, found := bytes.Cut(footer, []byte("k\x18\x01v"))
		if !found {
			t.Fatal("the footer lacks the entry")
		}
		return slices.Concat(before, []byte("k"), after)
	}
	const older, three = thriftformat.Lz4, "n: 7|8|7"
	bare := page(thriftformat.Uncompressed, plain)
	try(t, []example{
		{name: "key without value", files: parquetOfPages(withoutValue, bare), table: three},
		{name: "nulls without bytes", files: parquetOfPages(nil, nulls(thriftformat.Snappy, thriftformat.Plain), nulls(thriftformat.Gzip, thriftformat.DeltaBinaryPacked),
			nulls(older, thriftformat.RLEDictionary)), table: "n: ∅" + strings.Repeat("|∅", 8)},
		{name: "Hadoop's LZ4", files: parquetOfPages(nil, page(older, size(18), sized(plain))), table: three},
		{name: "two frames", files: parquetOfPages(nil, page(older, size(5), sized(plain[:5]), size(13), sized(plain[5:]))), table: three},
		{name: "two blocks in a frame", files: parquetOfPages(nil, page(older, size(18), sized(plain[:5]), sized(plain[5:]))), table: three},
		{name: "LZ4's own frame", files: parquetOfPages(nil, page(older, frame.Bytes())), table: three},
		{name: "a codec for each group", files: parquetOfPages(nil, bare, page(older, block(plain)), page(thriftformat.Lz4Raw, block(plain))), table: three + "|7|8|7|7|8|7"},
		{name: "frame cut", files: parquetOfPages(nil, page(older, size(18), sized(plain[:5]))), err: "page of LZ4"},
		{name: "damaged block", files: parquetOfPages(nil, page(thriftformat.Lz4Raw, []byte{0x0f, 9, 9})), err: "page of LZ4_RAW"},
		{name: "LZO", files: parquetOfPages(nil, page(thriftformat.LZO, plain)), err: "unsupported compression codec: LZO"},
	})
}

func TestEncryptedParquetColumnIsNamed(t *testing.T) {
	encrypted := files(testdata("encrypted.parquet"))
	try(t, []example{
		{name: "in use", files: encrypted, err: `column "secret" (it is encrypted); decrypt`},
		{name: "left out", files: encrypted, choose: func([]string) ([]int, error) { return []int{0}, nil }, table: "id: 1|2"},
	})
}
