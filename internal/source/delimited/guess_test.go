package delimited

import (
	"fmt"
	"strings"
	"testing"
)

// A wrong guess gives the same table, so only this test sees one.
func TestGuessesAreRightInUsualText(t *testing.T) {
	for _, row := range []string{
		"%d,a,b\r\n",
		"\"%d\",\"a, b\",\"\"\n",
		"%d,12\",3\" nail\n",
		"%d,\"looks like\n1,2,3\nrows\",b\n",
		"%d,\"{\"\"size\"\": 1,\n \"\"note\"\": \"\"\"\"}\",b\n",
		"%d,\"\nbreaks at both ends\n\",\"b\"\n",
	} {
		text, starts := "k,l,m\n", []int64{}
		for i := range 20 {
			starts = append(starts, int64(len(text)))
			text += fmt.Sprintf(row, i)
		}
		top, _, err := Open(t.Context(), strings.NewReader(text), "t", Options{})
		if err != nil {
			t.Fatal(err)
		}
		w := window{scanner: top.scanner(Options{}), source: strings.NewReader(text)}
		for i := 1; i < 15; i++ {
			for from := starts[i-1] + 1; from <= starts[i]; from++ {
				if got, _ := w.guessStart(from, int64(len(text)), top.Breaks); got != starts[i] {
					t.Fatalf("%q: from %d the guess is %d, want %d", row, from, got, starts[i])
				}
			}
		}
	}
}
