// Package request holds what a user asks of a search for keys, in the form
// that a JSON result records, and turns it into a job.
package request

import (
	"context"
	"slices"

	"hitucc/encode"
	"hitucc/internal/base/fault"
	"hitucc/internal/base/names"
	"hitucc/internal/job"
	"hitucc/internal/source"
)

// Request is every option that bears on which keys are listed, and in which
// order. How the work is done (ranks, threads, strategy, search) is not part
// of it. Columns stand as the user gave them. The JSON names are a promise.
type Request struct {
	Input source.Options `json:"input"`

	DistinctRows bool            `json:"distinct_rows,omitempty"`
	Columns      []string        `json:"columns,omitempty"`
	Exclude      []string        `json:"exclude,omitempty"`
	Nulls        encode.NullRule `json:"nulls,omitempty"`
	Require      []string        `json:"require,omitempty"`

	// Tolerance is a number of rows, or a percentage such as "0.5%".
	Tolerance string `json:"tolerance,omitempty"`
	MaxSize   int    `json:"max_size,omitempty"`
	Limit     int    `json:"limit,omitempty"`
	Top       int    `json:"top,omitempty"`
	Unsorted  bool   `json:"unsorted,omitempty"`
}

// Loader reads the tables of a request with the given options.
type Loader func(context.Context, source.Reading) (*source.Loaded, error)

// Job returns the search that the request describes, or says why it makes no
// sense. The caller adds how the work is done. The job calls load on rank 0.
func (r Request) Job(load Loader) (job.Job, error) {
	j := job.Job{MaxSize: r.MaxSize, Limit: r.Limit}
	switch {
	case r.MaxSize < 0 || r.Limit < 0 || r.Top < 0:
		return j, fault.Inputf("--max-size, --limit and --top cannot be negative")
	case !slices.Contains([]encode.NullRule{"", encode.NullsEqual, encode.NullsDistinct, encode.NullsForbid}, r.Nulls):
		return j, fault.Inputf("there is no null rule %s", names.Quote(string(r.Nulls)))
	case r.Top > 0 && r.Unsorted:
		return j, fault.Inputf("--top ranks the keys, so they cannot be --unsorted; drop one of the two")
	}
	if r.Tolerance != "" {
		tolerance, err := parseTolerance(r.Tolerance)
		if err != nil {
			return j, err
		}
		j.Tolerance = &tolerance
	}
	known := new(job.Known) // a prepared table fills it
	j.Known = known
	j.Load = func(ctx context.Context) (*encode.Table, encode.Choice, error) {
		options := source.Reading{Options: r.Input}
		options.Select = r.toCode
		loaded, err := load(ctx, options)
		if err != nil {
			return nil, encode.Choice{}, err
		}
		choice, err := r.Choice(loaded.Table.Names)
		choice.Nulls = loaded.NullRule(r.Nulls)
		if r.Tolerance == "" {
			*known = loaded.Known(choice.Nulls)
		}
		return loaded.Table, choice, err
	}
	return j, nil
}

// Applied returns the request with the rules that the table was read under,
// some of which a prepared table may have brought.
func (r Request) Applied(loaded *source.Loaded) Request {
	text := loaded.Rules.Text
	r.Nulls, r.Input.Trim, r.Input.IgnoreCase = loaded.NullRule(r.Nulls), text.Trim, text.IgnoreCase
	if !text.Equal(r.Input.Rules(loaded.Rules.Format)) {
		r.Input.Nulls = text.Nulls
	}
	return r
}

// toCode returns the positions that must be read, or nil for all. As it runs
// on the header, a wrong name is refused before the rows are read.
func (r Request) toCode(all []string) ([]int, error) {
	choice, err := r.Choice(all)
	if r.DistinctRows {
		return nil, err
	}
	return choice.Use, err
}

// Choice finds the request's columns among those of a table.
func (r Request) Choice(all []string) (encode.Choice, error) {
	choice := encode.Choice{DistinctRows: r.DistinctRows, Nulls: r.Nulls}
	chosen, err := resolve("--columns", all, r.Columns)
	if err != nil {
		return choice, err
	}
	excluded, err := resolve("--exclude", all, r.Exclude)
	if err != nil {
		return choice, err
	}
	if choice.Require, err = resolve("--require", all, r.Require); err != nil {
		return choice, err
	}
	if chosen == nil && excluded == nil {
		return choice, nil
	}
	for position, name := range all {
		_, isChosen := slices.BinarySearch(chosen, position)
		_, isExcluded := slices.BinarySearch(excluded, position)
		_, isRequired := slices.BinarySearch(choice.Require, position)
		switch {
		case !isExcluded && (isChosen || chosen == nil):
			choice.Use = append(choice.Use, position)
		case isRequired && isExcluded:
			return choice, fault.Inputf("column %s is both required and excluded; drop it from --require or --exclude", names.Quote(name))
		case isRequired:
			return choice, fault.Inputf("column %s is required, but --columns leaves it out; add it there or drop it from --require", names.Quote(name))
		}
	}
	if choice.Use == nil {
		return choice, fault.Inputf("--exclude leaves no column to make keys of")
	}
	return choice, nil
}

// resolve returns ascending positions, or nil if none are given.
func resolve(flag string, all, given []string) ([]int, error) {
	positions, err := names.Resolve(all, given)
	if err != nil {
		return nil, fault.Inputf("%s: %w", flag, err)
	}
	return slices.Sorted(slices.Values(positions)), nil
}
