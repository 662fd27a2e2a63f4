package source

// The types of columns pass from file to file, from rank to rank, and
// through a prepared table. typed/join.go says why.

import (
	"context"
	"slices"

	"hitucc/collective"
	"hitucc/encode"
	"hitucc/internal/base/cputime"
	"hitucc/internal/source/typed"
)

// startTypes begins with those of the prepared table that the rows will join.
func (l *loader) startTypes() error {
	onto := l.Onto
	if onto == nil {
		return nil
	}
	if l.spellsAsBefore() {
		l.layout.types.Former = func(name string) (*encode.Values, error) { return onto.Dictionary(slices.Index(onto.Names, name)) }
	}
	types := l.OntoTypes
	if types == nil {
		types = onto.Latest().Types
	}
	stored, err := typed.DecodeColumns(onto.Name(), types)
	l.layout.types.Set(stored)
	return err
}

// addSpeltTypes takes the types that a prepared table records.
func (l *loader) addSpeltTypes(file string, texts map[string]string) error {
	stored, err := typed.DecodeColumns(file, texts)
	if err != nil || texts == nil {
		return err
	}
	err = l.layout.types.AddSpelt(file, stored)
	l.Types = l.layout.types.Columns().Encode()
	return err
}

// agreeOnTypes gives every rank the types that reading the files in order would end with.
// Mostly the first file settles them. Otherwise each rank looks at the footers of its own files.
func (s *spreader) agreeOnTypes(ctx context.Context) {
	c, p, types := s.comm, &s.plan, &s.layout.types
	if types.Set(p.Types); p.Types.Settled() || len(p.Paths) == 1 {
		return
	}
	cputime.Work(func() {
		for _, file := range p.filesOf(c.Rank()) {
			if p.owner(p.ofFile(file)) == c.Rank() && ctx.Err() == nil && !types.Columns().Settled() {
				sh := s.newShare(file)
				sh.headerOnly = true
				_ = sh.readFile(ctx, sh.from.Paths[file]) // the pass will meet the error in its place
			}
		}
	})
	types.Set(collective.BroadcastValue(c, collective.ReduceValue(c, types.Columns(), typed.Columns.Join)))
}
