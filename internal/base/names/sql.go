package names

import "strings"

// SQL quotes an identifier.
func SQL(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

// SQLStem returns the start of a table's name, for naming things after it.
// PostgreSQL cuts names at 63 bytes, which must not cut off what follows.
func SQLStem(table string) string { return strings.ToValidUTF8(table[:min(len(table), 40)], "") }
