package source

import (
	"cmp"
	"context"
	"sync/atomic"

	"hitucc/encode"
	"hitucc/internal/source/delimited"
	"hitucc/internal/source/parquetfile"
)

func (s *share) readParquet(ctx context.Context, c *content) error {
	data, err := c.spooled(ctx, 0)
	if err != nil {
		return err
	}
	f, err := parquetfile.Open(data, c.file.name)
	if err != nil {
		return err
	}
	var positions []int
	err = f.Choose(&s.columns.types, func(raw []string) (distinct []string, _ []bool, err error) {
		distinct, positions, err = s.positions(raw)
		return distinct, wantedOf(positions), err
	})
	if err != nil || s.headerOnly {
		return err
	}
	groups := s.ownGroups(f)
	blockRows, threads := max(1, s.BlockBytes/f.RowBytes()), max(1, s.Threads/max(1, len(groups)))
	errs := make([]error, len(groups))
	var failed atomic.Bool
	for i := 0; i < len(groups) && !failed.Load(); i++ {
		s.submit(func(*delimited.Coder) {
			errs[i] = f.ReadGroup(ctx, groups[i].number, blockRows, threads, func(block *encode.Table) error {
				return s.dealBlock(groups[i].stretch, reposition(block, positions))
			})
			if errs[i] != nil {
				failed.Store(true)
			}
		})
	}
	s.running.Wait()
	return cmp.Or(errs...)
}

// rowGroup stands for a part of its file's stretch, in proportion to its rows. In an
// archive, which only its owner unpacks, each stands for the whole.
type rowGroup struct {
	number int
	stretch
}

func (s *share) ownGroups(f *parquetfile.File) (own []rowGroup) {
	whole := s.plan.ofFile(s.index)
	for number := range f.Groups() {
		first, end := f.Group(number)
		if first == end {
			continue
		}
		part := whole
		if length := whole.to - whole.from; !s.content.changed {
			part = stretch{whole.from + scaled(length, first, f.Rows()), whole.from + scaled(length, end, f.Rows())}
		}
		if s.plan.owner(part) == s.comm.Rank() {
			own = append(own, rowGroup{number, part})
		}
	}
	return own
}
