package groups

import (
	"slices"

	"hitucc/internal/core/codes"
)

// Minority counts the rows that lack their group's most common code in v. They
// are the fewest rows to remove so that the groups' columns determine v: the
// error g3 of Kivinen and Mannila.
func (g *Groups) Minority(v *codes.Vector) (rows int) {
	counts := make([]uint32, v.Distinct)
	var groupCodes []uint32
	for i := range g.Len() {
		groupCodes = sized(groupCodes, len(g.Group(i)))
		v.Gather(groupCodes, g.Group(i))
		if slices.Equal(groupCodes[1:], groupCodes[:len(groupCodes)-1]) {
			continue // one code, as in most groups if the dependency nearly holds
		}
		most := uint32(0)
		for _, code := range groupCodes {
			counts[code]++
			most = max(most, counts[code])
		}
		forget(counts, groupCodes)
		rows += len(groupCodes) - int(most)
	}
	return rows
}
