package history

// Earlier releases stored U+FFFD for all bytes that are no character in their encoding.
// Today's reading keeps them, so the same bytes give another value than the stored one.

import (
	"slices"

	"hitucc/encode"
	"hitucc/internal/base/fault"
	"hitucc/internal/base/names"
	"hitucc/internal/source/charset"
)

// findUndecoded returns the codes of the values that have U+FFFD for undecoded bytes, by
// their blur, and the values that have kept theirs.
func findUndecoded(values *encode.Values) (replaced map[string][]int, kept map[string]bool) {
	replaced, kept = map[string][]int{}, map[string]bool{}
	for code := range values.Len() {
		value := values.At(code)
		switch blur := string(charset.Blur(value)); {
		case blur == "":
		case charset.IsReplaced(value):
			replaced[blur] = append(replaced[blur], code)
		default:
			kept[string(value)] = true
		}
	}
	return replaced, kept
}

// spellReplaced gives rows to delete the one stored value that each of theirs can have become.
func (u *Update) spellReplaced(t *encode.Table) error {
	for i := range t.Columns {
		c := &t.Columns[i]
		stored, err := u.file.Dictionary(slices.Index(u.file.Names, t.Names[c.Position]))
		if err != nil {
			return err
		}
		replaced, kept := findUndecoded(stored)
		b := encode.NewColumnBuilder(c.Position)
		for row := range t.Rows {
			code := int(c.Codes.At(row))
			value := c.Values.At(code)
			switch codes := replaced[string(charset.Blur(value))]; {
			case code == c.Null:
				b.AddNull()
			case len(codes) == 1 && !kept[string(value)]:
				b.Add(stored.At(codes[0]))
			default:
				b.Add(value)
			}
		}
		spelt := b.Column()
		c.Codes, c.Values, c.Null = spelt.Codes, spelt.Values, spelt.Null
	}
	return nil
}

// checkReplaced refuses a draft if no one can tell whether a value that is appended
// from a row on equals an earlier one.
func (u *Update) checkReplaced(from int) error {
	t := u.draft.Ruled
	for i := range t.Columns {
		c := &t.Columns[i]
		replaced, kept := findUndecoded(&c.Values)
		for row := from; row < t.Rows && len(replaced) > 0; row++ {
			value := c.Values.At(int(c.Codes.At(row)))
			blur := string(charset.Blur(value))
			codes := replaced[blur]
			if codes == nil || !kept[string(value)] {
				continue
			}
			if earlier := int(firstRow(c, codes[0])); earlier < from {
				file, line := t.Origins.Of(row)
				oldFile, oldLine := t.Origins.Of(earlier)
				return fault.Inputf("%s, line %d: %s may or may not be %s of %s, line %d, which %s has without its undecoded bytes; delete the stored rows with that value and append them again, or prepare a new file",
					names.Printable(t.Origins.Files[file]), line, names.Quote(string(c.Spelling.Text(value))), names.Quote(string(c.Text(codes[0]))),
					names.Printable(t.Origins.Files[oldFile]), oldLine, u.Path)
			}
			delete(replaced, blur)
		}
	}
	return nil
}
