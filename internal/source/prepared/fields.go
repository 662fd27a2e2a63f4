package prepared

import (
	"encoding/binary"
	"math"
	"slices"
)

// fieldWriter builds the sequence of numbers and texts that manifests and some blocks are.
type fieldWriter []byte

func (w *fieldWriter) number(n int) { *w = binary.AppendUvarint(*w, uint64(n)) }

func (w *fieldWriter) flag(set bool) {
	if set {
		w.number(1)
	} else {
		w.number(0)
	}
}

func (w *fieldWriter) text(s string) {
	w.number(len(s))
	*w = append(*w, s...)
}

func (w *fieldWriter) texts(list []string) {
	w.number(len(list))
	for _, s := range list {
		w.text(s)
	}
}

func (w *fieldWriter) numbers(list []int) {
	w.number(len(list))
	for _, n := range list {
		w.number(n)
	}
}

// fieldReader reads what a fieldWriter built. After the first fault it returns
// zeros, so its user need only ask at the end.
type fieldReader struct {
	rest   []byte
	failed bool
}

// noLimit admits any number that can be added to a few others without overflow.
const noLimit = math.MaxInt >> 8

func (r *fieldReader) fail() { r.rest, r.failed = nil, true }

// done reports whether all was read, and without a fault.
func (r *fieldReader) done() bool { return !r.failed && len(r.rest) == 0 }

func (r *fieldReader) number(most int) int {
	n, size := binary.Uvarint(r.rest)
	if size <= 0 || most < 0 || n > uint64(most) {
		r.fail()
		return 0
	}
	r.rest = r.rest[size:]
	return int(n)
}

// count reads the length of a list whose items take at least a byte each.
func (r *fieldReader) count() int { return r.number(len(r.rest) - 1) }

func (r *fieldReader) flag() bool { return r.number(1) == 1 }

func (r *fieldReader) text() string {
	size := r.count()
	if size > len(r.rest) {
		r.fail()
		return ""
	}
	s := string(r.rest[:size])
	r.rest = r.rest[size:]
	return s
}

func (r *fieldReader) texts() []string {
	list := make([]string, r.count())
	for i := range list {
		list[i] = r.text()
	}
	return list
}

// numbers returns nil for an empty list.
func (r *fieldReader) numbers(most int) (list []int) {
	n := r.count()
	for list = slices.Grow(list, n); n > 0 && !r.failed; n-- {
		list = append(list, r.number(most))
	}
	return list
}
