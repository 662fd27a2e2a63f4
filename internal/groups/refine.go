package groups

// Refinement is a counting sort of each group by the new column, which costs a
// few steps a row. Whether a row stays is close to a coin toss, so the loops
// write first and advance by 0 or 1 instead of branching.

import (
	"math"
	"slices"

	"hitucc/internal/codes"
)

// Refiner is the scratch space of one goroutine. The zero value is ready.
type Refiner struct {
	counts []uint32 // by code; zero between groups
	codes  []uint32 // of the present group's rows
	seen   []uint32 // its distinct codes
	stamps []uint32 // by code: the stamp of the last group that held it
	stamp  uint32
}

// Refine sets dst, which must not be src, to the groups of src split by one more column.
func (r *Refiner) Refine(dst, src *Groups, by *codes.Vector) {
	if len(r.counts) < by.Distinct {
		r.counts = make([]uint32, by.Distinct)
	}
	// The slack takes the writes that are not followed by an advance.
	dst.Rows = sized(dst.Rows, len(src.Rows)+2)
	dst.Ends = sized(dst.Ends, int(min(int64(len(src.Rows)/2), int64(src.Len())*int64(by.Distinct)))+1)
	switch by.Width() {
	case 1:
		refine(r, dst, src, by.U8)
	case 2:
		refine(r, dst, src, by.U16)
	default:
		refine(r, dst, src, by.U32)
	}
}

func sized(buffer []uint32, n int) []uint32 { return slices.Grow(buffer[:0], n)[:n] }

func bit(b bool) uint32 {
	if b {
		return 1
	}
	return 0
}

func refine[C codes.Code](r *Refiner, dst, src *Groups, column []C) {
	rows, ends := dst.Rows, dst.Ends
	var kept, groups, start uint32
	for _, end := range src.Ends {
		group := src.Rows[start:end]
		start = end
		if len(group) == 2 {
			a, b := group[0], group[1]
			agree := bit(column[a] == column[b])
			rows[kept], rows[kept+1] = a, b
			kept += 2 * agree
			ends[groups] = kept
			groups += agree
			continue
		}
		if len(r.codes) < len(group) {
			r.codes, r.seen = sized(r.codes, len(group)), sized(r.seen, len(group))
		}
		seen := r.seen[:tally(r.counts, r.codes, r.seen, group, column)]
		switch len(seen) {
		case len(group):
		case 1:
			kept += uint32(copy(rows[kept:], group))
			ends[groups] = kept
			groups++
		default:
			kept, groups = layOut(r.counts, seen, ends, kept, groups, uint32(len(rows)-1))
			place(r.counts, r.codes, group, rows)
		}
		for _, code := range seen {
			r.counts[code] = 0
		}
	}
	dst.Rows, dst.Ends = rows[:kept], ends[:groups]
}

// tally counts a group's codes, and returns how many distinct ones it put in seen.
func tally[C codes.Code](counts, groupCodes, seen, group []uint32, column []C) uint32 {
	var distinct uint32
	groupCodes = groupCodes[:len(group)]
	for i, row := range group {
		code := uint32(column[row])
		groupCodes[i] = code
		count := counts[code]
		counts[code] = count + 1
		seen[distinct] = code
		distinct += bit(count == 0)
	}
	return distinct
}

// layOut turns each count into the place of the code's first row. A code with
// one row gets the place waste.
func layOut(counts, seen, ends []uint32, kept, groups, waste uint32) (uint32, uint32) {
	for _, code := range seen {
		count := counts[code]
		stays := bit(count > 1)
		counts[code] = waste ^ (waste^kept)&-stays
		kept += count & -stays
		ends[groups] = kept
		groups += stays
	}
	return kept, groups
}

func place(next, groupCodes, group, rows []uint32) {
	groupCodes = groupCodes[:len(group)]
	for i, row := range group {
		at := next[groupCodes[i]]
		next[groupCodes[i]] = at + 1
		rows[at] = row
	}
}

// Excess returns the excess that refining src by one more column would leave,
// at a third of the cost. It gives up at some number above bound.
func (r *Refiner) Excess(src *Groups, by *codes.Vector, bound int) int {
	if len(r.stamps) < by.Distinct || uint64(r.stamp)+uint64(src.Len()) >= math.MaxUint32 {
		r.stamps, r.stamp = make([]uint32, max(by.Distinct, len(r.stamps))), 0
	}
	stamp := r.stamp
	r.stamp += uint32(src.Len())
	switch by.Width() {
	case 1:
		return excess(r.stamps, stamp, src, by.U8, bound)
	case 2:
		return excess(r.stamps, stamp, src, by.U16, bound)
	default:
		return excess(r.stamps, stamp, src, by.U32, bound)
	}
}

func excess[C codes.Code](stamps []uint32, stamp uint32, src *Groups, column []C, bound int) int {
	repeats := 0
	start := uint32(0)
	for _, end := range src.Ends {
		stamp++
		for _, row := range src.Rows[start:end] {
			code := column[row]
			if stamps[code] == stamp {
				if repeats++; repeats > bound {
					return repeats
				}
			}
			stamps[code] = stamp
		}
		start = end
	}
	return repeats
}
