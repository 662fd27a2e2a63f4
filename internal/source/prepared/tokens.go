package prepared

// A part stores a token for each row: 0 if the row brings a new value, which
// then gets the next code, and otherwise the value's code plus one. So a unique
// column is all zeros, and any tokens that decode at all give codes in order of
// first appearance, as encode.Column demands. The tokens are split into byte
// planes, low byte first, as the high bytes repeat much more than whole tokens.

import (
	"encoding/binary"
	"math/bits"

	"hitucc/internal/core/codes"
)

// planes returns the bytes that a token of the part takes.
func (p *part) planes() int { return max(1, (bits.Len(uint(p.known+p.added))+7)/8) }

// setCodes stores the codes of a part's rows, which it overwrites, and counts
// the values that they bring.
func (p *part) setCodes(rows []uint32, s *scratch) {
	next := uint32(p.known)
	for row, code := range rows {
		if code == next {
			rows[row] = 0
			next++
		} else {
			rows[row] = code + 1
		}
	}
	p.added = int(next) - p.known
	s.content = s.content[:0]
	for plane := range p.planes() {
		for _, token := range rows {
			s.content = append(s.content, byte(token>>(8*plane)))
		}
	}
	p.codes = newBlock(s.content)
}

// decodeCodes writes the codes of a part's content to a vector, from a row on.
func (p *part) decodeCodes(content []byte, dst *codes.Vector, first int) error {
	end := first + len(content)/p.planes()
	var valid bool
	switch {
	case dst.Distinct < 1<<7:
		valid = decodeSmallTokens(dst.U8[first:end], content, p)
	case dst.Width() == 1:
		valid = decodeTokens(dst.U8[first:end], content, p)
	case dst.Width() == 2:
		valid = decodeTokens(dst.U16[first:end], content, p)
	default:
		valid = decodeTokens(dst.U32[first:end], content, p)
	}
	if !valid {
		return damage("a column's codes do not fit its dictionary")
	}
	return nil
}

func decodeTokens[C codes.Code](dst []C, planes []byte, p *part) bool {
	n := len(dst)
	next, faults := int64(p.known), int64(0)
	low := planes[:n]
	switch p.planes() {
	case 1:
		for row := range dst {
			dst[row], next, faults = step[C](int64(low[row]), next, faults)
		}
	case 2:
		high := planes[n:][:n]
		for row := range dst {
			dst[row], next, faults = step[C](int64(low[row])|int64(high[row])<<8, next, faults)
		}
	case 3:
		middle, high := planes[n:][:n], planes[2*n:][:n]
		for row := range dst {
			dst[row], next, faults = step[C](int64(low[row])|int64(middle[row])<<8|int64(high[row])<<16, next, faults)
		}
	default:
		second, third, high := planes[n:][:n], planes[2*n:][:n], planes[3*n:][:n]
		for row := range dst {
			token := int64(low[row]) | int64(second[row])<<8 | int64(third[row])<<16 | int64(high[row])<<24
			dst[row], next, faults = step[C](token, next, faults)
		}
	}
	return faults >= 0 && next == int64(p.known+p.added)
}

// decodeSmallTokens is decodeTokens for fewer than 128 values, as most columns
// have. It takes eight tokens at once where all of them name known values.
func decodeSmallTokens(dst, tokens []byte, p *part) bool {
	const ones, tops = 0x0101010101010101, 0x8080808080808080
	next, faults := int64(p.known), int64(0)
	for len(dst) > 0 && next < 1<<7 {
		headroom := uint64(1<<7-next) * ones
		for ; len(dst) >= 8 && len(tokens) >= 8; dst, tokens = dst[8:], tokens[8:] {
			eight := binary.LittleEndian.Uint64(tokens) - ones
			if (eight|(eight+headroom))&tops != 0 {
				break
			}
			binary.LittleEndian.PutUint64(dst, eight)
		}
		n := min(8, len(dst))
		for row := range n {
			dst[row], next, faults = step[uint8](int64(tokens[row]), next, faults)
		}
		dst, tokens = dst[n:], tokens[n:]
	}
	return faults >= 0 && next == int64(p.known+p.added)
}

// step decodes a token without a branch. Faults turns negative, and stays so, at a
// token that names a value which no earlier row has added.
func step[C codes.Code](token, next, faults int64) (C, int64, int64) {
	added := (token - 1) >> 63 // all ones for a new value
	return C(token - 1 + (next+1)&added), next - added, faults | (next - token)
}
