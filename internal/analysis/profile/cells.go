package profile

// Exact counts. The rows that agree in a combination make a cell. A row's codes,
// read as the digits of one number, name its cell without any chance of a
// collision, and a hash table of those numbers counts the cells in one pass.
//
// To check X → b, the same pass holds a majority vote on b in each cell (Boyer
// and Moore). Each time two votes cancel, two rows conflict that were in no
// earlier conflict, and one of them must go. So the pass can give up once the
// conflicts exceed a limit, which for most candidates is after a few rows in a
// hundred. Sorting the rows into groups costs ten times as much, and is left for
// the candidates that have some conflicts but stay within the limit.

import (
	"math/bits"
	"slices"

	"hitucc/internal/core/codes"
	"hitucc/internal/core/groups"
)

const blockRows = 512

type cell struct {
	number uint64 // plus one; 0 is a free slot
	leader uint32 // the code of b that leads the vote
	votes  uint32
}

// cells is one worker's scratch space.
type cells struct {
	slots []cell
}

// slotsFor returns the size of a table for so many cells.
func slotsFor(cells int) int { return 1 << bits.Len(uint(2*cells+2*blockRows)) }

// count returns the number of distinct rows in some columns, given a guess at it.
func (t *cells) count(columns []*codes.Vector, guess int) int {
	distinct, _ := t.vote(columns, nil, guess, 0)
	return distinct
}

// broken returns the fewest rows to remove so that the columns determine
// another, and their number of distinct rows. If the first would pass limit,
// it is some number above that, and the second is of no use.
func (t *cells) broken(from []*codes.Vector, to *codes.Vector, guess, limit int) (broken, distinct int) {
	distinct, conflicts := t.vote(from, to, guess, limit)
	if conflicts == 0 || conflicts > limit {
		return conflicts, distinct
	}
	return groups.Of(to.Len(), from...).Minority(to), distinct
}

// vote fills the table. Without a column to vote on there are no conflicts.
func (t *cells) vote(from []*codes.Vector, to *codes.Vector, guess, limit int) (distinct, conflicts int) {
	rows := from[0].Len()
	from = withinOneWord(from)
	size := slotsFor(guess)
	t.slots = slices.Grow(t.slots[:0], size)[:size]
	clear(t.slots)

	var numbers, votes [blockRows]uint64
	for start := 0; start < rows && conflicts <= limit; start += blockRows {
		if distinct+blockRows > size/4*3 {
			return t.vote(from, to, size, limit)
		}
		n, place := min(blockRows, rows-start), uint64(1)
		clear(numbers[:])
		for _, column := range from {
			column.AddScaled(numbers[:n], start, place)
			place *= uint64(column.Distinct)
		}
		if to != nil {
			clear(votes[:])
			to.AddScaled(votes[:n], start, 1)
		}
		fresh, cancelled := t.cast(numbers[:n], votes[:n])
		distinct, conflicts = distinct+fresh, conflicts+cancelled
	}
	return distinct, conflicts
}

func (t *cells) cast(numbers, votes []uint64) (fresh, cancelled int) {
	slots := t.slots
	mask := uint64(len(slots) - 1)
	shift := bits.LeadingZeros64(mask)
	for i, number := range numbers {
		number++
		slot := number * 0x9e3779b97f4a7c15 >> shift
		for slots[slot].number != number {
			if slots[slot].number == 0 {
				slots[slot].number = number
				fresh++
				break
			}
			slot = (slot + 1) & mask
		}
		if c, code := &slots[slot], uint32(votes[i]); c.leader == code || c.votes == 0 {
			c.leader = code
			c.votes++
		} else {
			c.votes--
			cancelled++
		}
	}
	return fresh, cancelled
}

// withinOneWord returns columns with the same cells whose digits fit 64 bits:
// those given, or else one that holds the first row of each row's cell.
func withinOneWord(columns []*codes.Vector) []*codes.Vector {
	space, overflow := uint64(1), uint64(0)
	for i := 0; i < len(columns) && overflow == 0; i++ {
		overflow, space = bits.Mul64(space, uint64(columns[i].Distinct))
	}
	if overflow == 0 {
		return columns
	}
	rows := columns[0].Len()
	return []*codes.Vector{groups.Of(rows, columns...).Codes(rows)}
}
