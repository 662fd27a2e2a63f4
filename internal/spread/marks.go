package spread

import (
	"sort"
	"sync"

	"github.com/bits-and-blooms/bitset"

	"hitucc/collective"
	"hitucc/internal/base/spill"
)

// Marks has a bit for each row of each of this rank's blocks.
type Marks []*bitset.BitSet

// Mark calls do for each of this rank's items, as Run does, and do names any rows
// of the table. It is collective, and each rank gets the marks of its own rows.
func (t *Table) Mark(items int, do func(worker, item int, mark func(row int)) error) (Marks, error) {
	marks := make(Marks, len(t.blocks))
	for i := range marks {
		marks[i] = bitset.New(uint(t.blocks[i].rows))
	}
	var mutex sync.Mutex
	set := func(rows []uint64) {
		mutex.Lock()
		defer mutex.Unlock()
		for _, row := range rows {
			i := t.blockOf(int(row))
			marks[i].Set(uint(int(row) - t.blocks[i].First))
		}
	}
	x, most := t.Comm.NewExchange(), t.capacity.pieceBytes(t.Comm.Size())/8
	pending := make([][][]uint64, t.Threads) // by worker and rank
	for worker := range pending {
		pending[worker] = make([][]uint64, t.Comm.Size())
	}
	flush := func(worker, rank int) {
		if rows := pending[worker][rank]; rank == t.Comm.Rank() {
			set(rows)
		} else if len(rows) > 0 {
			x.Send(rank, spill.Bytes(rows))
		}
		pending[worker][rank] = pending[worker][rank][:0]
	}
	return marks, t.run(x, func(data []byte) error {
		set(collective.Words(data))
		return nil
	}, items, func(worker, item int) error {
		return do(worker, item, func(row int) {
			rank := t.Spans[sort.Search(len(t.Spans), func(i int) bool { return t.Spans[i].First > row })-1].Rank
			if pending[worker][rank] = append(pending[worker][rank], uint64(row)); len(pending[worker][rank]) >= most {
				flush(worker, rank)
			}
		})
	}, func(worker int) error {
		for rank := range pending[worker] {
			flush(worker, rank)
		}
		return nil
	})
}

// blockOf returns the index of this rank's block that holds a row, or -1.
func (t *Table) blockOf(row int) int {
	i := sort.Search(len(t.blocks), func(i int) bool { return t.blocks[i].First > row }) - 1
	if i < 0 || row >= t.blocks[i].First+t.blocks[i].rows {
		return -1
	}
	return i
}

// markFirsts yields each group of the table, and marks its first row. It is collective.
func (t *Table) markFirsts(positions []int, yield func(worker int, g Group)) (Marks, error) {
	all, err := t.Group(Grouping{Positions: positions}, t.FreeMemory())
	if err != nil {
		return nil, err
	}
	defer all.Close()
	return t.Mark(all.Bins(), func(worker, bin int, mark func(int)) error {
		return all.Each(worker, bin, func(g Group) {
			yield(worker, g)
			mark(g.First)
		})
	})
}

// DropRepeats lets only the first count of the rows that agree in every coded
// column, nulls equal. It is collective.
func (t *Table) DropRepeats() error {
	firsts, err := t.markFirsts(t.Positions, func(int, Group) {})
	if err != nil {
		return err
	}
	var kept int64
	for i, rows := range firsts {
		if kept += int64(rows.Count()); !rows.All() {
			t.blocks[i].kept = rows
		}
	}
	t.Kept = int(t.Comm.Total([]int64{kept})[0])
	return nil
}

// Repeats counts the rows that agree with an earlier one.
type Repeats struct {
	Rows int
	Pair [2]int // the first such row, after the row that it repeats
}

func (r Repeats) merge(other Repeats) Repeats {
	if other.Rows > 0 && (r.Rows == 0 || other.Pair[1] < r.Pair[1]) {
		r.Pair = other.Pair
	}
	r.Rows += other.Rows
	return r
}

// Repeats is collective, and the same on all ranks.
func (t *Table) Repeats(by Grouping) (all Repeats, err error) {
	g, err := t.Group(by, t.FreeMemory())
	if err != nil {
		return all, err
	}
	defer g.Close()
	var mutex sync.Mutex
	err = t.Run(g.Bins(), func(worker, bin int) error {
		var found Repeats
		err := g.Each(worker, bin, func(g Group) { found = found.merge(Repeats{g.Rows - 1, [2]int{g.First, g.Second}}) })
		mutex.Lock()
		defer mutex.Unlock()
		all = all.merge(found)
		return err
	})
	return collective.BroadcastValue(t.Comm, collective.ReduceValue(t.Comm, all, Repeats.merge)), err
}
