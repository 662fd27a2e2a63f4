package source

import "context"

// Func makes a function a Source, as to change how another one reads.
type Func func(context.Context, Reading) (*Loaded, error)

// Load calls the function.
func (f Func) Load(ctx context.Context, r Reading) (*Loaded, error) { return f(ctx, r) }
