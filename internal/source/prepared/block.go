package prepared

import (
	"hash/crc32"
	"io"
	"math"
	"slices"
	"sync"

	"github.com/klauspost/compress/zstd"
)

// block is a run of checksummed bytes in a record.
type block struct {
	compressed bool
	size       int // of the content
	stored     int // bytes in the file
	checksum   uint32

	offset  int64  // in the file
	pending []byte // the stored bytes, until they are in a file
}

// mostExpansion is above what Zstandard can reach: 128 KiB from 4 bytes.
const mostExpansion = 1 << 15

// The options are constant and valid, so these cannot fail.
var (
	compressor = sync.OnceValue(func() *zstd.Encoder {
		e, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderCRC(false),
			zstd.WithAllLitEntropyCompression(true))
		return e
	})
	decompressor = sync.OnceValue(func() *zstd.Decoder {
		d, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(0), zstd.WithDecodeAllCapLimit(true))
		return d
	})
)

// newBlock keeps no reference to the content.
func newBlock(content []byte) block {
	b := block{compressed: true, size: len(content), pending: compressor().EncodeAll(content, nil)}
	// Content that hardly shrinks is not worth the time to decompress it.
	if len(b.pending) >= len(content)-len(content)/8 {
		b.compressed, b.pending = false, content
	}
	b.pending = slices.Clone(b.pending) // without the spare capacity
	b.stored, b.checksum = len(b.pending), crc32.Checksum(b.pending, castagnoli)
	return b
}

func (w *fieldWriter) block(b *block) {
	w.flag(b.compressed)
	w.number(b.size)
	w.number(b.stored)
	w.number(int(b.checksum))
}

func (r *fieldReader) block() block {
	b := block{compressed: r.flag(), size: r.number(noLimit), stored: r.number(noLimit), checksum: uint32(r.number(math.MaxUint32))}
	if b.size/mostExpansion > b.stored || !b.compressed && b.size != b.stored {
		r.fail()
	}
	return b
}

// scratch is memory that one goroutine reuses from block to block.
type scratch struct{ stored, content []byte }

// fetch returns a block's stored bytes, checked. They are valid until the next call.
func (s *scratch) fetch(r io.ReaderAt, b *block) ([]byte, error) {
	if b.pending != nil || b.stored == 0 {
		return b.pending, nil
	}
	s.stored = slices.Grow(s.stored[:0], b.stored)[:b.stored]
	if err := readAt(r, s.stored, b.offset); err != nil {
		return nil, err
	}
	if crc32.Checksum(s.stored, castagnoli) != b.checksum {
		return nil, damage("a block fails its checksum")
	}
	return s.stored, nil
}

// expand returns the content of a block's stored bytes. It is valid until the next call.
func (s *scratch) expand(b *block, stored []byte) ([]byte, error) {
	if !b.compressed {
		return stored, nil
	}
	const slack = 64 // lets the decoder copy whole words
	s.content = slices.Grow(s.content[:0], b.size+slack)
	content, err := decompressor().DecodeAll(stored, s.content)
	if err != nil || len(content) != b.size {
		return nil, damage("a block cannot be decompressed")
	}
	return content, nil
}

// read is fetch and then expand.
func (s *scratch) read(r io.ReaderAt, b *block) ([]byte, error) {
	stored, err := s.fetch(r, b)
	if err != nil {
		return nil, err
	}
	return s.expand(b, stored)
}
