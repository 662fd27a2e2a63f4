package rank

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/bits-and-blooms/bitset"
	"github.com/zeebo/xxh3"

	"hitucc/internal/base/fault"
	"hitucc/internal/core/diffset"
	"hitucc/internal/core/keyset"
	"hitucc/internal/engine/checkpoint"
	"hitucc/internal/job"
	"hitucc/phase1"
	"hitucc/phase2"
)

const (
	defaultInterval = 5 * time.Minute
	// The default interval stretches to so many times the last save, which keeps
	// saving under 2% of a run however many keys there are.
	intervalsASave = 50
)

// saver knows when the next checkpoint is due.
type saver struct {
	job.Checkpoint
	next  time.Time // zero without checkpoints
	table []byte    // the fingerprint, once it is needed
}

func (s *saver) prepare(c job.Checkpoint) error {
	if s.Checkpoint = c; c.Dir == "" {
		return nil
	}
	return checkpoint.Prepare(c.Dir)
}

func (s *saver) schedule(lastSave time.Duration) {
	s.next = time.Now().Add(cmp.Or(s.Interval, max(defaultInterval, intervalsASave*lastSave)))
}

func (s *saver) due() bool { return !s.next.IsZero() && time.Until(s.next) <= 0 }

// fingerprint identifies the table by its names, codes and values, so the file's
// format, name and place may change. Stored checkpoints depend on every byte hashed here.
func (l *leader) fingerprint() []byte {
	if l.saver.table != nil {
		return l.saver.table
	}
	hash := xxh3.New()
	var length []byte
	add := func(data []byte) {
		length = binary.AppendUvarint(length[:0], uint64(len(data)))
		_, _ = hash.Write(length) // hashes never fail
		_, _ = hash.Write(data)
	}
	add(fmt.Appendf(nil, "%d %d", l.table.Rows, len(l.table.Names)))
	for _, name := range l.table.Names {
		add([]byte(name))
	}
	for i := range l.table.Columns {
		column := &l.table.Columns[i]
		add(fmt.Appendf(nil, "%d %d", column.Position, column.Null))
		add(column.Codes.Bytes())
		for code := range column.Codes.Distinct {
			add(column.Values.At(code))
		}
	}
	sum := hash.Sum128().Bytes()
	l.saver.table = sum[:]
	return l.saver.table
}

// options lists what a checkpoint must share with the run that resumes it, beside
// the table. Stored checkpoints hold this text, so it must not change.
func (l *leader) options() string {
	return fmt.Sprintf("columns=%v require=%v nulls=%s distinct-rows=%t max-size=%d limit=%d tolerance=%d count=%t strategy=%s",
		l.choice.Use, l.folded.Required, cmp.Or(l.choice.Nulls, "equal"), l.choice.DistinctRows,
		l.job.MaxSize, l.job.Limit, l.problem.Tolerance, l.job.Keep != job.KeepAll, cmp.Or(l.job.Strategy, job.Auto))
}

func (l *leader) saveCheckpoint() {
	if l.saver.Dir == "" {
		return
	}
	start := time.Now()
	state := &checkpoint.State{
		Table: l.fingerprint(), Options: l.options(), Twins: l.folded.Twins,
		Strategy: string(l.strategy), Settled: l.auto.settled,
		Sets: l.sets.Encode(), ExactUpTo: l.exactUpTo, Size: l.size, Rounds: l.rounds,
	}
	if l.plan != nil {
		state.Batches, state.RowOrder, state.Finished = l.plan.Batches, l.plan.Order, l.plan.Finished.Words()
	}
	keys := func(func([]uint64) error) error { return nil }
	if r := l.round; r != nil && len(r.tasks) > 0 {
		for _, task := range r.tasks {
			state.Tasks = append(state.Tasks, task)
		}
		state.Learnt, state.Closed, state.Bounded, state.Tally = r.learnt.Encode(), r.closed, r.bounded, r.tally.Encode()
		if r.store != nil {
			keys = r.store.Folded
		}
	}
	// The work so far is worth more than a checkpoint of it.
	if err := checkpoint.Save(l.saver.Dir, state, keys); err != nil {
		l.notice(fmt.Sprintf("no checkpoint was saved, and any earlier one stands: %v", err))
	} else {
		l.notice("saved a checkpoint in " + l.saver.Dir)
	}
	l.saver.schedule(time.Since(start))
}

// resume takes up the job's checkpoint, and reports whether there was one.
func (l *leader) resume() (bool, error) {
	dir := l.saver.Dir
	if dir == "" {
		return false, nil
	}
	found, err := checkpoint.Load(dir, l.restore, func(chunk []uint64) error {
		if l.round == nil || l.round.store == nil || len(chunk)%l.sets.Words != 0 {
			return checkpoint.Damaged(dir, errors.New("it has keys that do not fit"))
		}
		return l.round.store.Add(chunk)
	})
	if found && err == nil {
		l.notice("resuming from the checkpoint in " + dir)
	}
	l.saver.schedule(0)
	return found, err
}

func (l *leader) restore(s *checkpoint.State) error {
	dir := l.saver.Dir
	switch {
	case s.Options != l.options():
		return fault.Inputf("the checkpoint %s was made with other options (%s, not %s); use those, or give --checkpoint another directory",
			checkpoint.Path(dir), s.Options, l.options())
	case !bytes.Equal(s.Table, l.fingerprint()) || !slices.EqualFunc(s.Twins, l.folded.Twins, slices.Equal):
		return fault.Inputf("the checkpoint %s is of another table, or of this one read with other options; remove it, or give --checkpoint another directory",
			checkpoint.Path(dir))
	}
	l.strategy, l.auto.settled = job.Strategy(s.Strategy), s.Settled
	l.exactUpTo, l.size = s.ExactUpTo, s.Size
	l.sets = new(diffset.List)
	if err := l.sets.UnmarshalBinary(s.Sets); err != nil {
		return checkpoint.Damaged(dir, err)
	}
	if s.Batches > 0 {
		l.plan = &phase1.Plan{Batches: s.Batches, Order: s.RowOrder, Finished: bitset.From(s.Finished)}
	}
	defer func() { l.rounds = s.Rounds }()
	if len(s.Tasks) == 0 {
		return nil
	}
	l.openRound()
	r := l.round
	r.tasks, r.closed, r.bounded = nil, s.Closed, s.Bounded
	for _, task := range s.Tasks {
		r.tasks = append(r.tasks, phase2.Task(task))
	}
	var err error
	r.tally, err = keyset.DecodeTally(&l.problem.Shape, s.Tally)
	return checkpoint.Damaged(dir, errors.Join(err, r.learnt.UnmarshalBinary(s.Learnt)))
}
