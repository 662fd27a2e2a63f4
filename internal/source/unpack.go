package source

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"sync/atomic"

	"github.com/klauspost/compress/zstd"

	"hitucc/internal/base/fault"
	"hitucc/internal/source/charset"
)

// headSize is how much of the content tells its format.
const headSize = 4096

// content is a file's bytes, as far as they have been unpacked and decoded.
type content struct {
	*bufio.Reader
	file *file
	head []byte
	// changed says that the content is not just the file's bytes from offset on.
	changed bool
	offset  int64
	// failure is the first error of unpacking. It outranks what a reader
	// makes of the broken content.
	failure atomic.Pointer[error]
	decoder *charset.Decoder // nil for UTF-8
	release func()
}

// readerFunc makes a function an io.Reader.
type readerFunc func([]byte) (int, error)

func (read readerFunc) Read(p []byte) (int, error) { return read(p) }

// from makes r the content. Large reads bypass the buffer.
func (c *content) from(r io.Reader) error {
	c.Reader = bufio.NewReaderSize(r, 64<<10)
	head, err := c.Peek(headSize)
	c.head = bytes.Clone(head)
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

func (c *content) startsWith(prefix string) bool { return bytes.HasPrefix(c.head, []byte(prefix)) }

// unpack returns the content of a file, decompressed if it is gzip or zstd.
// The caller must call its release, also after an error.
func unpack(f *file) (*content, error) {
	c := &content{file: f, release: func() {}}
	if err := c.from(f); err != nil {
		return c, err
	}
	var header zstd.Header
	switch {
	case c.startsWith("\x1f\x8b"):
		return c, c.fromArchive("gzip", newGzipMembers(c.Reader))
	case c.startsWith("\x28\xb5\x2f\xfd"), header.Decode(c.head) == nil:
		r, err := zstd.NewReader(c.Reader, zstd.WithDecoderMaxWindow(maxZstdWindow))
		if err != nil {
			return c, err
		}
		c.release = r.Close
		return c, c.fromArchive("zstd", r)
	}
	return c, nil
}

// maxZstdWindow is that of zstd --long=31, the largest that zstd writes.
const maxZstdWindow = 1 << 31

func (c *content) fromArchive(kind string, r io.Reader) error {
	c.changed = true
	return c.from(readerFunc(func(p []byte) (int, error) {
		n, err := r.Read(p)
		if err != nil && !errors.Is(err, io.EOF) {
			err = c.broken(kind, err)
		}
		return n, err
	}))
}

// broken records why an archive failed. The result is never
// io.ErrUnexpectedEOF, which a reader could take for the end of the file.
func (c *content) broken(kind string, err error) error {
	switch {
	case fault.Status(err) == fault.BadInput: // the file itself could not be read
	case errors.Is(err, io.ErrUnexpectedEOF):
		err = fault.Inputf("%s: the %s archive is cut off; copy or export it again", c.file.name, kind)
	default:
		err = fault.Inputf("%s: the %s archive is damaged (%s); copy or export it again", c.file.name, kind, err.Error())
	}
	c.failure.CompareAndSwap(nil, &err)
	return err
}

// text returns the content, as an *io.SectionReader if it is a stretch of a
// regular file, which threads can then read side by side.
func (c *content) text() io.Reader {
	if c.file.regular == nil || c.changed {
		return c.Reader
	}
	c.file.meter.done.Store(c.file.before + c.offset)
	return io.NewSectionReader(c.file, c.offset, c.file.regular.Size()-c.offset)
}
