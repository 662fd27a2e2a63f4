package encode

// The packed form of vectors, which batches take on the wire.
// Numbers are unsigned varints.
//
//	rows, columns
//	for each column: distinct, frame length, one zstd frame
//	CRC-32C of all the above, 4 bytes, little-endian
//
// A frame holds the column's codes end to end, lowest bit first, each in the
// bits that distinct-1 needs but at least one, with zeros up to a whole byte.

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"math/bits"
	"slices"
	"sync"

	"github.com/klauspost/compress/zstd"

	"hitucc/internal/core/codes"
)

// zstdMostGrowth bounds what a frame can expand to: a block takes at least
// 4 bytes and gives at most 128 KiB.
const zstdMostGrowth = 128 << 10 / 4

var (
	errPackDamaged = errors.New("the packed columns are damaged")
	packChecksum   = crc32.MakeTable(crc32.Castagnoli)

	// The constructors fail only on invalid options, and these are constant.
	packEncoder = sync.OnceValue(func() *zstd.Encoder {
		encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderCRC(false),
			zstd.WithWindowSize(128<<10), zstd.WithZeroFrames(true))
		return encoder
	})
	packDecoder = sync.OnceValue(func() *zstd.Decoder {
		decoder, _ := zstd.NewReader(nil, zstd.WithDecodeAllCapLimit(true), zstd.WithDecoderConcurrency(0))
		return decoder
	})
)

// Pack returns vectors of equal length bit-packed and compressed. It and Unpack
// are safe for concurrent use.
func Pack(columns []codes.Vector) []byte {
	rows := 0
	if len(columns) > 0 {
		rows = columns[0].Len()
	}
	data := binary.AppendUvarint(nil, uint64(rows))
	data = binary.AppendUvarint(data, uint64(len(columns)))
	var plain, frame []byte
	for _, column := range columns {
		width := codeBits(column.Distinct)
		size := (rows*width + 7) / 8
		plain = slices.Grow(plain[:0], size+4)[:size+4]
		switch column.Width() {
		case 1:
			packBits(plain, column.U8, width)
		case 2:
			packBits(plain, column.U16, width)
		default:
			packBits(plain, column.U32, width)
		}
		frame = packEncoder().EncodeAll(plain[:size], frame[:0])
		data = binary.AppendUvarint(data, uint64(column.Distinct))
		data = binary.AppendUvarint(data, uint64(len(frame)))
		data = append(data, frame...)
	}
	return binary.LittleEndian.AppendUint32(data, crc32.Checksum(data, packChecksum))
}

// Unpack returns the vectors that Pack was given. It rejects damaged data
// before allocating, and never returns a code that is out of range.
func Unpack(data []byte) ([]codes.Vector, error) {
	end := len(data) - crc32.Size
	if end < 0 || crc32.Checksum(data[:end], packChecksum) != binary.LittleEndian.Uint32(data[end:]) {
		return nil, errPackDamaged
	}
	data = data[:end]
	intact := true
	number := func(most int) int {
		value, size := binary.Uvarint(data)
		if size <= 0 || value > uint64(most) {
			intact = false
			return 0
		}
		data = data[size:]
		return int(value)
	}
	rows := number(MaxRows)
	columns := make([]codes.Vector, number(len(data)/2))
	var plain []byte
	for i := range columns {
		distinct, length := number(1<<32), number(len(data))
		width := codeBits(distinct)
		size := (rows*width + 7) / 8
		if !intact || length > len(data) || size > length*zstdMostGrowth {
			return nil, errPackDamaged
		}
		plain = slices.Grow(plain[:0], size+16) // unpackBits and the decoder's fast path run past the end
		decoded, err := packDecoder().DecodeAll(data[:length], plain)
		if err != nil || len(decoded) != size {
			return nil, errPackDamaged
		}
		data = data[length:]
		column := codes.New(rows, distinct)
		padded := append(decoded, make([]byte, 8)...)
		highest := max(unpackBits(column.U8, padded, width), unpackBits(column.U16, padded, width), unpackBits(column.U32, padded, width))
		if rows > 0 && highest >= uint64(distinct) {
			return nil, errPackDamaged
		}
		columns[i] = column
	}
	if !intact || len(data) != 0 {
		return nil, errPackDamaged
	}
	return columns, nil
}

func codeBits(distinct int) int { return bits.Len(uint(max(distinct, 2) - 1)) }

// packBits may write up to 4 bytes past the packed codes.
//
//go:noinline
func packBits[C codes.Code](dst []byte, src []C, width int) {
	var pending uint64
	filled, at := 0, 0
	for _, code := range src {
		pending |= uint64(code) << (filled & 63)
		if filled += width; filled >= 32 {
			binary.LittleEndian.PutUint32(dst[at:], uint32(pending))
			pending, filled, at = pending>>32, filled-32, at+4
		}
	}
	binary.LittleEndian.PutUint32(dst[at:], uint32(pending))
}

// unpackBits returns the highest code. It may read up to 8 bytes past the packed
// codes. Inlined, its loops would run out of registers.
//
//go:noinline
func unpackBits[C codes.Code](dst []C, src []byte, width int) (highest uint64) {
	step := uint(width) & 63
	mask, at := uint64(1)<<step-1, uint(0)
	for ; step <= 14 && len(dst) >= 4; dst, at = dst[4:], at+4*step { // one load holds four codes
		word := binary.LittleEndian.Uint64(src[at>>3:]) >> (at & 7)
		a, b, c, d := word&mask, word>>step&mask, word>>step>>step&mask, word>>step>>step>>step&mask
		dst[0], dst[1], dst[2], dst[3], highest = C(a), C(b), C(c), C(d), max(highest, max(a, b), max(c, d))
	}
	for i := range dst {
		code := binary.LittleEndian.Uint64(src[at>>3:]) >> (at & 7) & mask
		dst[i], highest, at = C(code), max(highest, code), at+step
	}
	return highest
}
