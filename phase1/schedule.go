package phase1

// The greedy schedule of Feldmann's thesis (algorithm 5.1) gives a rank the
// task that needs the fewest batches that it lacks, and leaves the rest to
// rank 0, which has them all. As printed it scores every task for every choice,
// k⁴ steps for k batches. Here a rank takes on one batch at a time, the one
// that completes the most open tasks, which costs k steps for each batch taken.

import (
	"cmp"
	"slices"
)

// openTasks holds the pairs left in each task, and hands tasks out.
type openTasks struct {
	batches int
	weights []int64 // by task, in the order of the triangle; 0 once taken
	degree  []int   // for each batch, the open tasks that need it
	total   int64
}

func newOpenTasks(t *triangle) *openTasks {
	k := t.batches()
	o := &openTasks{batches: k, weights: make([]int64, k*(k+1)/2), degree: make([]int, k)}
	var pieces []piece
	for b := range k {
		for a := range min(b+1, t.Leading) {
			pieces = t.appendOpen(pieces[:0], task{int32(a), int32(b)})
			for _, p := range pieces {
				*o.weight(a, b) += p.pairs
				o.total += p.pairs
			}
			if len(pieces) > 0 {
				o.degree[a]++
				o.degree[b]++
			}
		}
	}
	return o
}

func (o *openTasks) weight(a, b int) *int64 {
	a, b = min(a, b), max(a, b)
	return &o.weights[b*(b+1)/2+a]
}

func (o *openTasks) take(a, b int) task {
	o.total -= *o.weight(a, b)
	*o.weight(a, b) = 0
	o.degree[a]--
	o.degree[b]--
	return task{int32(min(a, b)), int32(max(a, b))}
}

func (o *openTasks) takeRest() (tasks []task) {
	for b := range o.batches {
		for a := range b + 1 {
			if *o.weight(a, b) > 0 {
				tasks = append(tasks, o.take(a, b))
			}
		}
	}
	return tasks
}

// takeShare takes about so many pairs over few batches. Pairs within a block
// are alike and so cost more: diagonals bounds the tasks that hold them.
func (o *openTasks) takeShare(pairs int64, diagonals int) (tasks []task) {
	var held []int
	gain := make([]int, o.batches) // open tasks with a held batch; -1 once held
	for {
		// Among equals, a batch with few open tasks goes first, or those would be left
		// over, and cost a later rank a batch each.
		next := -1
		for b, g := range gain {
			if g >= 0 && o.degree[b] > 0 && (next < 0 || g > gain[next] || g == gain[next] && o.degree[b] < o.degree[next]) {
				next = b
			}
		}
		if next < 0 {
			return tasks
		}
		held, gain[next] = append(held, next), -1
		for _, b := range held {
			weight := *o.weight(b, next)
			if weight == 0 || b == next && diagonals == 0 {
				continue
			}
			if 2*pairs < weight {
				return tasks
			}
			if b == next {
				diagonals--
			}
			tasks, pairs = append(tasks, o.take(b, next)), pairs-weight
		}
		for b := range gain {
			if gain[b] >= 0 && *o.weight(b, next) > 0 {
				gain[b]++
			}
		}
	}
}

// greedySchedule gives each rank open tasks in proportion to its threads. Rank 0
// gets fewer, as packing batches costs it as much as packingCost pairs.
func greedySchedule(open *openTasks, threads []int, packingCost int64) [][]task {
	tasks := make([][]task, len(threads))
	workers := sum(threads)
	left := workers
	if others := workers - threads[0]; others > 0 { // at most all of its share
		packingCost = min(packingCost, open.total/int64(others)*int64(threads[0]))
	}
	for rank := 1; rank < len(threads); rank++ {
		share := float64(open.total+packingCost) * float64(threads[rank]) / float64(left)
		tasks[rank] = open.takeShare(int64(share), ceilDiv(open.batches*threads[rank], workers))
		left -= threads[rank]
	}
	tasks[0] = open.takeRest()
	return tasks
}

// plainSchedule deals the open tasks to the ranks in turn.
func plainSchedule(open *openTasks, ranks int) [][]task {
	tasks := make([][]task, ranks)
	for i, k := range open.takeRest() {
		tasks[i%ranks] = append(tasks[i%ranks], k)
	}
	return tasks
}

// localTask is a task, with this rank's copies of its two batches.
type localTask struct {
	task
	a, b *batchCopy
}

// orderTasks orders a rank's tasks so that it needs at most band+1 batches at a
// time: it keeps a band of batches, and fetches their partners one after
// another. It returns the copies in the order of their first use.
func orderTasks(tasks []task, band int) (ordered []localTask, copies []*batchCopy) {
	slices.SortFunc(tasks, func(x, y task) int { return cmp.Compare(x.A, y.A) })
	for len(tasks) > 0 {
		end := 1
		for members := 1; end < len(tasks); end++ {
			if tasks[end].A != tasks[end-1].A {
				if members++; members > band {
					break
				}
			}
		}
		slices.SortStableFunc(tasks[:end], func(x, y task) int { return cmp.Compare(x.B, y.B) })
		present := map[int32]*batchCopy{}
		need := func(batch int32) *batchCopy {
			if present[batch] == nil {
				present[batch] = &batchCopy{batch: int(batch), number: len(copies), firstTask: len(ordered)}
				copies = append(copies, present[batch])
			}
			present[batch].uses++
			return present[batch]
		}
		for _, k := range tasks[:end] {
			ordered = append(ordered, localTask{k, need(k.A), need(k.B)})
		}
		tasks = tasks[end:]
	}
	return ordered, copies
}
