package names

import (
	"fmt"
	"strings"
)

// Shell returns printable text that a POSIX shell reads as the one word given.
// A word that is not printable takes the form $'…' of bash, zsh and POSIX 2024.
func Shell(word string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./:,+@%"
	switch {
	case word != "" && strings.Trim(word, plain) == "":
		return word
	case Printable(word) == word:
		return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	quoted := []byte("$'")
	for _, b := range []byte(word) {
		if strings.IndexByte(plain+" ", b) >= 0 {
			quoted = append(quoted, b)
		} else {
			quoted = fmt.Appendf(quoted, `\%03o`, b)
		}
	}
	return string(quoted) + "'"
}
