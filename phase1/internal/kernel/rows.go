package kernel

import (
	"encoding/binary"

	"hitucc/internal/core/codes"
	"hitucc/internal/core/diffset"
)

const (
	// TileRows is the most rows that are sieved together. Their survivors fit
	// the first-level cache.
	TileRows = 256
	// BlockTiles is the number of tiles in a block, the rows that one index covers.
	BlockTiles = 4
	// SignatureBits is how many classes of values the kernel tells apart when it
	// asks whether a tile and a block share a value.
	SignatureBits = 512

	laneValues  = 1 << 16 // a lane holds 16 bits of a code
	vectorLanes = 16      // rows are padded to whole vectors
)

// bitmap has one bit for each row of a block.
type bitmap [TileRows * BlockTiles / 64]uint64

// signature has a bit for each class of values that some rows hold in one column.
// Rows with disjoint signatures cannot agree in that column.
type signature [SignatureBits / 64]uint64

// Rows is a batch laid out for comparing. Workers only read it, so may share it.
type Rows struct {
	ids      []uint32 // each row's number in the table
	tileRows int
	distinct []int // of each column

	// lanes holds row after row, stride bytes each: the low 16 bits of every
	// code, zeros up to laneBytes, and the high 16 bits of the codes in the wide
	// columns. All are little-endian.
	lanes             []byte
	stride, laneBytes int
	wide              []int

	// values holds the low 16 bits again, column after column. Indexing and
	// sieving read few columns of many rows, and would wait for memory on lanes.
	values     []uint16
	signatures []signature // for each tile, for each column
}

// BytesARow returns about what Rows of these columns take for each row.
func BytesARow(columns []codes.Vector) int {
	bytes := 2*vectorLanes*((len(columns)+vectorLanes-1)/vectorLanes) + 8*((len(columns)+3)/4) + len(columns)*SignatureBits/8/TileRows
	for c := range columns {
		if columns[c].Distinct > laneValues {
			bytes += 2
		}
	}
	return bytes
}

// NewRows lays out vectors whose rows have the given numbers in the table.
// Rows that will meet must have the same tileRows, at most TileRows, and come
// from vectors of the same table.
func NewRows(columns []codes.Vector, ids []uint32, tileRows int) *Rows {
	r := &Rows{ids: ids, tileRows: tileRows}
	for c := range columns {
		r.distinct = append(r.distinct, columns[c].Distinct)
		if columns[c].Distinct > laneValues {
			r.wide = append(r.wide, c)
		}
	}
	r.laneBytes = 2 * vectorLanes * ((len(columns) + vectorLanes - 1) / vectorLanes)
	r.stride = r.laneBytes + 2*len(r.wide)
	r.lanes = make([]byte, len(ids)*r.stride)
	r.values = make([]uint16, len(ids)*4*((len(columns)+3)/4)) // interleave takes four columns at a time
	r.signatures = make([]signature, r.Tiles()*len(columns))
	for tile := range r.Tiles() {
		from, to := r.span(tile, tile+1)
		lanes, signatures := r.lanes[from*r.stride:to*r.stride], r.tileSignatures(tile)
		for c := range columns {
			switch column := &columns[c]; column.Width() {
			case 1:
				narrow(r.column(c)[from:to], column.U8[from:], &signatures[c])
			case 2:
				narrow(r.column(c)[from:to], column.U16[from:], &signatures[c])
			default:
				narrow(r.column(c)[from:to], column.U32[from:], &signatures[c])
			}
		}
		for c := 0; c < len(columns); c += 4 {
			interleave(lanes[2*c:], r.stride, r.column(c)[from:to], r.column(c + 1)[from:], r.column(c + 2)[from:], r.column(c + 3)[from:])
		}
		for i, c := range r.wide {
			for row, code := range columns[c].U32[from:to] {
				binary.LittleEndian.PutUint16(lanes[row*r.stride+r.laneBytes+2*i:], uint16(code>>16))
			}
		}
	}
	return r
}

// narrow fills values with the low 16 bits of codes, and signs them. Inlined,
// its loop would run out of registers.
//
//go:noinline
func narrow[C codes.Code](values []uint16, column []C, s *signature) {
	var seen [SignatureBits]byte // plain stores, as setting bits would make each row wait for the last
	for i, code := range column[:len(values)] {
		values[i], seen[uint(code)%SignatureBits] = uint16(code), 1
	}
	for i := range s {
		b, eight := (*[64]byte)(seen[64*i:]), binary.LittleEndian
		s[i] = eight.Uint64(b[:]) | eight.Uint64(b[8:])<<1 | eight.Uint64(b[16:])<<2 | eight.Uint64(b[24:])<<3 |
			eight.Uint64(b[32:])<<4 | eight.Uint64(b[40:])<<5 | eight.Uint64(b[48:])<<6 | eight.Uint64(b[56:])<<7
	}
}

// interleave writes four columns into four neighbouring lanes of successive rows.
//
//go:noinline
func interleave(lanes []byte, stride int, a, b, c, d []uint16) {
	b, c, d = b[:len(a)], c[:len(a)], d[:len(a)]
	for i := range a {
		at := i * stride
		binary.LittleEndian.PutUint64(lanes[at:at+8:at+8], uint64(a[i])|uint64(b[i])<<16|uint64(c[i])<<32|uint64(d[i])<<48)
	}
}

// Len returns the number of rows.
func (r *Rows) Len() int { return len(r.ids) }

// Tiles returns the number of tiles, of which the last may be short.
func (r *Rows) Tiles() int { return (r.Len() + r.tileRows - 1) / r.tileRows }

// span returns the rows of a range of tiles.
func (r *Rows) span(fromTile, toTile int) (from, to int) {
	return fromTile * r.tileRows, min(toTile*r.tileRows, r.Len())
}

func (r *Rows) row(i int) []byte { return r.lanes[i*r.stride:][:r.stride] }

func (r *Rows) column(c int) []uint16 { return r.values[c*r.Len():][:r.Len()] }

func (r *Rows) tileSignatures(tile int) []signature {
	return r.signatures[tile*len(r.distinct):][:len(r.distinct)]
}

// addWide adds to set the columns in which two rows' codes differ above their low 16 bits.
func (r *Rows) addWide(set []uint64, a, b []byte) {
	for i, c := range r.wide {
		if at := r.laneBytes + 2*i; binary.LittleEndian.Uint16(a[at:]) != binary.LittleEndian.Uint16(b[at:]) {
			diffset.Add(set, c)
		}
	}
}
