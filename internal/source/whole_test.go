package source

import (
	"encoding/binary"
	"io"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"hitucc/internal/base/fault"
)

func TestAnArchiveThatUnpacksWithoutEndIsRefused(t *testing.T) {
	t.Parallel()
	zeros := zstded(string(make([]byte, 8<<20)))
	bomb := gzipped("PAR1\x15") + strings.Repeat(gzipped(string(make([]byte, 1<<20))), 2000)
	want := func(what string, got reading) {
		if got.Status != fault.BadInput || !strings.Contains(got.Error, "unpacks to over 128 MiB and 100 times its size") {
			t.Errorf("%s: got %v", what, got)
		}
	}
	job := spreading{ranks: 2, files: everywhere(writeFiles(t, bomb))}
	want("Parquet in blocks", job.run(t, Reading{}))
	want("a workbook", loadWhole(t, Files{Paths: writeFiles(t, zstded("PK\x03\x04")+strings.Repeat(zeros, 250))}, Reading{}))
}

func TestALongParquetFooterIsRefused(t *testing.T) {
	const length = 256<<20 + 1
	paths := writeFiles(t, "PAR1\x15")
	disk := must(os.OpenFile(paths[0], os.O_WRONLY, 0))
	must(disk.WriteAt(append(binary.LittleEndian.AppendUint32(nil, length), "PAR1"...), 4+length))
	must(0, disk.Close())
	if got := loadWhole(t, Files{Paths: paths}, Reading{}); got.Status != fault.BadInput || !strings.Contains(got.Error, "footer is longer than the limit of 256 MiB") {
		t.Errorf("got %v", got)
	}
}

func TestContentIsTheSameInMemoryAndInATemporaryFile(t *testing.T) {
	data := must(io.ReadAll(io.LimitReader(rand.NewChaCha8([32]byte{}), 1000)))
	for _, inMemory := range []int64{0, 1, 999, 1000, 1001} {
		c := must(unpack(&file{ctx: t.Context(), meter: new(meter), stream: strings.NewReader(gzipped(string(data)))}))
		if got := must(io.ReadAll(must(c.spooled(t.Context(), inMemory)))); string(got) != string(data) {
			t.Errorf("with %d bytes in memory: got %d other bytes", inMemory, len(got))
		}
	}
}
