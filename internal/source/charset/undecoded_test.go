package charset

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/transform"
)

func TestATextHasTheBlurOfWhatTheLibraryMakesOfIt(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, name := range []string{"windows-1252", "iso-8859-3", "shift_jis", "euc-kr", "big5", "gbk", "utf-16le"} {
		from, _ := htmlindex.Get(name)
		for range 2000 {
			stored := make([]byte, 6)
			for i := range stored {
				stored[i] = byte(random.Uint32())
			}
			replaced, _ := from.NewDecoder().Bytes(stored)
			kept, _, _ := transform.Bytes(NewDecoder(from), stored)
			if !bytes.Equal(Blur(kept), Blur(replaced)) || !bytes.Equal(kept, replaced) && (Blur(kept) == nil || IsReplaced(kept)) {
				t.Fatalf("%s, % x: %q has the blur %q, and %q has %q", name, stored, kept, Blur(kept), replaced, Blur(replaced))
			}
		}
	}
}
