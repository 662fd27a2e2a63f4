package rank

import (
	"context"

	"hitucc/collective"
	"hitucc/encode"
	"hitucc/internal/analysis/keys"
	"hitucc/internal/engine"
	"hitucc/internal/engine/checkpoint"
)

// Find is the program that each rank runs. It is collective, gives all ranks the
// same error, and gives rank 0 the outcome.
//
// Find serves the hitucc command and is not part of the API. Use Run.
func Find(ctx context.Context, c *collective.Comm, j keys.Job) (*keys.Outcome, error) {
	e := engine.New(c, j.Tuning, j.Hooks.Hooks)

	// Rank 0 checks the job, and reads, codes and folds the table.
	var subject *keys.Subject
	var table *encode.Folded
	if err := c.OnRoot(func() (err error) {
		if err := j.Validate(); err != nil {
			return err
		}
		if err := checkpoint.Prepare(j.Tuning.CheckpointDir); err != nil {
			return err
		}
		if subject, err = keys.Load(ctx, j); err == nil {
			table = subject.Folded
		}
		return err
	}); err != nil {
		return nil, err
	}
	e.SetTable(table)

	// All ranks find the difference sets, and from those the keys.
	result, err := e.Search(ctx, keys.Target(c, subject, j.Hooks))
	e.Close()
	if result == nil {
		return nil, err
	}

	// Rank 0 has the keys, or finds out why there are none.
	return subject.Explain(result), nil
}
