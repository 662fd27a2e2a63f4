// Package charset decodes text to UTF-8 without making different texts equal.
//
// The decoders of golang.org/x/text turn all that they do not know into U+FFFD. Here
// each such byte b is kept as the surrogate U+DC00+b, as in Python's surrogateescape.
// Its three bytes are in no valid UTF-8, and none is ASCII, so it passes neither for a
// character nor for a separator. Prepared tables store them, so the rule must not change.
//
// The library decodes a buffer at a time. Only a buffer in which it may have lost
// something is decoded again, a character at a time.
package charset

import (
	"bytes"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/transform"
)

// longest is the most bytes of a character or a shift sequence, in any encoding.
const longest = 4

var replacement = []byte("\uFFFD")

// Decoder is a transform.Transformer for one text.
type Decoder struct {
	// Doubtful says that the text has had bytes that are no character, or U+FFFD itself.
	Doubtful bool

	library     transform.Transformer // has no state
	replacement []byte                // U+FFFD in the encoding, if it has that
	singleByte  bool
	ascii       bool // a character that starts with an ASCII byte is that byte
	gb18030     bool
	shifts      *shifts // of ISO-2022-JP
	text        []byte  // of one character
}

// NewDecoder takes an encoding of the WHATWG standard, and UTF-16 only as one that ignores byte order marks.
func NewDecoder(from encoding.Encoding) *Decoder {
	d := &Decoder{gb18030: from == simplifiedchinese.GB18030, text: make([]byte, 0, 3*longest)}
	if from == japanese.ISO2022JP {
		from, d.shifts = japanese.EUCJP, new(shifts)
	}
	d.library = from.NewDecoder()
	d.replacement, _ = from.NewEncoder().Bytes(replacement)
	a, _ := from.NewEncoder().String("a")
	d.ascii = a == "a" && d.shifts == nil
	_, d.singleByte = from.(*charmap.Charmap)
	d.singleByte = d.singleByte || from == charmap.ISO8859_8I
	return d
}

// Reset starts another text.
func (d *Decoder) Reset() {
	if d.shifts != nil {
		*d.shifts = shifts{}
	}
}

// Transform implements transform.Transformer.
func (d *Decoder) Transform(dst, src []byte, atEOF bool) (nDst, nSrc int, err error) {
	if d.shifts == nil {
		nDst, nSrc, err = d.library.Transform(dst, src, atEOF)
		if !bytes.Contains(dst[:nDst], replacement) && (!d.gb18030 || !hasFalseQuad(src[:nSrc])) {
			return nDst, nSrc, err
		}
	}
	for nDst, nSrc = 0, 0; nSrc < len(src); {
		if len(src)-nSrc < longest && !atEOF {
			return nDst, nSrc, transform.ErrShortSrc
		}
		if len(dst)-nDst < cap(d.text) {
			return nDst, nSrc, transform.ErrShortDst
		}
		if d.ascii && src[nSrc] < utf8.RuneSelf {
			dst[nDst] = src[nSrc]
			nDst, nSrc = nDst+1, nSrc+1
			continue
		}
		var size int
		if next := src[nSrc:min(len(src), nSrc+longest)]; d.shifts != nil {
			size = d.shiftedCharacter(next)
		} else {
			size = d.character(next)
		}
		nDst, nSrc = nDst+copy(dst[nDst:], d.text), nSrc+size
	}
	return nDst, nSrc, nil
}

// character decodes the first character of src into text, and returns its size in src.
func (d *Decoder) character(src []byte) (size int) {
	if d.gb18030 && hasFalseQuad(src) {
		src = src[:1]
	}
	// The least room in which the library decodes anything holds just one character.
	for room := 1; size == 0 && room <= utf8.UTFMax; room++ {
		var n int
		n, size, _ = d.library.Transform(d.text[:room], src, true) // it can only be short of room
		d.text = d.text[:n]
	}
	if !bytes.Equal(d.text, replacement) {
		return size
	}
	switch d.Doubtful = true; {
	case bytes.Equal(src[:size], d.replacement):
	case d.singleByte && src[0] < 0xa0: // the standard has the control characters of Latin-1 here
		d.text = utf8.AppendRune(d.text[:0], rune(src[0]))
	default:
		d.keep(src[:size]...)
	}
	return size
}

// keep makes text stand for bytes that are no character.
func (d *Decoder) keep(undecoded ...byte) {
	d.Doubtful, d.text = true, d.text[:0]
	for _, b := range undecoded {
		d.text = append(d.text, 0xed, 0xb0|b>>6, 0x80|b&0x3f)
	}
}

// hasFalseQuad looks for four bytes that the library takes for a character of GB18030,
// although the second is one of : ; < = > ? and no digit.
func hasFalseQuad(src []byte) bool {
	for i := 0; i+longest <= len(src); i++ {
		if src[i+1]-':' <= '?'-':' && src[i]-0x81 < 0x7e && src[i+2] > 0x80 && src[i+3]-'0' <= 9 {
			return true
		}
	}
	return false
}
