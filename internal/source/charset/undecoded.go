package charset

import "bytes"

// Blur returns a decoded text with one U+FFFD for each run of what may have been no
// character: kept bytes, the control characters 80 to 9F, and U+FFFD itself. A text
// thus has the blur of what a decoder that replaces such bytes makes of it.
// If there is no such run, it returns nil.
func Blur(text []byte) (blurred []byte) {
	done := 0 // of text
	for at := 0; at < len(text); {
		size := undecodedSize(text[at:])
		if size == 0 {
			at++
			continue
		}
		if at > done || blurred == nil {
			blurred = append(append(blurred, text[done:at]...), replacement...)
		}
		at += size
		done = at
	}
	if blurred == nil {
		return nil
	}
	return append(blurred, text[done:]...)
}

// undecodedSize returns how many bytes at the start of text Blur takes for one, or 0.
func undecodedSize(text []byte) int {
	switch {
	case len(text) >= 2 && text[0] == 0xc2 && text[1]&0xe0 == 0x80:
		return 2
	case len(text) >= 3 && text[0] == 0xed && text[1]&0xfc == 0xb0, bytes.HasPrefix(text, replacement):
		return 3
	}
	return 0
}

// IsReplaced reports whether a text has U+FFFD, and nothing else that Blur would change.
func IsReplaced(text []byte) bool {
	return bytes.Contains(text, replacement) && Blur(bytes.ReplaceAll(text, replacement, nil)) == nil
}
