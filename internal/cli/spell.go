package cli

import (
	"strings"
	"unicode"

	"hitucc/internal/base/option"
)

func init() { option.Spell = flagOf }

// flagOf returns the flag that sets an option: --skip-rows for SkipRows.
func flagOf(name option.Name) string {
	if name == option.Output {
		return "-o"
	}
	var flag strings.Builder
	for _, letter := range string(name) {
		if unicode.IsUpper(letter) {
			flag.WriteByte('-')
		}
		flag.WriteRune(unicode.ToLower(letter))
	}
	return "-" + flag.String()
}
