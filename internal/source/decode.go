package source

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"hitucc/internal/base/fault"
	"hitucc/internal/base/names"
	"hitucc/internal/base/option"
	"hitucc/internal/source/charset"
)

var byteOrderMarks = map[string]encoding.Encoding{
	"\xef\xbb\xbf": unicode.UTF8,
	"\xff\xfe":     unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
	"\xfe\xff":     unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
}

// decode turns the content into UTF-8 without a byte order mark. A mark
// outranks the named encoding. Text taken for UTF-8 passes unchanged, valid or not.
func (c *content) decode(name string) error {
	from, err := encodingNamed(name)
	if err != nil {
		return err
	}
	for mark, marked := range byteOrderMarks {
		if c.startsWith(mark) {
			_, _ = c.Discard(len(mark)) // cannot fail: the head is buffered
			from, c.head, c.offset = marked, c.head[len(mark):], int64(len(mark))
			break
		}
	}
	if from == unicode.UTF8 {
		return nil
	}
	c.changed, c.decoder = true, charset.NewDecoder(from)
	hasLines := bytes.ContainsAny(c.head, "\r\n")
	err = c.from(transform.NewReader(c.Reader, c.decoder))
	// Other text taken for UTF-16 becomes one long line of ideographs, which would pass for a header.
	if err == nil && name != "" && hasLines && !bytes.ContainsFunc(c.head, func(r rune) bool { return r < utf8.RuneSelf }) {
		return fault.Inputf("%s has no separator or line end when read as %s; leave out %s, or name another", c.file.name, names.Quote(name), option.Encoding)
	}
	return err
}

// pythonEncodings are names that people know from Python and the WHATWG list lacks.
var pythonEncodings = map[string]string{"latin-1": "latin1", "utf-8-sig": "utf-8", "utf16": "utf-16", "cp932": "shift_jis", "mac-roman": "macintosh", "macroman": "macintosh"}

func encodingNamed(name string) (encoding.Encoding, error) {
	if name == "" {
		return unicode.UTF8, nil
	}
	if known, ok := pythonEncodings[strings.ToLower(name)]; ok {
		name = known
	}
	named, err := htmlindex.Get(name)
	if err != nil || named == encoding.Replacement { // which stands for those that the standard does not decode
		return nil, fault.Inputf("%s %s is not known; some that are: utf-8, utf-16le, utf-16be, windows-1252, latin1, iso-8859-15, shift_jis, gbk", option.Encoding, names.Quote(name))
	}
	return named, nil
}
