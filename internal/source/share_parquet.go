package source

import (
	"cmp"
	"context"
	"sync/atomic"

	"hitucc/encode"
	"hitucc/internal/source/delimited"
	"hitucc/internal/source/parquetfile"
)

// readParquet reads the row groups that this rank owns. Each stands for a part of the
// file's stretch, in proportion to its rows.
func (s *share) readParquet(ctx context.Context, c *content) error {
	data, err := c.whole()
	if err != nil {
		return err
	}
	f, err := parquetfile.Open(data, c.file.name)
	if err != nil {
		return err
	}
	var positions []int
	err = f.Choose(func(raw []string) (distinct []string, _ []bool, err error) {
		distinct, positions, err = s.positions(raw)
		return distinct, wantedOf(positions), err
	})
	if err != nil || s.headerOnly {
		return err
	}
	whole := s.plan.ofFile(s.index)
	var groups []int
	var parts []stretch
	for group := range f.Groups() {
		first, end := f.Group(group)
		if first == end {
			continue
		}
		part := whole
		if length := whole.to - whole.from; !c.changed {
			part = stretch{whole.from + scaled(length, first, f.Rows()), whole.from + scaled(length, end, f.Rows())}
		}
		if s.plan.owner(part) == s.comm.Rank() {
			groups, parts = append(groups, group), append(parts, part)
		}
	}
	errs := make([]error, len(groups))
	blockRows, threads := max(1, s.BlockBytes/f.RowBytes()), max(1, s.Threads/max(1, len(groups)))
	var failed atomic.Bool
	for i, group := range groups {
		if failed.Load() {
			break
		}
		s.submit(func(*delimited.Coder) {
			errs[i] = f.ReadGroup(ctx, group, blockRows, threads, func(block *encode.Table) error {
				return s.dealBlock(parts[i], reposition(block, positions))
			})
			if errs[i] != nil {
				failed.Store(true)
			}
		})
	}
	s.running.Wait()
	return cmp.Or(errs...)
}
