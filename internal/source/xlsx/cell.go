package xlsx

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"
)

// content is what a cell or a shared string holds.
type content struct {
	value, text                []byte // of its v element, and of all its t elements
	hasValue, hasText, formula bool
	former                     bool // as in Options
}

// read consumes the rest of an element. It joins the runs of rich text, and
// leaves out phonetic guides.
func (c *content) read(p *part) error {
	*c = content{value: c.value[:0], text: c.text[:0], former: c.former}
	var into *[]byte // nil outside v and t
	var start int    // of the open element's text
	for depth := len(p.open); len(p.open) >= depth; {
		token, err := p.token()
		if err != nil {
			return err
		}
		switch token := token.(type) {
		case xml.StartElement:
			switch into = nil; token.Name.Local {
			case "v":
				c.value, c.hasValue = c.value[:0], true
				into, start = &c.value, 0
			case "t":
				c.hasText = true
				into, start = &c.text, len(c.text)
			case "f":
				c.formula, err = true, p.skip()
			case "rPh", "extLst":
				err = p.skip()
			}
		case xml.EndElement:
			if into != nil {
				*into, into = (*into)[:start+len(unescape((*into)[start:], c.former))], nil
			}
		case xml.CharData:
			if into != nil && len(*into)+len(token) > maxText {
				err = errLongCell
			} else if into != nil {
				*into = append(*into, token...)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// stored returns what counts in a cell of a type. Some programs write both a value and a text.
func (c *content) stored(kind string) []byte {
	if c.former {
		return append(c.value, c.text...)
	}
	if c.hasText && (kind == "inlineStr" || !c.hasValue) {
		return c.text
	}
	return c.value
}

const escapeSize = len("_x000D_")

// unescape replaces, in place, each _xHHHH_, which stands for a unit of UTF-16.
func unescape(text []byte, former bool) []byte {
	if !bytes.Contains(text, []byte("_x")) {
		return text
	}
	plain := text[:0]
	for len(text) > 0 {
		unit, ok := escaped(text)
		if !ok || former && utf16.IsSurrogate(unit) {
			plain, text = append(plain, text[0]), text[1:]
			continue
		}
		text = text[escapeSize:]
		low, _ := escaped(text)
		switch pair := utf16.DecodeRune(unit, low); {
		case pair != utf8.RuneError:
			plain, text = utf8.AppendRune(plain, pair), text[escapeSize:]
		case utf16.IsSurrogate(unit): // its three bytes by the rule of UTF-8, which no other text has
			plain = append(plain, 0xed, 0x80|byte(unit>>6)&0x3f, 0x80|byte(unit)&0x3f)
		default:
			plain = utf8.AppendRune(plain, unit)
		}
	}
	return plain
}

// escaped returns the unit whose escape the text starts with.
func escaped(text []byte) (unit rune, ok bool) {
	if len(text) < escapeSize || text[0] != '_' || text[1] != 'x' || text[escapeSize-1] != '_' {
		return 0, false
	}
	number, err := strconv.ParseUint(string(text[2:escapeSize-1]), 16, 16)
	return rune(number), err == nil
}

func (w *workbook) readStrings(p *part) error {
	item := content{former: w.former}
	return p.elements(func(start xml.StartElement) error {
		if start.Name.Local != "si" {
			return nil
		}
		err := item.read(p)
		w.strings.Append(item.text)
		return cmp.Or(err, w.left.spend(itemBytes))
	})
}
