package prepared

import "hitucc/encode"

// setValues stores the values that a part brings: all their lengths, then all their text.
// It notes null and the empty text, if they are among them.
func (p *part) setValues(c *encode.Column, s *scratch) {
	content := fieldWriter(s.content[:0])
	for code := p.known; code < p.known+p.added; code++ {
		size := len(c.Values.At(code))
		content.number(size)
		if code == c.Null {
			p.null = code
		} else if size == 0 {
			p.empty = code
		}
	}
	for code := p.known; code < p.known+p.added; code++ {
		content = append(content, c.Values.At(code)...)
	}
	s.content, p.values = content, newBlock(content)
}

// packedValues is a column's dictionary, read and checked but not decoded:
// for each segment, its part and the stored bytes of that part's values.
type packedValues []packedPart

type packedPart struct {
	*part
	stored []byte
}

func (packed packedValues) decode() (encode.Values, error) {
	var count, size int
	for _, p := range packed {
		count, size = count+p.added, size+p.values.size-p.added
	}
	text, ends := make([]byte, 0, size), make([]int, 0, count)
	var s scratch
	for _, p := range packed {
		content, err := s.expand(&p.values, p.stored)
		if err != nil {
			return encode.Values{}, err
		}
		r, end := fieldReader{rest: content}, len(text)
		for range p.added {
			end += r.number(len(content))
			ends = append(ends, end)
		}
		if text = append(text, r.rest...); r.failed || len(text) != end {
			return encode.Values{}, damage("a dictionary's lengths do not fit its text")
		}
	}
	return encode.ValuesOf(text, ends), nil
}

// unreadable stands for each value of a deferred dictionary that passed its
// checksums but does not decode, as only a faulty writer's can.
const unreadable = "<unreadable value>"

func (packed packedValues) deferred(count int) encode.Values {
	var text int64
	for _, p := range packed {
		text += int64(p.values.size)
	}
	return encode.Deferred(count, text, func() *encode.Values {
		values, err := packed.decode()
		for err != nil && values.Len() < count {
			values.Append([]byte(unreadable))
		}
		return &values
	})
}
