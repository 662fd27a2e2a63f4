package spread

import (
	"hitucc/internal/base/spill"
)

// Table is one rank's blocks of a table, and what all ranks know of the whole.
// Methods that take all ranks say so; their errors are the same on all.
type Table struct {
	*Workers
	Outline
	Rows int
	Kept int // the rows that count: all but those that DropRepeats has dropped

	capacity Capacity
	store    *spill.Store
	blocks   []storedBlock // by ascending rows
	surveys  []survey      // by position
}

// Outline is the shape of a table.
type Outline struct {
	Names     []string
	Positions []int // of the coded columns, ascending
	Files     []string
	Spans     []span // of all blocks, by ascending rows
}

// span says which rank holds a block.
type span struct{ First, Rows, Rank int }

// Blocks returns the number of this rank's blocks.
func (t *Table) Blocks() int { return len(t.blocks) }

// Capacity returns what the ranks have together, without asking them again.
func (t *Table) Capacity() Capacity { return t.capacity }

// FreeMemory returns what further stores of this rank may keep.
func (t *Table) FreeMemory() int64 { return t.StoredMemory() - t.store.Held() }

// Each yields this rank's blocks in order, with all coded columns. A block is valid during the call.
func (t *Table) Each(yield func(Block) error) error {
	reader := Reader{table: t}
	for i := range t.blocks {
		block, err := reader.Block(i, t.Positions)
		if err == nil {
			err = yield(block)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
