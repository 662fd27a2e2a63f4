// Package prepared stores a coded table, and the history of its changes, in one file.
//
// The file is a header and then one record a version, oldest first;
// docs/formats.md gives every byte. A record is a manifest followed by the
// blocks that it lists. It holds only what changed: the rows appended, the
// dictionary entries that they brought, and the numbers of the rows deleted.
// Records are never changed once written.
//
// The header says how many bytes are committed. A writer puts its record after
// them, syncs, and only then raises that number, so a crash leaves at worst
// some bytes past the end, which readers ignore and the next writer removes.
// The number also tells a file that was cut off from one that has fewer versions.
// If the record needs a newer format, that is synced in between. It is one byte, and
// the earlier records are valid in both formats.
package prepared

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
)

// Signature opens every prepared file, and no text.
const Signature = "\x89HITUCC"

// magic goes on as PNG's does, so that a transfer which rewrites line ends spoils it.
const magic = Signature + "\r\n\x1a\n\x00"

// The first three formats say how a file spells its values, which never changes.
const (
	formatPlain     = 1
	formatWithKinds = 2 // its values are JSON values, as encode.Marked spells them
	formatWithTypes = 3 // each version has Label.Types
	// extended is added to the format with the first manifest that has an extension.
	extended = 3
	// formatVersion is the newest format that this release reads.
	formatVersion = formatWithTypes + extended
)

// The header is magic, the format version and two copies of the commit mark.
// A writer syncs the first copy before it touches the second, so whichever is
// the first whole one is true, even after a torn write or during a write.
const (
	formatAt   = len(magic)
	firstMark  = formatAt + 4
	markSize   = 8 + 4
	headerSize = firstMark + 2*markSize
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

var (
	errNotPrepared = errors.New("it is not a prepared table")
	errCutOff      = damage("it is cut off")
	errNewer       = errors.New("a newer release of hitucc")
)

func appendHeader(dst []byte, format uint32, committed int64) []byte {
	dst = append(dst, magic...)
	dst = binary.LittleEndian.AppendUint32(dst, format)
	return appendMark(appendMark(dst, committed), committed)
}

func appendMark(dst []byte, committed int64) []byte {
	dst = binary.LittleEndian.AppendUint64(dst, uint64(committed))
	return binary.LittleEndian.AppendUint32(dst, crc32.Checksum(dst[len(dst)-8:], castagnoli))
}

// readHeader returns the format and the number of committed bytes.
func readHeader(r io.ReaderAt) (uint32, int64, error) {
	header := make([]byte, headerSize)
	n, err := r.ReadAt(header, 0)
	if err != nil && err != io.EOF {
		return 0, 0, err
	}
	if !bytes.HasPrefix(header[:n], []byte(Signature)) {
		return 0, 0, errNotPrepared
	}
	if !bytes.HasPrefix([]byte(magic), header[:min(n, len(magic))]) {
		return 0, 0, damage("its first bytes were changed, as by a transfer in text mode")
	}
	format := binary.LittleEndian.Uint32(header[formatAt:])
	switch {
	case format > formatVersion:
		return 0, 0, fmt.Errorf("%w: it has format %d, and this release reads up to format %d", errNewer, format, formatVersion)
	case n < headerSize:
		return 0, 0, errCutOff
	case format == 0:
		return 0, 0, damage("its header names no format")
	}
	for _, mark := range [][]byte{header[firstMark:][:markSize], header[firstMark+markSize:]} {
		committed := int64(binary.LittleEndian.Uint64(mark))
		if committed > int64(headerSize) && bytes.Equal(mark, appendMark(nil, committed)) {
			return format, committed, nil
		}
	}
	return 0, 0, damage("its header fails its checksum")
}

// damage says what is wrong with the bytes of a file.
type damage string

func (d damage) Error() string { return string(d) }

// readAt fills data from an offset.
func readAt(r io.ReaderAt, data []byte, offset int64) error {
	n, err := r.ReadAt(data, offset)
	switch {
	case n == len(data):
		return nil
	case err == io.EOF:
		return errCutOff
	default:
		return err
	}
}
