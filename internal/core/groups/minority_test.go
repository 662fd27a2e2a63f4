package groups

import (
	"testing"

	"hitucc/internal/core/codes"
)

func TestMinority(t *testing.T) {
	// The groups have one code, a majority, a tie and no majority. The last row is in none.
	from := codes.From([]uint32{0, 0, 1, 1, 1, 2, 2, 3, 3, 3, 3, 3, 4}, 5)
	to := codes.From([]uint32{1, 1, 0, 1, 0, 0, 1, 2, 2, 0, 1, 3, 0}, 4)
	if got := Of(from.Len(), &from).Minority(&to); got != 0+1+1+3 {
		t.Errorf("%d rows are in a minority, want 5", got)
	}
	if got := All(1).Minority(&to); got != 0 {
		t.Errorf("%d rows are in a minority without any group", got)
	}
}
