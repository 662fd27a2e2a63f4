// Package sketch estimates the distinct counts of column combinations on all ranks.
//
// The method is HyperLogLog (Flajolet, Fusy, Gandouet and Meunier, 2007). Each rank
// has a share of the rows. For each batch of combinations every rank fills one
// sketch a combination from its own rows, and the sketches meet in a tree
// reduction. A combination costs one pass over its columns, and 4 KB a message.
//
// Estimates do not depend on the number of ranks or threads: a row's hash
// depends on its codes alone, and a dense sketch is a maximum for each register,
// however the rows are split. The library's sparse form is never used, because
// it estimates by another formula and turns dense at a point that depends on
// the order of insertion.
package sketch

import (
	"slices"

	"github.com/axiomhq/hyperloglog"

	"hitucc/collective"
	"hitucc/internal/base/fault"
	"hitucc/internal/base/parallel"
	"hitucc/internal/core/codes"
)

const (
	precision = 12

	// StandardError is the relative standard error of an estimate: 1.04/√registers.
	StandardError = 1.04 / (1 << (precision / 2))
)

// Counter is rank 0's end. The other ranks run Serve until it is closed.
type Counter struct {
	comm    *collective.Comm
	own     []codes.Vector
	threads int
	stop    func() bool
}

// NewCounter takes rank 0's share of the rows.
func NewCounter(c *collective.Comm, own []codes.Vector, threads int, stop func() bool) *Counter {
	return &Counter{comm: c, own: own, threads: threads, stop: stop}
}

// Estimate returns the distinct count of each combination of column indexes,
// or none if the stop of any rank was true.
func (k *Counter) Estimate(combinations [][]int) []int {
	if len(combinations) == 0 {
		return nil
	}
	collective.BroadcastValue(k.comm, combinations)
	sketches := split(k.comm.Reduce(fill(k.comm, k.own, combinations, k.threads, k.stop), merge))
	counts := make([]int, len(sketches))
	parallel.For(k.threads, len(sketches), func(_, i int) { counts[i] = int(decode(sketches[i]).Estimate()) })
	return counts
}

// Close lets the other ranks return from Serve, by asking for no combination.
func (k *Counter) Close() { collective.BroadcastValue(k.comm, [][]int{}) }

// Serve is the part of every rank but 0.
func Serve(c *collective.Comm, own []codes.Vector, threads int, stop func() bool) {
	for {
		combinations := collective.BroadcastValue(c, [][]int{})
		if len(combinations) == 0 {
			return
		}
		c.Reduce(fill(c, own, combinations, threads, stop), merge)
	}
}

// fill returns the encoded sketches of the combinations, end to end, or none after a stop.
func fill(c *collective.Comm, columns []codes.Vector, combinations [][]int, threads int, stop func() bool) []byte {
	data := make([]byte, len(combinations)*encodedSize)
	sketches := split(data)
	c.Work(func() {
		parallel.Until(stop, threads, len(combinations), func(_, i int) {
			copy(sketches[i], fault.Must(of(columns, combinations[i]).MarshalBinary()))
		})
	})
	if stop() {
		return nil
	}
	return data
}

func merge(a, b []byte) []byte {
	if len(a) == 0 || len(b) == 0 {
		return nil
	}
	merged := make([]byte, 0, len(a))
	others := split(b)
	for i, data := range split(a) {
		s := decode(data)
		s = fault.Must(s, s.Merge(decode(others[i])))
		merged = fault.Must(s.AppendBinary(merged))
	}
	return merged
}

// encodedSize is the same for all dense sketches of one precision.
var encodedSize = len(fault.Must(empty().MarshalBinary()))

func empty() *hyperloglog.Sketch { return fault.Must(hyperloglog.NewSketch(precision, false)) }

func split(data []byte) [][]byte { return slices.Collect(slices.Chunk(data, encodedSize)) }

func decode(data []byte) *hyperloglog.Sketch {
	s := new(hyperloglog.Sketch)
	return fault.Must(s, s.UnmarshalBinary(data))
}
