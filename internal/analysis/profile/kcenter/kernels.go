package kcenter

import "hitucc/internal/core/codes"

// addWhereOther adds a step to the link of each row, from some row on, that lacks a code.
func addWhereOther(links []link, column *codes.Vector, from int, code uint32, step link) {
	done := addWhereOtherVector(links, column.Bytes()[from*column.Width():], column.Width(), code, step)
	switch links, from = links[done:], from+done; column.Width() {
	case 1:
		addWhereOtherPortable(links, column.U8[from:], code, step)
	case 2:
		addWhereOtherPortable(links, column.U16[from:], code, step)
	default:
		addWhereOtherPortable(links, column.U32[from:], code, step)
	}
}

// addWhereOtherPortable has no branch on the data, which no processor could predict.
func addWhereOtherPortable[C codes.Code](links []link, column []C, code uint32, step link) {
	for i, own := range column[:len(links)] {
		differs := -uint64(uint32(own)^code) >> 32 // all ones, or none
		links[i] += link(differs) & step
	}
}

// keepLeast lowers each of nearest to its link plus a centre's index, if that is less, and returns the greatest of them.
func keepLeast(nearest, links []link, centre link) link {
	done, most := keepLeastVector(nearest, links, centre)
	for i := done; i < len(links); i++ {
		nearest[i] = min(nearest[i], links[i]+centre)
		most = max(most, nearest[i])
	}
	return most
}
