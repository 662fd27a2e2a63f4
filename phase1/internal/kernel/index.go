package kernel

import "unsafe"

// indexBudget bounds the bytes that one worker's index takes, however wide the table.
const indexBudget = 32 << 20

// columnIndex finds the rows of a block that hold a value in one column. It
// goes by a code's low 16 bits, so may give too many rows but never too few.
type columnIndex struct {
	slots   []uint16 // for each value, its place in bitmaps
	bitmaps []bitmap // the first is empty, for the values that the block lacks
	values  []uint16 // those with a slot; empty until the column is first asked for
}

// probe leads from each row of a tile to the rows of a block that may agree with it in one column.
type probe struct {
	values  []uint16 // of the tile
	slots   []uint16
	bitmaps []bitmap
}

// index covers one block. It indexes a column only once a sieve needs it.
type index struct {
	rows       *Rows
	from, to   int
	signatures []signature
	columns    []columnIndex
	bytes      int
}

// reset turns the index to a block of rows.
func (x *index) reset(rows *Rows, block int) {
	x.rows = rows
	x.from, x.to = rows.span(block*BlockTiles, (block+1)*BlockTiles)
	clear(x.signatures)
	for tile := block * BlockTiles; tile < min((block+1)*BlockTiles, rows.Tiles()); tile++ {
		signatures := rows.tileSignatures(tile)
		for c := range signatures {
			all := &x.signatures[c]
			for i, word := range &signatures[c] {
				all[i] |= word
			}
		}
	}
	for c := range x.columns {
		column := &x.columns[c]
		for _, value := range column.values {
			column.slots[value] = 0
		}
		column.values = column.values[:0]
	}
}

// column returns the index of one column, or nil if the budget is spent.
func (x *index) column(c int) *columnIndex {
	column := &x.columns[c]
	if len(column.values) > 0 {
		return column
	}
	if column.slots == nil {
		if x.bytes >= indexBudget {
			return nil
		}
		values := min(x.rows.distinct[c], laneValues)
		most := min(values, x.rows.tileRows*BlockTiles)
		*column = columnIndex{make([]uint16, values), make([]bitmap, 1+most), make([]uint16, 0, most)}
		x.bytes += 2*values + most*int(unsafe.Sizeof(bitmap{}))
	}
	slots, bitmaps, values := column.slots, column.bitmaps, column.values
	for row, value := range x.rows.column(c)[x.from:x.to] {
		slot := slots[value]
		if slot == 0 {
			values = append(values, value)
			slot = uint16(len(values))
			slots[value], bitmaps[slot] = slot, bitmap{}
		}
		bitmaps[slot][row>>6] |= 1 << (row & 63)
	}
	column.values = values
	return column
}

// firstRows returns the bitmap of the first n rows of a block.
func firstRows(n int) (b bitmap) {
	for i := range n / 64 {
		b[i] = ^uint64(0)
	}
	if n%64 != 0 {
		b[n/64] = 1<<(n%64) - 1
	}
	return b
}
