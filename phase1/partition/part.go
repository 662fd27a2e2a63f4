package partition

import (
	"math/bits"
	"slices"

	"hitucc/internal/core/codes"
	"hitucc/internal/core/groups"
)

// part is some records that one worker searches. It codes a lane when that is first asked for.
type part struct {
	layout  *layout
	cut     *cut
	words   []word // of the cut
	records []uint64
	rows    int

	vectors []codes.Vector // by lane
	coded   []bool
	slots   []uint32 // of a hash table: a row plus one, or 0 if free
	values  []uint64
	set     []uint64
}

func (p *part) begin(l *layout, c *cut) {
	if p.layout == nil {
		p.vectors, p.coded, p.set = make([]codes.Vector, len(l.lanes)), make([]bool, len(l.lanes)), l.newSet()
	}
	p.layout, p.cut, p.words = l, c, p.words[:0]
	for _, word := range c.words {
		p.words = append(p.words, l.words[word])
	}
}

func (p *part) load(records []uint64) {
	p.records, p.rows = records, len(records)/p.cut.stride
	clear(p.coded)
}

// tableRow returns the number of one of the part's rows in the whole table.
func (p *part) tableRow(row uint32) int { return int(p.records[int(row)*p.cut.stride] % maxRows) }

// difference returns the lanes in which two rows differ. It is valid until the next call.
func (p *part) difference(a, b uint32) []uint64 {
	words, set := p.words, p.set
	first, second := p.records[int(a)*p.cut.stride+1:][:len(words)], p.records[int(b)*p.cut.stride+1:][:len(words)]
	if len(set) == 1 {
		lanes := p.cut.behind[0]
		for i := range words {
			lanes |= words[i].differing(first[i]^second[i]) << (words[i].first & 63)
		}
		set[0] = lanes
		return set
	}
	copy(set, p.cut.behind)
	for i := range words {
		set[words[i].first>>6] |= words[i].differing(first[i]^second[i]) << (words[i].first & 63)
	}
	return set
}

// vector returns codes that are equal where the rows agree in a lane.
func (p *part) vector(lane int) *codes.Vector {
	v, l := &p.vectors[lane], &p.layout.lanes[lane]
	if p.coded[lane] {
		return v
	}
	p.coded[lane] = true
	records := p.records[p.cut.at[l.word]:]
	switch l.bits {
	case 8:
		v.U8, v.Distinct = extract(v.U8, records, p.rows, p.cut.stride, l.shift), 1<<8
	case 16:
		v.U16, v.Distinct = extract(v.U16, records, p.rows, p.cut.stride, l.shift), 1<<16
	default:
		p.values = extract(p.values, records, p.rows, p.cut.stride, l.shift)
		v.U32, v.Distinct = p.firsts(v.U32, l.mask()), max(p.rows, 1<<16+1)
	}
	return v
}

//go:noinline
func extract[T uint8 | uint16 | uint64](dst []T, records []uint64, rows, stride int, shift uint) []T {
	dst = slices.Grow(dst[:0], rows)[:rows]
	at := 0
	for row := range dst {
		dst[row] = T(records[at] >> (shift & 63))
		at += stride
	}
	return dst
}

// firsts gives each of p.values the first row that has its masked bits.
func (p *part) firsts(dst []uint32, mask uint64) []uint32 {
	const odd = 0xd6e8feb86659fd93 // another than the buckets', in which the part's values are alike
	size := bits.Len(uint(2 * p.rows))
	p.slots = slices.Grow(p.slots[:0], 1<<size)[:1<<size]
	clear(p.slots)
	slots, values, dst := p.slots, p.values, slices.Grow(dst[:0], p.rows)[:p.rows]
	for row, value := range values {
		at := int((value & mask) * odd >> ((64 - size) & 63))
		for slots[at] != 0 && (values[slots[at]-1]^value)&mask != 0 {
			at = (at + 1) & (len(slots) - 1)
		}
		first := slots[at]
		if first == 0 {
			first = uint32(row + 1)
		}
		slots[at], dst[row] = first, first-1
	}
	return dst
}

// group sets dst to the groups of rows that agree in the lanes.
func (p *part) group(r *groups.Refiner, dst, spare *groups.Groups, lanes []int) {
	if len(lanes) == 0 {
		*dst = *groups.All(p.rows)
		return
	}
	// The last is the pivot, in which the rows are least alike.
	r.Split(dst, p.vector(lanes[len(lanes)-1]))
	for _, lane := range lanes[:len(lanes)-1] {
		if dst.Len() > 0 {
			r.Refine(spare, dst, p.vector(lane))
			*dst, *spare = *spare, *dst
		}
	}
}
