package names

import (
	"regexp"
	"strconv"
	"unicode/utf8"
)

// Spelling says how the names of one header are written, where that is not as they are.
//
// An escape alone can make two names alike: one that ends in a line break, and one
// that ends in a backslash and an n. The one that was escaped then gets _2, _3 and
// so on, as a repeated name does. So Resolve takes each spelling for just its column.
type Spelling map[string]string

// Spell returns the printable spelling of a header's distinct names.
func Spell(all []string) Spelling { return spell(all, Printable) }

// SpellInert is Spell for a file that a spreadsheet will open.
func SpellInert(all []string) Spelling { return spell(all, Printable, Inert) }

func spell(all []string, escapes ...func(string) string) Spelling {
	taken := make(map[string]bool, len(all))
	for _, name := range all {
		taken[name] = true
	}
	s := Spelling{}
	for _, escape := range escapes {
		for _, name := range all {
			stem := escape(s.Of(name))
			if stem == s.Of(name) {
				continue
			}
			spelt := stem
			for n := 2; taken[spelt]; n++ {
				spelt = stem + "_" + strconv.Itoa(n)
			}
			s[name], taken[spelt] = spelt, true
		}
	}
	return s
}

// Of returns the spelling of a name.
func (s Spelling) Of(name string) string {
	if spelt, ok := s[name]; ok {
		return spelt
	}
	return name
}

// Valid returns a name as JSON holds it: as it is, if it is UTF-8.
func (s Spelling) Valid(name string) string {
	if utf8.ValidString(name) {
		return name
	}
	return Valid(s.Of(name))
}

// Record returns some of the header's names as one CSV record, which List and Resolve read back.
func (s Spelling) Record(names []string) string { return Record(Map(names, s.Of)) }

// Printed returns a header in its printable spelling.
func Printed(all []string) []string { return Map(all, Spell(all).Of) }

// AllValid returns a header as JSON holds it. Spell gives each of its columns the
// same spelling as before.
func AllValid(all []string) []string { return Map(all, Spell(all).Valid) }

// FormulaSigns are the characters with which a formula starts in a spreadsheet.
const FormulaSigns = "=+@＝＋－＠-"

var formula = regexp.MustCompile(`(?m)((?:^|[,;\t])[\pZ"]*)([` + FormulaSigns + `])`)

// Inert puts an apostrophe wherever a spreadsheet could find a formula in lines of
// printable text, whether it splits them at commas, semicolons or tabs.
func Inert(text string) string { return formula.ReplaceAllString(text, "$1'$2") }
