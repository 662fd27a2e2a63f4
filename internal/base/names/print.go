package names

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dustin/go-humanize/english"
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

// Record returns names as one printable CSV record, without a line end. Those of
// a table's columns should pass through its Spelling.
func Record(names []string) string { return strings.Join(Map(names, field), ",") }

// Arrow stands between the two records of a dependency.
const Arrow = "->"

// Dependency returns two records with an Arrow between them, and no other outside quotes.
func Dependency(left, right []string) string {
	return strings.Join(Map(left, DependencyField), ",") + Arrow + strings.Join(Map(right, DependencyField), ",")
}

// DependencyField returns a name as it stands on either side of a Dependency.
func DependencyField(name string) string {
	if strings.Contains(name, Arrow) {
		return SQL(Printable(name))
	}
	return field(name)
}

// field also quotes a name that starts with a byte order mark, which the start of a file would lose.
func field(name string) string {
	text := Printable(name)
	if text == "" || strings.ContainsAny(text, `,"`) || strings.TrimSpace(text) != text || strings.HasPrefix(text, "\uFEFF") {
		return SQL(text) // CSV quotes as SQL does
	}
	return text
}

// Quote returns printable text in quotes, cut short if long, for a message.
func Quote(text string) string {
	const most = 60
	if utf8.RuneCountInString(text) > most {
		return `"` + Printable(fmt.Sprintf("%.*s", most, text)) + `"...`
	}
	return `"` + Printable(text) + `"`
}

// QuoteOrNull is Quote for a value that is nil if it is null.
func QuoteOrNull(value *string) string {
	if value == nil {
		return "null"
	}
	return Quote(*value)
}

// Brief lists the first few names in quotes, for a message.
func Brief(names []string) string {
	const most = 12
	quoted := Map(names[:min(len(names), most)], Quote)
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(quoted, ", "), len(names)-most)
	}
	return strings.Join(quoted, ", ")
}

// Valid keeps texts apart that are not UTF-8, which JSON cannot hold. AllValid
// does so for the names of a header.
func Valid(text string) string {
	if utf8.ValidString(text) {
		return text
	}
	return Printable(text)
}

// Plural returns a number with its noun, as in "1,200 rows".
func Plural(n int, noun string) string { return english.Plural(n, noun, "") }
