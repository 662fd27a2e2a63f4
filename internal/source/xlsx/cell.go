package xlsx

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"
	"unicode/utf8"
)

// elements calls visit for each start tag up to the end of the document. Visit
// may consume the element.
func elements(d *xml.Decoder, visit func(xml.StartElement) error) error {
	for {
		token, err := d.Token()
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

func attribute(start xml.StartElement, name string) string {
	for _, a := range start.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

// content is what a cell or a shared string holds.
type content struct {
	text              []byte
	formula, hasValue bool
}

// read consumes the rest of an element. It joins the runs of rich text, and
// leaves out phonetic guides.
func (c *content) read(d *xml.Decoder) error {
	*c = content{text: c.text[:0]}
	for depth, inText := 1, false; depth > 0; {
		token, err := d.Token()
		if err != nil {
			return err
		}
		switch token := token.(type) {
		case xml.StartElement:
			if name := token.Name.Local; name == "rPh" || name == "f" || name == "extLst" {
				c.formula = c.formula || name == "f"
				if err := d.Skip(); err != nil {
					return err
				}
				continue
			}
			depth++
			inText = token.Name.Local == "t" || token.Name.Local == "v"
			c.hasValue = c.hasValue || inText
		case xml.EndElement:
			depth, inText = depth-1, false
		case xml.CharData:
			if inText {
				c.text = append(c.text, token...)
			}
		}
	}
	c.text = unescape(c.text)
	return nil
}

// unescape replaces each _xHHHH_, which stands for a character that XML cannot hold.
func unescape(text []byte) []byte {
	if !bytes.Contains(text, []byte("_x")) {
		return text
	}
	const size = len("_x000D_")
	plain := text[:0]
	for len(text) > 0 {
		if len(text) >= size && text[0] == '_' && text[1] == 'x' && text[size-1] == '_' {
			if unit, err := strconv.ParseUint(string(text[2:size-1]), 16, 16); err == nil && !utf16.IsSurrogate(rune(unit)) {
				plain, text = utf8.AppendRune(plain, rune(unit)), text[size:]
				continue
			}
		}
		plain, text = append(plain, text[0]), text[1:]
	}
	return plain
}

func (w *workbook) readStrings(d *xml.Decoder) error {
	var item content
	return elements(d, func(start xml.StartElement) error {
		if start.Name.Local != "si" {
			return nil
		}
		err := item.read(d)
		w.strings.Append(item.text)
		return err
	})
}

func (w *workbook) readStyles(d *xml.Decoder) error {
	type format struct {
		ID   int    `xml:"numFmtId,attr"`
		Code string `xml:"formatCode,attr"`
	}
	var styles struct {
		Custom []format `xml:"numFmts>numFmt"`
		Cells  []format `xml:"cellXfs>xf"`
	}
	if err := d.Decode(&styles); err != nil {
		return err
	}
	custom := map[int]string{}
	for _, f := range styles.Custom {
		custom[f.ID] = f.Code
	}
	for _, f := range styles.Cells {
		if code, ok := custom[f.ID]; ok {
			w.isDate = append(w.isDate, showsDate(code))
		} else { // the built-in formats of ECMA-376, part 1, section 18.8.30
			w.isDate = append(w.isDate, 14 <= f.ID && f.ID <= 22 || f.ID == 45 || f.ID == 47)
		}
	}
	return nil
}

// showsDate reports whether a number format has a date or time code outside
// its literals and brackets. A duration, as in [h]:mm, is no date.
func showsDate(code string) bool {
	code = strings.ToLower(code)
	for closer, i := byte(0), 0; i < len(code); i++ {
		switch b := code[i]; {
		case closer != 0:
			if b == closer {
				closer = 0
			}
		case b == '"':
			closer = '"'
		case b == '[':
			closer = ']'
		case b == '\\' || b == '_' || b == '*':
			i++
		case strings.IndexByte("ymdhs", b) >= 0:
			return !strings.Contains(code, "[h")
		}
	}
	return false
}

// value returns the text of a cell with the given type and style attributes.
// It is the stored value, not the rounded one that the sheet shows.
func (w *workbook) value(stored []byte, kind, style string) ([]byte, error) {
	if len(stored) == 0 {
		return nil, nil
	}
	switch kind {
	case "s":
		index, err := strconv.Atoi(string(bytes.TrimSpace(stored)))
		if err != nil || index < 0 || index >= w.strings.Len() {
			return nil, fmt.Errorf("a cell refers to the missing text %.20q", stored)
		}
		return w.strings.At(index), nil
	case "b":
		if truth, err := strconv.ParseBool(string(stored)); err == nil {
			return []byte(strings.ToUpper(strconv.FormatBool(truth))), nil
		}
	case "", "n":
		index, _ := strconv.Atoi(style) // none means the first
		return w.number(stored, index >= 0 && index < len(w.isDate) && w.isDate[index]), nil
	}
	return stored, nil
}

func (w *workbook) number(stored []byte, isDate bool) []byte {
	if !isDate && !bytes.ContainsAny(stored, ".eE") {
		return stored // an integer, which may be too long for a float
	}
	x, err := strconv.ParseFloat(string(stored), 64)
	const year10000 = 2958466
	switch size := math.Abs(x); {
	case err != nil:
		return stored
	case isDate && x >= 0 && x < year10000:
		return w.appendDate(nil, x)
	case size != 0 && size < 1e-6 || size >= 1e21:
		return strconv.AppendFloat(nil, x, 'e', -1, 64)
	default:
		return strconv.AppendFloat(nil, x, 'f', -1, 64)
	}
}

// appendDate writes a count of days to the microsecond, about all that its float holds.
func (w *workbook) appendDate(text []byte, serial float64) []byte {
	const day, clock = 24 * time.Hour, "15:04:05.999999"
	whole, fraction := math.Modf(serial)
	days, since := int(whole), time.Duration(fraction*float64(day))
	if since.Round(10*time.Microsecond)%time.Millisecond == 0 {
		since = since.Round(time.Millisecond) // Excel's own precision, less the noise of its float
	}
	epoch := time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)
	if w.from1904 {
		epoch = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
	}
	switch t := epoch.AddDate(0, 0, days).Add(since.Round(time.Microsecond)); {
	case t.Sub(epoch) < day:
		return t.AppendFormat(text, clock)
	case !w.from1904 && days <= 60: // before March 1900, where spreadsheets disagree on the date
		return strconv.AppendFloat(text, serial, 'f', -1, 64)
	case t.Equal(t.Truncate(day)):
		return t.AppendFormat(text, time.DateOnly)
	default:
		return t.AppendFormat(text, time.DateOnly+" "+clock)
	}
}
