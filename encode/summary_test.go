package encode

import (
	"testing"

	"hitucc/internal/core/codes"
)

func TestSummariseCountsRowsAndBytes(t *testing.T) {
	for _, c := range []struct {
		codes           []uint32
		null, nulls     int
		bytes, agreeing int64
	}{
		{[]uint32{0, 1, 2}, NoNull, 0, 6, 0},
		{[]uint32{0, 1, 2}, 1, 1, 4, 0},
		{[]uint32{0, 1, 2, 2, 2}, NoNull, 0, 12, 3},
		{[]uint32{0, 1, 1, 2, 2}, 1, 2, 7, 1},
	} {
		column := Column{Codes: codes.From(c.codes, 3), Values: ValuesOf([]byte("abbccc"), []int{1, 3, 6}), Null: c.null}
		if s := column.Summarise(nil); s.Distinct != 3 || s.Nulls != c.nulls || s.Bytes != c.bytes || s.Agreeing.Int64() != c.agreeing {
			t.Errorf("%+v: got %+v", c, s)
		}
	}
}
