package spread

import (
	"cmp"
	"slices"

	"hitucc/collective"
	"hitucc/encode"
)

// Summarise gives rank 0 what encode.Column.Summarise gives for the whole column. It is collective.
func (t *Table) Summarise(position int) (*encode.Summary, error) {
	counted := make([]struct {
		encode.Summary
		_ [64]byte // keeps workers off each other's cache lines
	}, t.Threads)
	firsts, err := t.markFirsts([]int{position}, func(worker int, g Group) {
		value, _ := CutValue(g.Key)
		counted[worker].Add(t.Spelling(position).Text(value), value == nil, g.Rows)
	})
	if err != nil {
		return nil, err
	}
	s := new(encode.Summary)
	for i := range counted {
		s.Merge(&counted[i].Summary)
	}
	s = collective.BroadcastValue(t.Comm, collective.ReduceValue(t.Comm, s, (*encode.Summary).Merge))
	sample, err := t.Fetch(t.everyNth(firsts, encode.SampleStride(s.Distinct)), []int{position})
	for row := 0; sample != nil && row < sample.Rows; row++ {
		if c := &sample.Columns[0]; !c.IsNull(row) {
			s.Sample = append(s.Sample, string(c.Value(row)))
		}
	}
	return s, err
}

// everyNth gives rank 0 the first marked row of the table, and every nth after it. It is collective.
func (t *Table) everyNth(marks Marks, n int) []int {
	spanOf := func(block int) int {
		i, _ := slices.BinarySearchFunc(t.Spans, t.blocks[block].First, func(s span, first int) int { return cmp.Compare(s.First, first) })
		return i
	}
	before := make([]int64, len(t.Spans)+1)
	for i := range marks {
		before[spanOf(i)+1] = int64(marks[i].Count())
	}
	before = t.Comm.Total(before)
	for i := range t.Spans {
		before[i+1] += before[i]
	}
	var rows []int
	for i := range marks {
		number := int(before[spanOf(i)])
		for row := range marks[i].EachSet() {
			if number%n == 0 {
				rows = append(rows, t.blocks[i].First+int(row))
			}
			number++
		}
	}
	return slices.Sorted(slices.Values(collective.ReduceValue(t.Comm, rows, func(a, b []int) []int { return append(a, b...) })))
}
