package xlsx

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"encoding/xml"
	"errors"
	"io"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// part is one XML file of a workbook, read a token at a time within the limits.
type part struct {
	decoder *xml.Decoder
	input   tokenLimiter
	open    []xml.Name // the elements that have begun and not ended
	tokens  int
	tick    func() error
}

// newPart takes UTF-8 or UTF-16, and calls tick now and then.
func newPart(content io.Reader, tick func() error) *part {
	p := &part{input: tokenLimiter{Reader: asUTF8(content), lastOpen: -1}, tick: tick}
	p.decoder = xml.NewDecoder(&p.input)
	p.decoder.CharsetReader = func(declared string, decoded io.Reader) (io.Reader, error) {
		if !strings.HasPrefix(strings.ToLower(declared), "utf-16") {
			return nil, errors.New("a workbook must be in UTF-8 or UTF-16")
		}
		return decoded, nil
	}
	return p
}

func (p *part) token() (xml.Token, error) {
	if p.tokens++; p.tokens%(16<<10) == 0 {
		if err := p.tick(); err != nil {
			return nil, err
		}
	}
	p.input.start = p.decoder.InputOffset()
	token, err := p.decoder.RawToken() // Token would keep a second stack, and look up namespaces
	switch token := token.(type) {
	case xml.StartElement:
		if p.open = append(p.open, token.Name); len(p.open) > maxDepth {
			return nil, pastLimit("its XML is nested deeper than the limit of %d", maxDepth)
		}
		if len(token.Attr) > maxAttributes {
			return nil, pastLimit("an XML tag has more than the limit of %d attributes", maxAttributes)
		}
	case xml.EndElement:
		if len(p.open) == 0 || p.open[len(p.open)-1] != token.Name {
			return nil, errors.New("an XML end tag does not fit its start")
		}
		p.open = p.open[:len(p.open)-1]
	}
	if errors.Is(err, io.EOF) && len(p.open) > 0 {
		return nil, io.ErrUnexpectedEOF
	}
	return token, err
}

// elements calls visit for each start tag up to the end of the part. Visit may consume the element.
func (p *part) elements(visit func(xml.StartElement) error) error {
	for {
		token, err := p.token()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		if start, ok := token.(xml.StartElement); ok {
			if err := visit(start); err != nil {
				return err
			}
		}
	}
}

// skip consumes the rest of the innermost open element.
func (p *part) skip() (err error) {
	for depth := len(p.open); len(p.open) >= depth && err == nil; {
		_, err = p.token()
	}
	return err
}

// at reports whether the open elements below the root are just these.
func (p *part) at(path ...string) bool {
	return slices.EqualFunc(p.open[1:], path, func(open xml.Name, name string) bool { return open.Local == name })
}

func attribute(start xml.StartElement, name string) string {
	for _, a := range start.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

// tokenLimiter fails on a token that is too long, before the decoder holds it whole.
// The decoder asks for more only when the token has taken all bytes so far.
type tokenLimiter struct {
	io.Reader
	start, lastOpen, end int64 // the offsets of the token, of the last "<", and of the next byte
}

func (l *tokenLimiter) Read(p []byte) (int, error) {
	switch length, isMarkup := l.end-l.start, l.lastOpen >= l.start; {
	case isMarkup && length > maxTag:
		return 0, pastLimit("an XML tag is longer than the limit of %d MiB", maxTag>>20)
	case length > maxText:
		return 0, errLongCell
	}
	n, err := l.Reader.Read(p)
	if i := bytes.LastIndexByte(p[:n], '<'); i >= 0 {
		l.lastOpen = l.end + int64(i)
	}
	l.end += int64(n)
	return n, err
}

// asUTF8 tells UTF-16 by its byte order mark, or by the "<" that XML starts with.
func asUTF8(content io.Reader) io.Reader {
	buffered := bufio.NewReader(content)
	switch head, _ := buffered.Peek(2); string(head) { // an error comes again at the next read
	case "\xff\xfe", "<\x00":
		return &utf16Reader{units: buffered, order: binary.LittleEndian}
	case "\xfe\xff", "\x00<":
		return &utf16Reader{units: buffered, order: binary.BigEndian}
	}
	return buffered
}

// utf16Reader fails on half a surrogate pair. The decoder of x/text gives U+FFFD
// for each, and so would make unequal values equal.
type utf16Reader struct {
	units io.Reader
	order binary.ByteOrder
	unit  [2]byte
}

// Read needs room for one character.
func (r *utf16Reader) Read(p []byte) (n int, err error) {
	for n+utf8.UTFMax <= len(p) {
		c, err := r.next()
		if err != nil {
			return n, err
		}
		if utf16.IsSurrogate(c) {
			low, _ := r.next() // without one, the pair is broken
			if c = utf16.DecodeRune(c, low); c == utf8.RuneError {
				return n, errors.New("invalid UTF-16")
			}
		}
		n += utf8.EncodeRune(p[n:], c)
	}
	return n, nil
}

func (r *utf16Reader) next() (rune, error) {
	if _, err := io.ReadFull(r.units, r.unit[:]); err != nil {
		return 0, err
	}
	return rune(r.order.Uint16(r.unit[:])), nil
}
