package source

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"hash"
	"io"
	"os"
	"sync/atomic"

	"hitucc/internal/base/cputime"
	"hitucc/internal/base/fault"
	"hitucc/internal/base/memory"
	"hitucc/internal/base/names"
	"hitucc/internal/source/database"
)

const stdinPath = "-"

// DisplayName returns what a message calls the input at path.
func DisplayName(path string) string {
	if path == stdinPath {
		return "standard input"
	}
	return names.Printable(database.WithoutPassword(path))
}

// meter counts the stored bytes that have been read, over all files.
type meter struct {
	done   atomic.Int64
	total  int64
	report func(done, total int64)
	watch  *memory.Watch // may be nil
}

func (m *meter) tell() {
	if m.watch != nil {
		m.watch.Poll()
	}
	if m.report != nil {
		done := m.done.Load()
		if m.total > 0 {
			done = min(done, m.total) // some formats read a part twice
		}
		m.report(done, m.total)
	}
}

// file is an open input as it is stored. Its reads count on the meter, and fail
// once the context has ended.
type file struct {
	ctx    context.Context
	path   string
	name   string
	member string // as in Files
	meter  *meter
	before int64 // on the meter
	stream io.Reader
	guard  *guard // nil for a pipe
	// regular is set if the file can be read at any offset.
	regular *io.SectionReader
	digest  hash.Hash
	hashed  chan error // a regular file is hashed by a goroutine of its own
}

// open returns a file that stays open until the context ends.
func (l *loader) open(ctx context.Context, path string) (*file, error) {
	f := &file{ctx: ctx, path: path, name: DisplayName(path), meter: &l.meter, before: l.meter.done.Load(), stream: l.from.Stdin}
	if f.member = l.from.Member; f.member != "" {
		f.name = DisplayName(under(path, f.member))
	}
	ahead := l.from.ahead[path]
	if ahead != nil {
		delete(l.from.ahead, path)
		f.stream, f.guard = ahead.resume(ctx), ahead.guard
	} else if text, held := l.from.held[path]; held {
		f.stream = bytes.NewReader(text)
	} else if path != stdinPath {
		opened, err := openUntil(ctx, path)
		if err != nil {
			return nil, fault.CannotRead(f.name, err)
		}
		f.stream = opened
	} else if f.stream == nil {
		f.stream = os.Stdin
	}
	if ahead == nil {
		f.take()
	}
	if first, known := l.stamps[path]; known && f.guard != nil {
		f.guard.want = first
	}
	if l.from.Hash {
		f.startHash()
	}
	return f, nil
}

// take prepares the reading of a stream that has just been opened.
func (f *file) take() {
	if f.guard = guardOf(f.stream); f.guard == nil || f.guard.rest == nil {
		f.stream = interruptible(f.ctx, f.stream)
		return
	}
	f.regular = f.guard.rest
	f.stream = io.NewSectionReader(f.regular, 0, f.regular.Size())
}

// openUntil opens a file, and closes it when the context ends. That also ends
// the wait for the writer of a named pipe.
func openUntil(ctx context.Context, path string) (*os.File, error) {
	var opened *os.File
	done := make(chan error, 1)
	go func() {
		var err error
		if opened, err = os.Open(path); err == nil {
			context.AfterFunc(ctx, func() { _ = opened.Close() })
		}
		done <- err
	}()
	select {
	case err := <-done:
		return opened, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// interruptible returns a reader that stops waiting for r when the context ends.
func interruptible(ctx context.Context, r io.Reader) io.Reader {
	out, in := io.Pipe()
	context.AfterFunc(ctx, func() { in.CloseWithError(ctx.Err()) })
	go func() {
		_, err := io.Copy(in, r)
		in.CloseWithError(err)
	}()
	return out
}

func (f *file) startHash() {
	f.digest = sha256.New()
	if f.regular == nil {
		f.stream = io.TeeReader(f.stream, f.digest)
		return
	}
	f.hashed = make(chan error, 1)
	go cputime.Work(func() {
		_, err := io.CopyBuffer(f.digest, io.NewSectionReader(f.regular, 0, f.regular.Size()), make([]byte, 256<<10))
		f.hashed <- err
	})
}

// sum returns the hash of a file that has been read, or "" if none was asked for.
func (f *file) sum() (string, error) {
	if f.digest == nil {
		return "", nil
	}
	if f.hashed != nil {
		if err := <-f.hashed; err != nil {
			return "", fault.CannotRead(f.name, err)
		}
	}
	return hex.EncodeToString(f.digest.Sum(nil)), nil
}

func (f *file) Read(p []byte) (int, error) {
	if err := f.ctx.Err(); err != nil {
		return 0, err
	}
	return f.count(f.stream.Read(p))
}

func (f *file) ReadAt(p []byte, offset int64) (int, error) {
	if err := f.ctx.Err(); err != nil {
		return 0, err
	}
	return f.count(f.regular.ReadAt(p, offset))
}

func (f *file) count(n int, err error) (int, error) {
	f.meter.done.Add(int64(n))
	if err != nil && !errors.Is(err, io.EOF) {
		err = fault.CannotRead(f.name, err)
	}
	return n, err
}
