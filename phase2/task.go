package phase2

import (
	"cmp"
	"math/bits"
	"slices"

	"hitucc/internal/diffset"
)

// Task stands for the candidates that hold all taken columns, and besides them
// only allowed ones. It is the words of the first set and then those of the
// second: enough to rebuild the search state on any rank, in either search.
type Task []uint64

func (t Task) taken() []uint64   { return t[:len(t)/2] }
func (t Task) allowed() []uint64 { return t[len(t)/2:] }

// Root returns the task of all candidates over so many columns.
func Root(columns int) Task {
	root := make(Task, 2*diffset.WordsFor(columns))
	for column := range columns {
		diffset.Add(root.allowed(), column)
	}
	return root
}

// tasksOf cuts flat words into tasks whose sets have so many words.
func tasksOf(flat []uint64, words int) []Task {
	return slices.Collect(slices.Chunk(Task(flat), 2*words))
}

// divide splits tasks as MMCS would, those with the most choice first, until
// there are as many as wanted or none can be split.
func divide(tasks []Task, sets *diffset.List, wanted int) []Task {
	// Each column taken about halves the sets that are left to hit.
	promise := func(t Task) int { return diffset.Size(t.allowed()) - 4*diffset.Size(t.taken()) }
	tasks = slices.Clone(tasks)
	var whole []Task
	for len(tasks) > 0 && len(tasks)+len(whole) < wanted {
		slices.SortStableFunc(tasks, func(a, b Task) int { return cmp.Compare(promise(b), promise(a)) })
		parents := (len(tasks) + 3) / 4
		for _, task := range tasks[:parents] {
			if branch := narrowestUnhit(task, sets); branch == nil {
				whole = append(whole, task)
			} else {
				tasks = appendChildren(tasks, task, branch)
			}
		}
		tasks = tasks[parents:]
	}
	return append(tasks, whole...)
}

// narrowestUnhit returns the set without a taken column that has the fewest
// allowed ones, or nil if the task hits all sets.
func narrowestUnhit(task Task, sets *diffset.List) (narrowest []uint64) {
	fewest := sets.Columns + 1
	for i := range sets.Len() {
		set, hit, allowed := sets.Set(i), uint64(0), 0
		for w, word := range set {
			hit |= word & task.taken()[w]
			allowed += bits.OnesCount64(word & task.allowed()[w])
		}
		if hit == 0 && allowed < fewest {
			narrowest, fewest = set, allowed
		}
	}
	return narrowest
}

// appendChildren appends one task for each allowed column of branch. A candidate
// belongs to the task of its first column in branch, and so to exactly one.
func appendChildren(tasks []Task, parent Task, branch []uint64) []Task {
	rest := slices.Clone(parent)
	for _, column := range diffset.AppendColumns(nil, branch) {
		if diffset.Has(rest.allowed(), column) {
			diffset.Remove(rest.allowed(), column)
			child := slices.Clone(rest)
			diffset.Add(child.taken(), column)
			tasks = append(tasks, child)
		}
	}
	return tasks
}
