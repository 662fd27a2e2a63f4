package keys

// A table that was read in blocks is folded, searched and explained by all ranks.
// Rank 0's subject then has the table's names and counts, and none of its columns.

import (
	"cmp"
	"context"
	"errors"
	"math/bits"
	"slices"

	"hitucc/collective"
	"hitucc/encode"
	"hitucc/internal/base/stopping"
	"hitucc/internal/core/diffset"
	"hitucc/internal/engine"
	"hitucc/internal/engine/checkpoint"
	"hitucc/internal/source"
	"hitucc/internal/spread"
)

// bytesARow turns Tuning.PartRows into the size of a block.
const bytesARow = 32

// Blocks is one rank's part of a table that was read in blocks. Spread is nil if it was read whole.
type Blocks struct {
	source.Opened
	searched engine.Spread
}

// way says how the job's table may be read. A checkpoint is resumed as it was begun.
func (j Job) way() source.Way {
	strategy, saved := cmp.Or(j.Tuning.Strategy, engine.StrategyAuto), checkpoint.Peek(j.Tuning.CheckpointDir)
	switch {
	case !j.InBlocks || j.Request.Tolerance != "" || strategy == engine.StrategyPairs || strategy == engine.StrategySample || saved != nil && !saved.Spread:
		return source.Whole
	case strategy == engine.StrategyPartition || saved != nil:
		return source.InBlocks
	}
	return source.Either
}

// Blocks cost more memory traffic than a whole table does, and win by their cores and the cache.
const (
	hugeBytes = 2 << 30 // from here on a whole table's dictionaries are slow
	tallRows  = 1 << 21 // from here on the ranks should divide the table
	// From sharedRows on that pays if it brings sharedGain times the cores to the reading.
	sharedRows = 1 << 19
	sharedGain = 2
)

// blocksPay returns the source.Opening.Pays of the job on so many ranks. A limit
// leaves few candidates to check, and would cost partition its passes for each size of key.
func (j Job) blocksPay(ranks int) func(source.Size, float64) bool {
	return func(size source.Size, gain float64) bool {
		if j.Request.Limit > 0 {
			return false
		}
		return size.Rows >= tallRows && (size.Bytes >= hugeBytes || ranks > 1 && size.Parallel) ||
			size.Rows >= sharedRows && size.Parallel && gain >= sharedGain
	}
}

// fold does what encode.Table.Fold does, but for twins. It is collective, and gives rank 0 the subject.
func (b *Blocks) fold(j Job) (s *Subject, err error) {
	t := b.Spread
	if err := t.Comm.OnRoot(func() (err error) {
		s, err = newSubject(j.Request, b.Loaded, t.HasNull)
		return err
	}); err != nil {
		return nil, err
	}
	var choice encode.Choice
	if s != nil {
		choice = s.Choice
	}
	if choice = collective.BroadcastValue(t.Comm, choice); choice.DistinctRows {
		if err := t.DropRepeats(); err != nil {
			return nil, err
		}
	}
	f := &encode.Folded{Rows: t.Kept, Required: slices.Compact(choice.Require)}
	b.searched = engine.Spread{Table: t, Required: f.Required, Nulls: choice.Nulls}
	for _, position := range t.Positions {
		switch {
		case choice.Use != nil && !slices.Contains(choice.Use, position) || slices.Contains(f.Required, position):
		case choice.Nulls == encode.NullsForbid && t.HasNull(position):
			f.Forbidden = append(f.Forbidden, position)
		case t.Constant(position, choice.Nulls):
			f.Constant = append(f.Constant, position)
		default:
			b.searched.Free, f.Twins = append(b.searched.Free, position), append(f.Twins, []int{position})
		}
	}
	var hash []byte
	if j.Tuning.CheckpointDir != "" {
		hash, err = t.Hash()
	}
	if s != nil {
		s.Folded, s.inBlocks, s.hash = f, true, hash
	}
	return s, err
}

// SetTable gives the engine the table of a subject, which is nil but on rank 0.
func (b *Blocks) SetTable(e *engine.Engine, s *Subject) {
	var table *encode.Folded
	if s != nil {
		table = s.Folded
	}
	if b.Spread == nil {
		e.SetTable(table)
	} else {
		e.SetSpread(table, b.searched)
	}
}

// Explain adds to rank 0's outcome what only the blocks can tell. It is collective.
// If the context ends, the outcome may lack some of that, and is then incomplete.
func (b *Blocks) Explain(ctx context.Context, j Job, o *Outcome) error {
	if b.Spread == nil {
		return nil
	}
	b.Spread.Stop, b.Spread.Progress = stopping.After(ctx), nil
	err := b.explain(ctx, j, o)
	if !errors.Is(err, stopping.Err) {
		return err
	}
	if o != nil {
		o.Complete = false
	}
	return nil
}

func (b *Blocks) explain(ctx context.Context, j Job, o *Outcome) error {
	var wanted struct {
		Duplicates bool
		Summaries  []int
	}
	if o != nil {
		if wanted.Duplicates = o.lacksKeys(); j.Ranked && o.Keys != nil && o.Tally.Total().Sign() > 0 {
			b.Spread.Comm.Work(func() { wanted.Summaries = o.inAnyKey(stopping.With(ctx)) })
		}
	}
	wanted = collective.BroadcastValue(b.Spread.Comm, wanted)
	summaries := map[int]*encode.Summary{}
	if o != nil {
		o.summaries = summaries
	}
	for i, position := range wanted.Summaries {
		if j.Hooks.Progress != nil && o != nil {
			j.Hooks.Progress(engine.Progress{Phase: "describing columns", Done: float64(i), Total: float64(len(wanted.Summaries))})
		}
		summary, err := b.Spread.Summarise(position)
		if err != nil {
			return err
		}
		summaries[position] = summary
	}
	if !wanted.Duplicates {
		return nil
	}
	d, err := b.duplicates(o)
	if o != nil && err == nil {
		o.Duplicates = d
	}
	return err
}

// inAnyKey returns the positions that the stored keys hold, those of the smallest
// keys first. A stop cuts them short at once, to leave time for describing some, and makes the outcome incomplete.
func (o *Outcome) inAnyKey(stop func() bool) []int {
	positions := slices.Clone(o.Shape.Required)
	held := make([]uint64, diffset.WordsFor(len(o.Shape.Twins)))
	_ = o.Keys.Folded(func(chunk []uint64) error { // listing the keys will meet the same error
		for i, word := range chunk {
			w := i % len(held)
			for fresh := word &^ held[w]; fresh != 0; fresh &= fresh - 1 {
				positions = append(positions, o.Shape.Twins[w<<6+bits.TrailingZeros64(fresh)]...)
			}
			held[w] |= word
		}
		if stop() {
			o.Complete = false
			return stopping.Err
		}
		return nil
	})
	return positions
}

// duplicates is Subject.duplicates for blocks.
func (b *Blocks) duplicates(o *Outcome) (*Duplicates, error) {
	t, by := b.Spread, spread.Grouping{Positions: slices.Concat(b.searched.Free, b.searched.Required)}
	if b.searched.Nulls == encode.NullsDistinct {
		by.NotNull = by.Positions
	}
	repeats, err := t.Repeats(by)
	if err != nil || repeats.Rows == 0 {
		return nil, err
	}
	d := &Duplicates{Rows: repeats.Rows}
	if len(t.Positions) == len(t.Names) && t.Kept == t.Rows {
		whole := repeats
		if slices.ContainsFunc(t.Positions, func(p int) bool { return !slices.Contains(by.Positions, p) && !t.Constant(p, encode.NullsEqual) }) {
			by.Positions = t.Positions
			if whole, err = t.Repeats(by); err != nil {
				return nil, err
			}
		}
		d.WholeRows = whole.Rows == repeats.Rows
	}
	pair, err := t.Fetch(repeats.Pair[:], t.Positions)
	if pair != nil {
		d.table, d.pair = pair, diffset.Pair{0, 1}
		d.Places = o.places(&pair.Origins, d.pair)
	}
	return d, err
}
