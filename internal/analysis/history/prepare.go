package history

import (
	"context"
	"io"
	"os"
	"time"

	"hitucc/encode"
	"hitucc/internal/core/diffset"
	"hitucc/internal/source"
	"hitucc/internal/source/prepared"
)

// Sets finds the difference sets that version 1 of a table stores. It is
// collective, and the table and the sets are nil but on rank 0.
func (r Ranks) Sets(ctx context.Context, t *source.Loaded, nulls encode.NullRule) (*diffset.List, error) {
	if t == nil {
		return r.findSets(ctx, problem{})
	}
	return r.findSets(ctx, problem{t.Table, nulls, t.Known(nulls)})
}

// AdmitCreate refuses a table that Create has no room for.
func (r Ranks) AdmitCreate(t *source.Loaded) error {
	return r.Memory.Admit("writing the prepared table", prepared.CreateBytes(t.Exact, r.Threads))
}

// Create writes version 1 of a table that was read whole and hashed, with some options.
// Without sets, the search for them is left to the first update.
func Create(w io.Writer, t *source.Loaded, o source.Options, nulls encode.NullRule, label prepared.Label, sets *diffset.List, threads int) error {
	rules := t.Rules
	rules.Nulls, label.Types, label.Inputs = nulls, t.Types, inputsOf(t.Files, prepared.Input{Sheet: o.Sheet})
	return prepared.Create(w, t.Exact, rules, stamped(label), sets, threads)
}

// LockReplaced keeps updates away from a prepared file that is about to be
// replaced, and refuses to replace a history. The file is nil if there is none.
func LockReplaced(path string) (*os.File, error) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil, nil
	}
	file, err := prepared.Lock(path)
	if err != nil {
		return nil, err
	}
	return file, prepared.KeepHistory(path) // an update may have ended just before the lock
}

// inputsOf returns for each file an input like the given one.
func inputsOf(files []source.File, like prepared.Input) (inputs []prepared.Input) {
	for _, file := range files {
		like.Path, like.SHA256 = file.Path, file.SHA256
		inputs = append(inputs, like)
	}
	return inputs
}

// stamped returns the label of a version that is about to be written.
func stamped(label prepared.Label) prepared.Label {
	label.Recorded = time.Now().Truncate(time.Millisecond)
	return label
}
