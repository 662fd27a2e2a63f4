package encode

// The case folding of golang.org/x/text swaps Cherokee's two cases, and so never merges them.

import (
	"bytes"
	"unicode"
	"unicode/utf8"
)

// cherokeeStarts are the first two bytes of all Cherokee letters, and of a few other characters.
var cherokeeStarts = [][]byte{{0xe1, 0x8e}, {0xe1, 0x8f}, {0xea, 0xad}, {0xea, 0xae}}

func isCherokee(r rune) bool { return r >= 0x13a0 && unicode.Is(unicode.Cherokee, r) }

// HasCherokee reports whether text has a Cherokee letter.
func HasCherokee(text []byte) bool {
	for _, start := range cherokeeStarts {
		if bytes.Contains(text, start) {
			return bytes.ContainsFunc(text, isCherokee)
		}
	}
	return false
}

// lowerCherokee makes Cherokee letters small, in place: both cases have three bytes.
func lowerCherokee(text []byte) {
	if bytes.IndexByte(text, 0xe1) < 0 { // as all capitals start
		return
	}
	for len(text) > 0 {
		r, size := utf8.DecodeRune(text)
		if isCherokee(r) {
			utf8.EncodeRune(text, unicode.ToLower(r))
		}
		text = text[size:]
	}
}
