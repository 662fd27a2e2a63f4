package keyreport

import (
	"cmp"
	"path/filepath"
	"strconv"
	"strings"

	"hitucc/internal/analysis/keys"
	"hitucc/internal/base/names"
)

// textFormat puts a tab before what it says about a key. No name can be
// mistaken for that, as the tabs in names are escaped.
func textFormat(s Subject) format {
	fields := names.Map(s.Table.Names, func(name string) string { return names.Record([]string{name}) })
	return format{key: func(dst []byte, e entry) []byte {
		dst = appendJoined(dst, fields, e.key, ",")
		if e.candidate != nil {
			dst = append(append(dst, '\t'), reasonsOf(e)...)
		} else if e.excess != exact {
			dst = strconv.AppendInt(append(dst, '\t'), int64(e.excess), 10)
		}
		return append(dst, '\n')
	}}
}

func reasonsOf(e entry) string { return names.Printable(strings.Join(e.candidate.Reasons, "; ")) }

func indexesFormat() format {
	return format{key: func(dst []byte, e entry) []byte {
		for i, position := range e.key {
			if i > 0 {
				dst = append(dst, ' ')
			}
			dst = strconv.AppendInt(dst, int64(position), 10)
		}
		return append(dst, '\n')
	}}
}

func jsonlFormat(s Subject) format {
	quoted := names.Map(s.Table.Names, jsonName)
	return format{
		key: func(dst []byte, e entry) []byte {
			dst = append(appendJoined(append(dst, `{"key":[`...), quoted, e.key, ","), ']')
			if e.excess != exact {
				dst = strconv.AppendInt(append(dst, `,"rows_to_remove":`...), int64(e.excess), 10)
			}
			if e.candidate != nil {
				dst = append(append(dst, ','), members(verdictOf(e.candidate), false)...)
			}
			return append(dst, "}\n"...)
		},
		tail: ifIncomplete(`{"complete":false}` + "\n"),
	}
}

func metanomeFormat(s Subject) format {
	table := jsonName(cmp.Or(s.TableName, s.fileName()))
	identifiers := names.Map(s.Table.Names, func(name string) string {
		return `{"tableIdentifier":` + table + `,"columnIdentifier":` + jsonName(name) + `}`
	})
	return format{key: func(dst []byte, e entry) []byte {
		dst = append(dst, `{"type":"UniqueColumnCombination","columnCombination":{"columnIdentifiers":[`...)
		return append(appendJoined(dst, identifiers, e.key, ","), "]}}\n"...)
	}}
}

func ifIncomplete(mark string) func(*keys.Outcome) string {
	return func(o *keys.Outcome) string {
		if o.Complete {
			return ""
		}
		return mark
	}
}

// fileName returns the first file's name, without its directory.
func (s Subject) fileName() string {
	if len(s.Files) == 0 || s.Files[0].Path == "-" {
		return "stdin"
	}
	return filepath.Base(s.Files[0].Path)
}
