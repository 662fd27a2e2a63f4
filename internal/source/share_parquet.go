package source

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"sync/atomic"

	"hitucc/encode"
	"hitucc/internal/base/fault"
	"hitucc/internal/base/spill"
	"hitucc/internal/source/delimited"
	"hitucc/internal/source/parquetfile"
)

func (s *share) readParquet(ctx context.Context, c *content) error {
	data, err := c.spooled(ctx)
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

// spooled is whole in bounded memory: a pipe or an archive goes to a temporary file,
// which lasts until the context ends.
func (c *content) spooled(ctx context.Context) (*io.SectionReader, error) {
	if section, ok := c.text().(*io.SectionReader); ok {
		return section, nil
	}
	var size int64
	spool, err := spill.Create(os.TempDir())
	if err == nil {
		context.AfterFunc(ctx, func() { _ = spool.Close() })
		size, err = io.Copy(spool, c)
	}
	if err != nil && fault.Status(err) != fault.BadInput {
		return nil, fmt.Errorf("cannot copy %s to a temporary file in %s: %w; %w", c.file.name, os.TempDir(), fault.Reason(err), spill.ErrNoRoom)
	}
	return io.NewSectionReader(spool, 0, size), err
}
