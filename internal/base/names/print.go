package names

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Printable writes as Go escapes (\n, \x1b, \u202e) all that could steer a
// terminal: control characters, line separators, direction overrides and bytes
// that are not UTF-8. Other text is unchanged.
func Printable(text string) string {
	if utf8.ValidString(text) && !strings.ContainsFunc(text, steers) {
		return text
	}
	var printable strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		if steers(r) || r == utf8.RuneError && size == 1 {
			quoted := strconv.QuoteToASCII(text[:size])
			printable.WriteString(quoted[1 : len(quoted)-1])
		} else {
			printable.WriteString(text[:size])
		}
		text = text[size:]
	}
	return printable.String()
}

func steers(r rune) bool {
	return unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// Record returns names as one printable CSV record, without a line end. List
// and Resolve read it back.
func Record(names []string) string {
	fields := make([]string, len(names))
	for i, name := range names {
		field := Printable(name)
		if field == "" || strings.ContainsAny(field, `,"`) || strings.TrimSpace(field) != field {
			field = `"` + strings.ReplaceAll(field, `"`, `""`) + `"`
		}
		fields[i] = field
	}
	return strings.Join(fields, ",")
}

// Quote returns printable text in quotes, cut short if long, for a message.
func Quote(text string) string {
	const most = 60
	if utf8.RuneCountInString(text) > most {
		return `"` + Printable(fmt.Sprintf("%.*s", most, text)) + `"...`
	}
	return `"` + Printable(text) + `"`
}

// Brief lists the first few names in quotes, for a message.
func Brief(names []string) string {
	const most = 12
	quoted := make([]string, min(len(names), most))
	for i := range quoted {
		quoted[i] = Quote(names[i])
	}
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(quoted, ", "), len(names)-most)
	}
	return strings.Join(quoted, ", ")
}
