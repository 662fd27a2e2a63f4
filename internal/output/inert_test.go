package output

import (
	"io"
	"strings"
	"testing"
	"testing/iotest"
)

func TestWriteInertSeesCellsAcrossWrites(t *testing.T) {
	var got strings.Builder
	err := WriteInert(&got, func(w io.Writer) error {
		_, err := io.Copy(w, iotest.OneByteReader(strings.NewReader("a=1,＝2\n  -b\nlost\t\"@c,d\";+e")))
		return err
	})
	if want := "a=1,'＝2\n  '-b\nlost\t\"'@c,d\";'+e"; err != nil || got.String() != want {
		t.Errorf("got %q, %v; want %q", &got, err, want)
	}
}
