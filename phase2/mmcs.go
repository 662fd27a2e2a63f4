package phase2

// MMCS (Murakami and Uno, "Efficient algorithms for dualizing large-scale
// hypergraphs", 2014) grows a candidate column by column. A node branches on
// the unhit set with the fewest allowed columns. A taken column must keep a
// critical set, one that it alone hits, so a column that is in all critical
// sets of a taken one is no longer allowed.
//
// Each node holds its own copies of the unhit and the critical sets. They about
// halve at every level, so the many deep nodes touch a few cache lines each.
// An allowed column that is in all unhit sets completes a candidate and can be
// in no larger one, so leaves cost no node.
//
// The stack of nodes is the deque: the branches not yet taken are its tasks,
// and those of the shallowest node are the oldest.

import (
	"math"
	"math/bits"
	"slices"

	"hitucc/internal/core/diffset"
)

type node[S set] struct {
	taken   S
	allowed S
	branch  S // the allowed columns whose children are still to come
	unhit   []S
	// critical has a run of sets for each taken column that may still lose them all.
	critical []S
	ends     []int
}

type mmcs[S set] struct {
	sets    []S
	words   int // of a set outside this search
	maxSize int
	out     *keyBuffer

	stack []*node[S]
	depth int   // the nodes in use
	base  int   // the columns taken at stack[0]
	path  []int // the taken columns, in the order of taking

	scratch []S // of start
}

func newMMCS[S set](r *Round, out *keyBuffer) deque {
	m := &mmcs[S]{sets: make([]S, r.Sets.Len()), words: r.Sets.Words, maxSize: r.MaxSize, out: out}
	if m.maxSize == 0 {
		m.maxSize = math.MaxInt
	}
	for i := range m.sets {
		copy(wordsIn(&m.sets[i]), r.Sets.Set(i))
	}
	m.path = make([]int, r.Sets.Columns+1)
	m.stack = []*node[S]{new(node[S])}
	return m
}

func (m *mmcs[S]) start(task Task) {
	n := m.stack[0]
	copy(wordsIn(&n.taken), task.taken())
	copy(wordsIn(&n.allowed), task.allowed())
	taken := diffset.AppendColumns(m.path[:0], task.taken())
	m.base = len(taken)
	if m.base > m.maxSize {
		m.out.bounded = true
		return
	}

	// A set with two taken columns is neither unhit nor critical.
	m.scratch = room(m.scratch, len(m.sets))
	relevant := m.scratch[:keepHitAtMost(m.scratch, m.sets, &n.taken, 1)]
	n.unhit = room(n.unhit, len(relevant))
	n.unhit = n.unhit[:keepHitAtMost(n.unhit, relevant, &n.taken, 0)]
	n.critical, n.ends = room(n.critical, 2*len(relevant)-len(n.unhit)), n.ends[:0]
	end := 0
	for _, column := range taken {
		mask := uint64(1) << (column & 63)
		sets := keep(n.critical[end:], relevant, column>>6, mask, mask)
		if sets == 0 {
			return
		}
		end = n.addRun(end, sets)
	}
	n.critical = n.critical[:end]
	if len(n.unhit) == 0 {
		m.out.add(task.taken(), taken)
	} else if m.base < m.maxSize {
		m.open(n)
	} else {
		m.out.bounded = true
	}
}

func (m *mmcs[S]) work(nodes int) int {
	visited := 0
	for visited < nodes && m.depth > 0 {
		parent := m.stack[m.depth-1]
		column := parent.next()
		if column < 0 {
			m.depth--
			continue
		}
		visited++
		size := m.base + m.depth
		m.path[size-1] = column
		if size+1 == m.maxSize && !completable(parent.unhit, column, parent.allowed) {
			m.out.bounded = true
			continue
		}
		if m.depth == len(m.stack) {
			m.stack = append(m.stack, new(node[S]))
		}
		m.stack[m.depth].derive(parent, column)
		m.open(m.stack[m.depth])
	}
	return visited
}

// next removes the first column of the branch and returns it, or -1. Its child
// may still take the later ones, and they may not take it.
func (n *node[S]) next() int {
	for w := 0; w < len(n.branch); w++ {
		if word := n.branch[w]; word != 0 {
			n.branch[w] = word & (word - 1)
			n.allowed[w] &^= word & -word
			return w<<6 + bits.TrailingZeros64(word)
		}
	}
	return -1
}

// derive makes n the child of parent that takes the column.
func (n *node[S]) derive(parent *node[S], column int) {
	w, mask := column>>6, uint64(1)<<(column&63)
	n.taken, n.allowed = parent.taken, parent.allowed
	n.taken[w] |= mask
	n.unhit = room(n.unhit, len(parent.unhit))
	n.unhit = n.unhit[:keep(n.unhit, parent.unhit, w, mask, 0)]

	n.critical, n.ends = room(n.critical, len(parent.unhit)+len(parent.critical)), n.ends[:0]
	end := n.addRun(0, keep(n.critical, parent.unhit, w, mask, mask))
	from := 0
	for _, to := range parent.ends {
		end = n.addRun(end, keep(n.critical[end:], parent.critical[from:to], w, mask, 0))
		from = to
	}
	n.critical = n.critical[:end]
}

// addRun takes so many sets from n.critical[start:] as the critical sets of one
// column, and returns where the next run starts.
func (n *node[S]) addRun(start, sets int) int {
	if protect(&n.allowed, n.critical[start:start+sets]) {
		return start
	}
	n.ends = append(n.ends, start+sets)
	return start + sets
}

func room[T any](buffer []T, n int) []T {
	if cap(buffer) < n {
		return slices.Grow([]T(nil), n+n/2)[:n]
	}
	return buffer[:n]
}

// open reports the candidates that one more column completes, and pushes the
// node if it has other children. It must have unhit sets and room for a column.
func (m *mmcs[S]) open(n *node[S]) {
	size := m.base + m.depth
	var last S
	choose(&n.branch, &last, n.unhit, &n.allowed)
	var more uint64
	for w := 0; w < len(last); w++ {
		n.allowed[w] &^= last[w]
		n.branch[w] &^= last[w]
		more |= n.branch[w]
		for word := last[w]; word != 0; word &= word - 1 {
			m.path[size] = w<<6 + bits.TrailingZeros64(word)
			n.taken[w] ^= word & -word
			m.out.add(wordsIn(&n.taken)[:m.words], m.path[:size+1])
			n.taken[w] ^= word & -word
		}
	}
	if more != 0 && size+1 < m.maxSize {
		m.depth++
	} else if more != 0 {
		m.out.bounded = true
	}
}

func (m *mmcs[S]) give() Task {
	for _, n := range m.stack[:m.depth] {
		if column := n.next(); column >= 0 {
			task := Task(slices.Concat(wordsIn(&n.taken)[:m.words], wordsIn(&n.allowed)[:m.words]))
			diffset.Add(task.taken(), column)
			return task
		}
	}
	return nil
}
