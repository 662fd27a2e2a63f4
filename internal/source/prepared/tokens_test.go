package prepared

import (
	"bytes"
	"testing"
)

// The kept file of format 1 is too small to hold wide tokens or a full segment.
func TestFormat1Tokens(t *testing.T) {
	if segmentRows != 65536 {
		t.Errorf("a segment has up to %d rows", segmentRows)
	}
	for known, want := range map[uint32][]byte{
		254:       {0, 1, 254},
		255:       {0, 1, 255, 0, 0, 0},
		1<<16 - 2: {0, 1, 254, 0, 0, 255},
		1<<16 - 1: {0, 1, 255, 0, 0, 255, 0, 0, 0},
		0x1020304: {0, 1, 4, 0, 0, 3, 0, 0, 2, 0, 0, 1},
	} {
		p := part{known: int(known)}
		p.setCodes([]uint32{known, 0, known - 1}, new(scratch))
		if got := must(new(scratch).read(nil, &p.codes)); !bytes.Equal(got, want) {
			t.Errorf("after %d values: got %v, want %v", known, got, want)
		}
	}
}
