package parquetfile

import (
	"bytes"
	"encoding/binary"
	"io"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"
)

// decompress takes room of the size that the page claims. Under the name LZ4,
// writers have stored Hadoop's framing, LZ4's own, and bare blocks.
func decompress(codec format.CompressionCodec, room, packed []byte) ([]byte, error) {
	const lz4Frame = "\x04\x22\x4d\x18"
	switch {
	case codec == format.Lz4 && fillFromHadoopLZ4(room, packed):
		return room, nil
	case codec == format.Lz4 && bytes.HasPrefix(packed, []byte(lz4Frame)):
		_, err := io.ReadFull(lz4.NewReader(bytes.NewReader(packed)), room)
		return room, err
	case codec == format.Lz4 || codec == format.Lz4Raw:
		n, err := lz4.UncompressBlock(packed, room)
		return room[:n], err
	}
	return parquet.LookupCompressionCodec(codec).Decode(room, packed)
}

// fillFromHadoopLZ4 reports whether the bytes have Hadoop's framing and just fill the room.
// A frame is its plain size, and then blocks that each follow their own size.
func fillFromHadoopLZ4(room, packed []byte) bool {
	nextSize := func() int {
		if len(packed) < 4 {
			return -1
		}
		size := binary.BigEndian.Uint32(packed)
		packed = packed[4:]
		return int(size)
	}
	for len(packed) > 0 {
		left := nextSize()
		if left < 0 || left > len(room) {
			return false
		}
		for left > 0 {
			size := nextSize()
			if size < 0 || size > len(packed) {
				return false
			}
			n, err := lz4.UncompressBlock(packed[:size], room[:left])
			if err != nil {
				return false
			}
			packed, room, left = packed[size:], room[n:], left-n
		}
	}
	return len(room) == 0
}
