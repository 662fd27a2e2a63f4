package delimited

// A column is coded a batch of rows at a time: first all the fields are hashed, then
// all are looked up. The loops stay short and predictable, and the cache misses of a
// batch overlap. The dictionary is an open-addressed table with linear probing, in
// which a slot holds a code and spare bits of the hash. Those bits only save
// comparisons: a value gets a code only if its bytes equal that code's text.

import (
	"slices"

	"hitucc/encode"
	"hitucc/internal/codes"
)

const (
	batchRows = 256
	// Up to sparseSlots the table is kept nearly empty, so that most first probes hit.
	sparseSlots = 1 << 14
	// From coldValues on, a dictionary is unlikely to stay in the cache between chunks.
	coldValues = 1 << 11
	// mostGrowth bounds the memory that a wrong forecast reserves.
	mostGrowth = 16
)

// field is a value in some text. Assembly knows its layout.
type field struct{ start, length, hash uint32 }

// batch is a worker's scratch space.
type batch struct {
	fields [batchRows]field
	codes  [batchRows]uint32
	loaded byte // keeps warm's loads from being compiled away
}

// dictionary is what the kernels see of a column. Assembly knows its layout.
type dictionary struct {
	// A slot is 0 if free. Otherwise its bits below len(slots), a power of two,
	// are a code plus one, and the others are those of the value's hash.
	slots []uint32
	// Code i stands for text[offsets[i]:offsets[i+1]]. Text has overrun spare bytes past its length.
	offsets []int
	text    []byte
	count   int // of values
	limit   int // the count at which something must grow
	width   int // bytes of a code in the output
}

type column struct {
	dictionary
	position int
	rows     int
	arena    *arena
	kernels  *kernels

	slotBlock, offsetBlock, textBlock, codeBlock block
}

func newColumn(position int, a *arena, k *kernels) *column {
	c := &column{position: position, arena: a, kernels: k}
	c.slotBlock, c.offsetBlock, c.textBlock, c.codeBlock = a.get(1), a.get(1), a.get(1), a.get(1)
	clear(c.slotBlock.bytes)
	clear(c.offsetBlock.bytes)
	c.width = 1
	c.view()
	return c
}

// view points the dictionary at the blocks.
func (c *column) view() {
	c.slots, c.offsets = elements[uint32](c.slotBlock), elements[int](c.offsetBlock)
	c.text = c.textBlock.bytes[:len(c.textBlock.bytes)-overrun]
	c.limit = min(c.slotLimit(), len(c.offsets)-1)
	if c.width < 4 {
		c.limit = min(c.limit, 1<<(8*c.width))
	}
}

func (c *column) slotLimit() int {
	if len(c.slots) <= sparseSlots {
		return len(c.slots) / 8
	}
	return len(c.slots) / 2
}

// add codes the column's fields in the rows of a chunk.
func (c *column) add(from *chunk, quote uint32, scratch *batch) {
	total := c.rows + len(from.rows)
	if need := total*c.width + overrun; need > len(c.codeBlock.bytes) {
		c.arena.resize(&c.codeBlock, c.rows*c.width, forecast(need, from.growth))
	}
	for rows := from.rows; len(rows) > 0; {
		fields := scratch.fields[:min(len(rows), batchRows)]
		c.kernels.hashFields(&c.dictionary, from.text, from.seps[c.position:], rows, quote, fields)
		rows = rows[len(fields):]
		if c.count >= coldValues {
			c.warm(fields, scratch)
		}
		for {
			n := c.kernels.lookUp(&c.dictionary, from.text, fields, c.codeBlock.bytes[c.rows*c.width:])
			c.rows += n
			if fields = fields[n:]; len(fields) == 0 {
				break
			}
			c.makeRoom(int(fields[0].length), total, from.growth, scratch)
		}
	}
}

// warm loads what looking up the fields is likely to read. Its loops don't branch on
// what they load, so the processor has many misses under way at once.
func (d *dictionary) warm(fields []field, scratch *batch) {
	slots, offsets, text := d.slots, d.offsets, d.text[:cap(d.text)]
	mask := uint32(len(slots) - 1)
	likely := scratch.codes[:len(fields)]
	for i := range fields {
		hash := fields[i].hash
		code := slots[hash&mask] ^ hash&^mask - 1
		if code >= uint32(d.count) {
			code = 0
		}
		likely[i] = code
	}
	var loaded byte
	for _, code := range likely {
		loaded += text[offsets[code]]
	}
	scratch.loaded = loaded
}

// makeRoom lets the dictionary take one more value of the given length, and the codes reach total rows.
func (c *column) makeRoom(length, total int, growth float64, scratch *batch) {
	if width := codes.WidthFor(c.count + 1); width > c.width {
		c.widen(width, forecast(total*width+overrun, growth))
	}
	// A small dictionary is often complete, so only a large one is expected to grow with the text.
	grow := func(b *block, used, need int) {
		if need > len(b.bytes) && need > slabBytes/4 {
			c.arena.resize(b, used, forecast(need, growth))
		} else if need > len(b.bytes) {
			c.arena.resize(b, used, need)
		}
	}
	used := c.offsets[c.count]
	grow(&c.textBlock, used, used+length+overrun)
	grow(&c.offsetBlock, 8*(c.count+1), 8*(c.count+2))
	c.view()
	if c.count == c.slotLimit() {
		factor := 2
		if len(c.slots) < sparseSlots || growth > 2 {
			factor = 4
		}
		c.rehash(min(factor*len(c.slots), 1<<32), scratch)
	}
}

// forecast returns the size for a block that has outgrown its last and needs some bytes now.
func forecast(need int, growth float64) int {
	switch {
	case growth == 0 && need > slabBytes:
		return 2 * need
	case need > slabBytes:
		growth = max(growth, 1.25) // so that a run of low forecasts costs linear time
	}
	return int(float64(need) * 1.05 * min(max(growth, 1), mostGrowth))
}

func (c *column) widen(width, size int) {
	wide := c.arena.get(size)
	from := codes.View(c.codeBlock.bytes[:c.rows*c.width], c.count)
	to := codes.View(wide.bytes[:c.rows*width], c.count+1)
	for row, code := range from.U8 {
		to.U16[row] = uint16(code)
	}
	for row, code := range from.U16 {
		to.U32[row] = uint32(code)
	}
	c.arena.put(c.codeBlock)
	c.codeBlock, c.width = wide, width
}

func (c *column) rehash(size int, scratch *batch) {
	c.arena.put(c.slotBlock)
	c.slotBlock = c.arena.get(4 * size)
	if 4*size < slabBytes {
		clear(c.slotBlock.bytes)
	}
	c.view()
	slots, mask := c.slots, uint32(size-1)
	for first := 0; first < c.count; first += batchRows {
		hashes := scratch.codes[:min(batchRows, c.count-first)]
		c.kernels.hashValues(&c.dictionary, first, hashes)
		for i, hash := range hashes {
			at := hash & mask
			for slots[at] != 0 {
				at = (at + 1) & mask
			}
			slots[at] = hash&^mask | uint32(first+i+1)
		}
	}
}

// finish returns the column's first rows. The rows after them must all be empty.
func (c *column) finish(rows int) encode.Column {
	c.arena.put(c.slotBlock)
	vector := codes.View(c.codeBlock.bytes[:rows*c.width:rows*c.width], c.count)
	count := c.count
	// The empty value may occur only in the dropped rows. Then it has the last code.
	if rows < c.rows && c.offsets[count-1] == c.offsets[count] {
		if vector.Counts()[count-1] == 0 {
			vector, _ = vector.Renumber()
			count--
		}
	}
	values := encode.ValuesOf(slices.Clip(c.text[:c.offsets[count]]), slices.Clip(c.offsets[1:count+1]))
	return encode.Column{Position: c.position, Codes: vector, Values: values, Null: encode.NoNull}
}
