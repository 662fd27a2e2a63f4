package groups

import (
	"slices"

	"hitucc/internal/core/codes"
	"hitucc/internal/core/diffset"
)

// largestPaired is the size up to which a group is kept as its pairs.
const largestPaired = 5

// Collisions are the row pairs that agree in some columns. Most groups are tiny
// after a few columns, and their varying sizes defeat the branch predictor. So
// those are kept as a flat list of pairs, which one more column merely filters.
// Unlike Groups, that cannot tell how many rows are in excess.
type Collisions struct {
	Large Groups
	Small []diffset.Pair
}

// Pairs returns the number of row pairs that agree.
func (c *Collisions) Pairs() int64 { return c.Large.Pairs() + int64(len(c.Small)) }

// Cost returns about the steps that one more column takes, where a row of a large group is one.
func (c *Collisions) Cost() int64 { return int64(len(c.Large.Rows) + len(c.Small)/3) }

// Collide sets dst to the pairs of src that also agree in one more column. A nil
// src stands for all pairs.
func (r *Refiner) Collide(dst, src *Collisions, by *codes.Vector) {
	var small []diffset.Pair
	if src == nil {
		r.Split(&dst.Large, by)
	} else {
		r.Refine(&dst.Large, &src.Large, by)
		small = src.Small
	}
	room, start := len(small), uint32(0)
	for _, end := range dst.Large.Ends {
		size := end - start
		room += int(size * (size - 1) / 2 & -bit(size <= largestPaired))
		start = end
	}
	dst.Small = sized(dst.Small, room)
	dst.Small = dst.Small[:agreeing(dst.Small, small, by)]
	dst.pairOff()
}

// Separates reports whether no pair of src agrees in the column.
func (r *Refiner) Separates(src *Collisions, by *codes.Vector) bool {
	var found [256]diffset.Pair
	for pairs := range slices.Chunk(src.Small, len(found)) {
		if agreeing(found[:], pairs, by) > 0 {
			return false
		}
	}
	return r.Excess(&src.Large, by, 0) == 0
}

// pairOff moves the small groups of Large to Small.
func (c *Collisions) pairOff() {
	rows, small := c.Large.Rows, c.Small
	var kept, groups, start uint32
	for _, end := range c.Large.Ends {
		group := rows[start:end]
		switch {
		case len(group) == 2:
			small = append(small, diffset.Pair(group))
		case len(group) <= largestPaired:
			for i, row := range group {
				for _, earlier := range group[:i] {
					small = append(small, diffset.Pair{earlier, row})
				}
			}
		default:
			if kept != start {
				copy(rows[kept:], group)
			}
			kept += uint32(len(group))
			c.Large.Ends[groups] = kept
			groups++
		}
		start = end
	}
	c.Large.Rows, c.Large.Ends, c.Small = rows[:kept], c.Large.Ends[:groups], small
}

// agreeing copies the pairs that agree in the column to dst, and returns how many.
func agreeing(dst, pairs []diffset.Pair, by *codes.Vector) int {
	switch by.Width() {
	case 1:
		return filter(dst, pairs, by.U8)
	case 2:
		return filter(dst, pairs, by.U16)
	default:
		return filter(dst, pairs, by.U32)
	}
}

//go:noinline
func filter[C codes.Code](dst, pairs []diffset.Pair, column []C) (kept int) {
	for i := range pairs {
		a, b := pairs[i][0], pairs[i][1]
		dst[kept] = pairs[i]
		kept += int(bit(column[a] == column[b]))
	}
	return kept
}
