package source

import (
	"context"
	"errors"
	"fmt"

	"hitucc/collective"
	"hitucc/internal/base/fault"
	"hitucc/internal/base/stopping"
	"hitucc/internal/spread"
)

// Divisible is a source that can also be read in blocks, as *Files is.
type Divisible interface {
	Source
	Measure(ctx context.Context, o Options, most int64) Size
	Spread(ctx context.Context, c *collective.Comm, r Reading, into *spread.Builder) (*spread.Table, *Loaded, error)
}

// Way says how a table is to be read.
type Way int

// The ways. A table that is not divisible is read whole in any case.
const (
	Either Way = iota // whichever pays, and in blocks if it does not fit whole
	Whole
	InBlocks
)

// Opening is what Open is asked for.
type Opening struct {
	Reading                // for rank 0 alone; in blocks, each rank has the threads of Blocks
	Blocks  spread.Options // of this rank
	Cores   float64        // the real ones of this rank; 0 means one for each thread

	// The rest counts on rank 0 only.
	Way Way
	// WholeFirst tries a table whole however long its text is, if it can be read again.
	WholeFirst bool
	// Pays says whether blocks are quicker for a table that would fit whole, where the
	// ranks together have so many times the cores that reading it whole would use.
	Pays func(size Size, gain float64) bool
	// Then takes a table that was read whole. If it refuses for lack of memory, blocks may still do.
	Then func(*Loaded) error
}

// Opened is a table that was read. The caller closes it, even after an error.
type Opened struct {
	*Loaded               // on rank 0
	Spread  *spread.Table // on all ranks, if it was read in blocks
	builder *spread.Builder
}

// Close frees the blocks. It does not communicate.
func (o Opened) Close() {
	if o.builder != nil {
		o.builder.Close()
	}
}

const (
	// mostAhead is how much of a pipe is read before it is taken for a large table.
	mostAhead = 128 << 20
	// wholeCores is about how many cores reading a table whole keeps busy.
	wholeCores = 4
	// wholeShare is the part of the memory up to which a table's text is tried whole.
	wholeShare = 0.5
)

// Open reads a table: whole on rank 0, or in blocks on all ranks. It is collective,
// and gives all ranks the same error.
func Open(ctx context.Context, c *collective.Comm, from Source, o Opening) (opened Opened, err error) {
	const grain = 1 << 10
	if o.Cores == 0 {
		o.Cores = float64(max(1, o.Blocks.Threads))
	}
	cores := float64(c.Total([]int64{int64(o.Cores * grain)})[0]) / grain
	var inBlocks bool
	err = c.OnRoot(func() (err error) {
		opened.Loaded, inBlocks, err = o.tryWhole(ctx, from, cores/float64(min(max(1, o.Threads), wholeCores)))
		return err
	})
	if err != nil || !collective.BroadcastValue(c, inBlocks) {
		return opened, err
	}
	o.Threads, opened.builder = o.Blocks.Threads, spread.NewBuilder(c, o.Blocks)
	opened.Spread, opened.Loaded, err = from.(Divisible).Spread(ctx, c, o.Reading, opened.builder)
	return opened, Stopped(ctx, err)
}

// tryWhole loads the table, unless it had better be read in blocks.
func (o *Opening) tryWhole(ctx context.Context, from Source, gain float64) (_ *Loaded, inBlocks bool, err error) {
	var size Size
	if divisible, ok := from.(Divisible); ok && o.Way != Whole {
		ahead, fits := int64(mostAhead), int64(wholeShare*float64(o.Memory))
		if o.Way == InBlocks {
			ahead = 1
		} else if fits > 0 {
			ahead = min(ahead, fits/4)
		}
		size = divisible.Measure(ctx, o.Options, ahead)
		large := !size.Exact || fits > 0 && size.Bytes > fits
		if size.Divisible && (o.Way == InBlocks || large && (!o.WholeFirst || !size.Again) || o.Pays(size, gain)) {
			return nil, true, nil
		}
	}
	loaded, err := from.Load(ctx, o.Reading)
	if err == nil && o.Then != nil {
		err = o.Then(loaded)
	}
	if errors.Is(err, fault.ErrMemory) && size.Divisible && size.Again {
		return nil, true, nil
	}
	return loaded, false, err
}

// Stopped explains the error of work on blocks that was stopped before the table was ready.
func Stopped(ctx context.Context, err error) error {
	switch {
	case !errors.Is(err, stopping.Err):
		return err
	case ctx.Err() == nil:
		return fmt.Errorf("%w while reading the table: another rank was interrupted", err)
	}
	return fault.Mark(ctx.Err(), fmt.Errorf("%w while reading the table: %w", err, context.Cause(ctx)))
}
