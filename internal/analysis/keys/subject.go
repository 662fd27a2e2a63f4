package keys

import (
	"cmp"
	"context"
	"runtime"

	"hitucc/encode"
	"hitucc/internal/base/fault"
	"hitucc/internal/base/memory"
	"hitucc/internal/base/names"
	"hitucc/internal/base/option"
	"hitucc/internal/core/check"
	"hitucc/internal/source"
)

// Subject is a loaded table, made ready for a request.
type Subject struct {
	source.Loaded // without Exact
	// Request includes the rules that a prepared table has brought.
	Request   Request
	Choice    encode.Choice
	Folded    *encode.Folded // the table as it is searched
	Tolerance int            // in rows

	confirmed check.Confirmed // the near-keys that rank 0 has checked
}

// Load reads the columns that a valid job needs, and folds them. It runs on rank 0.
func Load(ctx context.Context, j Job) (*Subject, error) {
	r, threads := j.Request, j.Tuning.ThreadsAlone()
	// As this runs on the header, a wrong name is refused before the rows are read.
	toCode := func(all []string) ([]int, error) {
		choice, err := r.choose(all)
		if err == nil && j.Hooks.Header != nil {
			err = j.Hooks.Header(all, choice.Use)
		}
		if r.DistinctRows {
			return nil, err // whole rows are compared
		}
		return choice.Use, err
	}
	loaded, err := j.Source.Load(ctx, source.Reading{Options: r.Input, Threads: threads, Memory: j.Tuning.RootMemory, Select: toCode})
	if err != nil {
		return nil, err
	}
	s := &Subject{Loaded: *loaded, Request: applied(r, loaded)}
	s.Exact = nil
	if s.Choice, err = s.Request.choose(s.Table.Names); err != nil {
		return nil, err
	}
	for _, position := range s.Choice.Require {
		if s.Choice.Nulls == encode.NullsForbid && s.Table.Column(position).Null != encode.NoNull {
			return nil, fault.Inputf("column %q is required, but holds a null, which %s forbid rules out; drop it from %s or choose another null rule",
				s.Table.Names[position], option.Nulls, option.Require)
		}
	}
	// The reader's buffers are garbage now, and cheaper to use again than fresh pages are.
	runtime.GC()
	if err := s.admitFold(memory.Bound(j.Tuning.RootMemory), threads); err != nil {
		return nil, err
	}
	s.Folded = s.Table.Fold(s.Choice, threads)
	if s.Tolerance, err = toleratedRows(r.Tolerance, s.Folded.Rows); err == nil && j.Hooks.Loaded != nil {
		err = j.Hooks.Loaded(s)
	}
	return s, err
}

// applied returns the request with the rules that the table was read under.
func applied(r Request, loaded *source.Loaded) Request {
	text := loaded.Rules.Text
	r.Nulls, r.Input.Trim, r.Input.IgnoreCase = loaded.NullRule(r.Nulls), text.Trim, text.IgnoreCase
	if !text.Equal(r.Input.Rules(loaded.Rules.Format)) {
		r.Input.Nulls = text.Nulls
	}
	return r
}

// Width returns the number of columns in use.
func (s *Subject) Width() int { return cmp.Or(len(s.Choice.Use), len(s.Table.Columns)) }

// Record is how a result came about, as JSON documents state it.
type Record struct {
	ProgramVersion string        `json:"program_version"`
	Inputs         []source.File `json:"inputs"`
	Options        Request       `json:"options"`
}

// Record describes a run of the given release on the subject.
func (s *Subject) Record(version string) Record {
	r := Record{ProgramVersion: version, Inputs: s.Files, Options: s.Request}
	for _, list := range []*[]string{&r.Options.Columns, &r.Options.Exclude, &r.Options.Require} {
		*list = names.Map(*list, names.Valid)
	}
	return r
}
