package source

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"strings"
	"sync/atomic"
	"unicode/utf8"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"hitucc/internal/base/fault"
	"hitucc/internal/base/names"
	"hitucc/internal/base/option"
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
	failure  atomic.Pointer[error]
	replaced bool // decoding gave a replacement character
	release  func()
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
		r, err := gzip.NewReader(c.Reader)
		if err != nil {
			return c, c.broken("gzip", err)
		}
		return c, c.fromArchive("gzip", r)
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

// decode turns the content into UTF-8 without a byte order mark. A mark
// outranks the named encoding. Text taken for UTF-8 passes unchanged, valid or not.
func (c *content) decode(name string) error {
	decoder, err := decoderFor(name)
	if err != nil {
		return err
	}
	if c.startsWith("\xef\xbb\xbf") {
		_, _ = c.Discard(3) // cannot fail: the head is buffered
		c.head, c.offset = c.head[3:], 3
		return nil
	}
	if decoder == transform.Nop && !c.startsWith("\xff\xfe") && !c.startsWith("\xfe\xff") {
		return nil
	}
	c.changed = true
	decoded := transform.NewReader(c.Reader, unicode.BOMOverride(decoder))
	hasLines := bytes.ContainsAny(c.head, "\r\n")
	err = c.from(readerFunc(func(p []byte) (int, error) {
		n, err := decoded.Read(p)
		c.replaced = c.replaced || bytes.Contains(p[:n], []byte("\uFFFD"))
		return n, err
	}))
	// Other text taken for UTF-16 becomes one long line of ideographs, which would pass for a header.
	if err == nil && name != "" && hasLines && !bytes.ContainsFunc(c.head, func(r rune) bool { return r < utf8.RuneSelf }) {
		return fault.Inputf("%s has no separator or line end when read as %s; leave out %s, or name another", c.file.name, names.Quote(name), option.Encoding)
	}
	return err
}

// pythonEncodings are names that people know from Python and the WHATWG list lacks.
var pythonEncodings = map[string]string{"latin-1": "latin1", "utf-8-sig": "utf-8", "utf16": "utf-16", "cp932": "shift_jis", "mac-roman": "macintosh", "macroman": "macintosh"}

func decoderFor(name string) (transform.Transformer, error) {
	if name == "" {
		return transform.Nop, nil
	}
	if known, ok := pythonEncodings[strings.ToLower(name)]; ok {
		name = known
	}
	encoding, err := htmlindex.Get(name)
	if err != nil {
		return nil, fault.Inputf("%s %s is not known; some that are: utf-8, utf-16le, utf-16be, windows-1252, latin1, iso-8859-15, shift_jis, gbk", option.Encoding, names.Quote(name))
	}
	if encoding == unicode.UTF8 {
		return transform.Nop, nil
	}
	return encoding.NewDecoder(), nil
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

// whole returns the content for a format that is read at any offset. A pipe or
// an archive is taken into memory.
func (c *content) whole() (*io.SectionReader, error) {
	if section, ok := c.text().(*io.SectionReader); ok {
		return section, nil
	}
	data, err := io.ReadAll(c)
	return io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))), err
}
