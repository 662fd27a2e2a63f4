package prepared

import (
	"testing"

	"hitucc/encode"
)

func TestSetsThatMayTellCherokeeCasesApartAreNotUsed(t *testing.T) {
	table := fromText("word,n", "Ꭰ,1", "ꭰ,2")
	for _, ignoreCase := range []bool{false, true} {
		f := must(Open(create(table, Rules{Format: "delimited", Text: encode.Rules{IgnoreCase: ignoreCase}, Nulls: encode.NullsEqual}, setsOf(table)), ""))
		if all, other := must(f.Sets(f.Latest())), must(f.SetsFor(f.Latest(), table.Columns[1:])); (all == nil) != ignoreCase || other == nil {
			t.Errorf("ignoring case is %t: got %v, and %v for the other column", ignoreCase, all, other)
		}
	}
}
