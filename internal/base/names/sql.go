package names

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"unicode/utf8"
)

// SQL quotes an identifier.
func SQL(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

// SQLIn quotes the name of a table in a schema, which may be empty.
func SQLIn(schema, table string) string {
	if schema == "" {
		return SQL(table)
	}
	return SQL(schema) + "." + SQL(table)
}

// SQLStem returns at most 40 bytes for naming things after a table, as PostgreSQL
// cuts names at 63 and must not cut off what follows. A name that cannot stay whole
// ends in a hash of all of it, since the tables of a schema share their index names.
func SQLStem(table string) string {
	const most = 40
	if len(table) <= most && utf8.ValidString(table) {
		return table
	}
	hash := sha256.Sum256([]byte(table))
	end := fmt.Sprintf("_%x", hash[:4])
	return strings.ToValidUTF8(table[:min(len(table), most-len(end))], "") + end
}
