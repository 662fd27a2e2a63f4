package delimited

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestKernelsFindTheSameSeparators(t *testing.T) {
	for seed := range rounds(20_000) {
		r := rand.New(rand.NewPCG(uint64(seed), 8))
		o := randomOptions(r)
		d := newDialect(o.Delimiter, o, MaxRowBytes)
		var text []byte
		for size, odd := r.IntN(260), pick(r, 20, 2000); len(text) < size+overrun; {
			text = append(text, pick(r, "", "", "a", "bcdefgh", `""`, `"a,b"`, "\x00\xff")...)
			if r.IntN(odd) == 0 {
				text = append(text, pick[byte](r, '"', '\'', '\\', '\n', 'x'))
			}
			text = append(text, pick(r, o.Delimiter, o.Delimiter, '\n', '\r'))
		}
		text = text[:len(text)-overrun]
		from := r.IntN(2) * r.IntN(len(text)+1)
		run := func(k kernels) (seps, lineEnds []uint32, plain bool) {
			seps, lineEnds = make([]uint32, 3, 3+len(text)+overrun), make([]uint32, 0, len(text)+overrun)
			plain = k.findSeparators(d, text, from, &seps, &lineEnds)
			return seps, lineEnds, plain
		}
		wantSeps, wantEnds, wantPlain := run(portableKernels)
		if seps, ends, plain := run(fastestKernels()); !slices.Equal(seps, wantSeps) || !slices.Equal(ends, wantEnds) || plain != wantPlain {
			t.Fatalf("%q from %d, %+v:\n got %v %v %v\nwant %v %v %v", text, from, o, seps, ends, plain, wantSeps, wantEnds, wantPlain)
		}
	}
}

// With every hash the same, only the comparison of bytes tells values apart.
func TestEqualityDoesNotTrustTheHash(t *testing.T) {
	var text strings.Builder
	for _, length := range []int{1, 2, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65, 97} {
		text.WriteString(strings.Repeat("\x00", length) + "\n")
		for differing := range length {
			text.WriteString(strings.Repeat("\x00", differing) + "a" + strings.Repeat("\x00", length-differing-1) + "\n")
		}
	}
	twice := strings.Repeat("\n"+text.String(), 2)
	for _, w := range []way{{threads: 1}, {threads: 1, portable: true}} {
		for _, hash := range []uint32{0, 1<<32 - 1} {
			tune := w.tuning()
			tune.kernels.hashFields = func(d *dictionary, text []byte, seps, rows []uint32, quote uint32, out []field) {
				hashFields(d, text, seps, rows, quote, out)
				for i := range out {
					out[i].hash = hash
				}
			}
			tune.kernels.hashValues = func(_ *dictionary, _ int, out []uint32) {
				for i := range out {
					out[i] = hash
				}
			}
			o := Options{Delimiter: ','}
			if !reference(twice, 1, o).matches(w.readRows(t, twice, 1, o, tune)) {
				t.Errorf("%+v with hash %#x differs from the reference", w, hash)
			}
		}
	}
}

func TestArenaBlocksDoNotOverlapAndJoinUp(t *testing.T) {
	r := rand.New(rand.NewPCG(9, 9))
	a := &arena{plain: plainBytes}
	var blocks []block
	for step := range 2000 {
		size := 1 + r.IntN(1<<r.IntN(18))
		b := a.get(size)
		if len(b.bytes) < size {
			t.Fatalf("got %d bytes for %d", len(b.bytes), size)
		}
		for _, other := range blocks {
			if b.at < other.at+len(other.bytes) && other.at < b.at+len(b.bytes) {
				t.Fatalf("step %d: blocks at %d and %d overlap", step, b.at, other.at)
			}
		}
		blocks = append(blocks, b)
		if i := r.IntN(len(blocks)); r.IntN(4) > 0 {
			a.put(blocks[i])
			blocks = slices.Delete(blocks, i, i+1)
		}
	}
	for _, b := range blocks {
		a.put(b)
	}
	if len(a.orders) != len(a.slabs) {
		t.Errorf("%d slabs are left in %d pieces", len(a.slabs), len(a.orders))
	}
}
