package encode

import (
	"bytes"
	"encoding/binary"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// caseFolder has no state, so all goroutines share it.
var caseFolder = cases.Fold()

// normaliser gives the normal form of a text: the same for all texts that are equal under its rules.
type normaliser struct {
	trim, fold         bool
	folded, decomposed []byte
}

// normalise returns the text itself, a part of it, or memory that the next call reuses.
func (s *normaliser) normalise(text []byte) []byte {
	if s.trim {
		text = bytes.TrimSpace(text)
	}
	if !s.fold {
		return text
	}
	s.folded = append(s.folded[:0], text...)
	if !lowerASCII(s.folded) && !isFolded(s.folded) {
		s.decomposed = norm.NFD.Append(s.decomposed[:0], text...)
		s.folded = norm.NFC.Append(s.folded[:0], caseFolder.Bytes(s.decomposed)...)
		lowerCherokee(s.folded)
	}
	return s.folded
}

// isFolded reports whether text is known to be in normal form, as most text is
// once its ASCII letters are lower case.
func isFolded(text []byte) bool {
	unchanged, _ := caseFolder.Span(text, true)
	return unchanged == len(text) && norm.NFC.QuickSpan(text) == len(text)
}

// lowerASCII makes A to Z lower case, eight bytes at a time, and reports whether all of text is ASCII.
func lowerASCII(text []byte) bool {
	const ones, tops = 0x0101010101010101, 0x8080808080808080
	var seen uint64
	for ; len(text) >= 8; text = text[8:] {
		word := binary.LittleEndian.Uint64(text)
		low := word &^ tops
		capitals := (low + ones*(0x80-'A')) &^ (low + ones*(0x7f-'Z')) &^ word & tops
		binary.LittleEndian.PutUint64(text, word|capitals>>2)
		seen |= word
	}
	for i, b := range text {
		if b-'A' < 26 {
			text[i] += 'a' - 'A'
		}
		seen |= uint64(b)
	}
	return seen&tops == 0
}
