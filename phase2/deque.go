package phase2

// deque is one worker's open tasks together with the search that works them
// off. Only its worker touches it: others ask, and the worker gives.
type deque interface {
	// start begins a task. The deque must be empty.
	start(Task)
	// work visits about so many nodes at the new end, and returns how many it
	// did. It returns 0 only if the deque is empty.
	work(nodes int) int
	// give removes the task at the old end. It returns nil if there is none.
	give() Task
}

// newDeque returns the round's search, at the narrowest width that holds a set.
func newDeque(r *Round, out *findings) deque {
	switch words := r.Sets.Words; {
	case r.Oracle:
		return newOracle(r, out)
	case words == 1:
		return newMMCS[[1]uint64](r, out)
	case words == 2:
		return newMMCS[[2]uint64](r, out)
	case words <= 4:
		return newMMCS[[4]uint64](r, out)
	case words <= 8:
		return newMMCS[[8]uint64](r, out)
	case words <= 16:
		return newMMCS[[16]uint64](r, out)
	case words <= 64:
		return newMMCS[[64]uint64](r, out)
	default:
		return newMMCS[[257]uint64](r, out)
	}
}

// chunkWords is the size at which a worker passes on its keys.
const chunkWords = 8192

// findings takes one worker's candidates, and passes on those that are keys.
type findings struct {
	checker Checker
	chunk   []uint64
	deliver func(chunk []uint64)
	bounded bool // the size bound may have hidden a candidate
}

// add takes a candidate, both as a set and in the order of the search.
func (f *findings) add(set []uint64, path []int) {
	if f.checker != nil && !f.checker.Check(path) {
		return
	}
	if f.chunk = append(f.chunk, set...); len(f.chunk) >= chunkWords {
		f.flush()
	}
}

func (f *findings) flush() {
	if len(f.chunk) > 0 {
		f.deliver(f.chunk)
		f.chunk = f.chunk[:0]
	}
}
