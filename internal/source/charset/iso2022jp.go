package charset

// The library's decoder for ISO-2022-JP takes the yen sign for a backslash, and bytes
// outside a character set for characters inside it. So the shifts are followed here,
// and each character is decoded as the EUC-JP that it is with its high bits set.

import "strings"

const escape = 0x1b

// shifts is the character set in force. The zero value is ASCII.
type shifts struct {
	roman  bool   // ASCII, but for two characters
	size   int    // of a character, in the sets that EUC-JP has beside ASCII
	prefix string // of such a character in EUC-JP
}

var shiftSequences = map[string]shifts{
	"(B": {}, "(J": {roman: true}, "(I": {size: 1, prefix: "\x8e"},
	"$@": {size: 2}, "$B": {size: 2}, "$(D": {size: 2, prefix: "\x8f"},
}

func isGraphic(b byte) bool { return '!' <= b && b <= '~' }

// shiftedCharacter is character for ISO-2022-JP. A shift sequence gives no text.
func (d *Decoder) shiftedCharacter(src []byte) (size int) {
	set, first := d.shifts, src[0]
	d.text = d.text[:0]
	if first == escape {
		for sequence, next := range shiftSequences {
			if strings.HasPrefix(string(src[1:]), sequence) {
				*set = next
				return 1 + len(sequence)
			}
		}
	}
	switch {
	case first >= 0x80, set.size == 2 && isGraphic(first) && (len(src) < 2 || !isGraphic(src[1])), set.size == 1 && isGraphic(first) && first > '_':
		d.keep(escape, first) // the escape tells it from the bytes of an unknown character
	case set.size > 0 && isGraphic(first):
		var buffer [longest]byte
		euc := append(buffer[:0], set.prefix...)
		for _, b := range src[:set.size] {
			euc = append(euc, b|0x80)
		}
		d.character(euc)
		return set.size
	case set.roman && first == '\\':
		d.text = append(d.text, "¥"...)
	case set.roman && first == '~':
		d.text = append(d.text, "‾"...)
	default:
		if d.text = append(d.text, first); first == '\n' && set.size == 2 {
			*set = shifts{}
		}
	}
	return 1
}
