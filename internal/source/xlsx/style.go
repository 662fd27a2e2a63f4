package xlsx

import (
	"cmp"
	"encoding/xml"
	"strconv"
	"strings"
)

// meaning is what a number format makes of a number.
type meaning uint8

const (
	plainNumber meaning = iota
	date                // or a time of day
	elapsed             // a length of time, as in [h]:mm
)

func (w *workbook) readStyles(p *part) error {
	custom := map[int]meaning{}
	var formats []int // of the cell styles
	err := p.elements(func(start xml.StartElement) error {
		isCustom := p.at("numFmts", "numFmt")
		if !isCustom && !p.at("cellXfs", "xf") {
			return nil
		}
		id, err := strconv.Atoi(cmp.Or(strings.TrimSpace(attribute(start, "numFmtId")), "0"))
		if isCustom {
			custom[id] = w.meaningOfFormat(id, attribute(start, "formatCode"), true)
		} else {
			formats = append(formats, id)
		}
		return cmp.Or(err, w.left.spend(itemBytes))
	})
	for _, id := range formats {
		m, isCustom := custom[id]
		if !isCustom {
			m = w.meaningOfFormat(id, "", false)
		}
		w.styles = append(w.styles, m)
	}
	return err
}

func (w *workbook) meaningOfFormat(id int, code string, isCustom bool) meaning {
	switch {
	case w.former:
		return formerMeaning(id, code, isCustom)
	case isCustom:
		return meaningOfCode(code)
	}
	return meaningOfBuiltIn(id)
}

// meaningOfBuiltIn follows ECMA-376, part 1, section 18.8.30.
func meaningOfBuiltIn(id int) meaning {
	switch {
	case id == 46, id == 79:
		return elapsed
	case 14 <= id && id <= 22, id == 45, id == 47,
		27 <= id && id <= 36, 50 <= id && id <= 58, // Chinese, Japanese and Korean
		71 <= id && id <= 81: // Thai
		return date
	}
	return plainNumber
}

func meaningOfCode(code string) meaning {
	switch bare, bracketed := lettersOf(code); {
	case bracketed:
		return elapsed
	case bare:
		return date
	}
	return plainNumber
}

// lettersOf looks for the letters of dates and times outside a format's literals.
// In brackets they count only if they stand alone, unlike those of [Red].
func lettersOf(code string) (bare, bracketed bool) {
	for code = strings.ToLower(code); code != ""; {
		first := code[0]
		switch code = code[1:]; first {
		case '"':
			_, code, _ = strings.Cut(code, `"`)
		case '[':
			var inside string
			inside, code, _ = strings.Cut(code, "]")
			bracketed = bracketed || inside != "" && strings.Trim(inside, "hms") == ""
		case '\\', '_', '*':
			code = code[min(1, len(code)):]
		case 'y', 'm', 'd', 'h', 's':
			bare = true
		}
	}
	return bare, bracketed
}

// meaningOf takes a cell's style attribute. None means the first style.
func (w *workbook) meaningOf(style string) meaning {
	if index, _ := strconv.Atoi(style); index >= 0 && index < len(w.styles) {
		return w.styles[index]
	}
	return plainNumber
}
