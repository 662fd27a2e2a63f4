package jsonl

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"hitucc/encode"
)

// The kinds of value. They keep the string "1" apart from the number 1.
const (
	kindNull   = 'n'
	kindString = 's'
	kindOther  = 'o'
)

// object holds the fields of one line.
type object struct {
	decoder jsontext.Decoder
	source  bytes.Buffer
	nested  jsontext.Value
	text    []byte // each name, and each value behind its kind
	ends    []int
}

var (
	anyBytes     = jsontext.AllowInvalidUTF8(true)
	exactNumbers = []jsontext.Options{jsontext.CanonicalizeRawInts(false), jsontext.CanonicalizeRawFloats(false)}
)

// parse takes one whole object, in which no name repeats.
func (o *object) parse(line []byte) error {
	if line[0] != '{' {
		return errors.New("the line is not a JSON object")
	}
	o.source = *bytes.NewBuffer(line)
	o.decoder.Reset(&o.source, anyBytes)
	o.text, o.ends = o.text[:0], o.ends[:0]
	if _, err := o.decoder.ReadToken(); err != nil {
		return describe(err, line)
	}
	for o.decoder.PeekKind() != '}' {
		name, err := o.decoder.ReadValue()
		if err != nil {
			return describe(err, line)
		}
		o.text, _ = appendUnquoted(o.text, name)
		o.ends = append(o.ends, len(o.text))
		value, err := o.decoder.ReadValue()
		if err != nil {
			return describe(err, line)
		}
		o.appendValue(value)
		o.ends = append(o.ends, len(o.text))
	}
	if _, err := o.decoder.ReadToken(); err != nil {
		return describe(err, line)
	}
	if o.decoder.InputOffset() != int64(len(line)) {
		return errors.New("text follows the object, but JSON Lines has one object a line")
	}
	return nil
}

func describe(err error, line []byte) error {
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("the object does not end on this line")
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		rest := line[min(int(syntax.ByteOffset), len(line)):]
		if bytes.HasPrefix(rest, []byte("NaN")) || bytes.HasPrefix(bytes.TrimPrefix(rest, []byte("-")), []byte("Infinity")) {
			return errors.New("JSON has no NaN or Infinity, so write null or a string in its place")
		}
		return fmt.Errorf("bad JSON at byte %d: %w", syntax.ByteOffset+1, syntax.Err)
	}
	return err
}

func (o *object) appendValue(value jsontext.Value) {
	switch value.Kind() {
	case 'n':
		o.text = append(o.text, kindNull)
	case '"':
		kind := len(o.text)
		var plain bool
		if o.text, plain = appendUnquoted(append(o.text, kindString), value); !plain {
			o.text[kind] = kindOther
		}
	case '{', '[':
		// The spelling of a nested value must not matter. One that is not valid
		// Unicode has no canonical form, and is compared as it stands.
		if o.nested = append(o.nested[:0], value...); o.nested.Canonicalize(exactNumbers...) == nil {
			value = o.nested
		}
		fallthrough
	default:
		o.text = append(append(o.text, kindOther), value...)
	}
}

// appendUnquoted appends the content of a JSON string. If unescaping would lose
// bytes that are not Unicode, it appends the string as it stands, and returns false.
func appendUnquoted(text, quoted []byte) ([]byte, bool) {
	if bytes.IndexByte(quoted, '\\') < 0 {
		return append(text, quoted[1:len(quoted)-1]...), true
	}
	if unquoted, err := jsontext.AppendUnquote(text, quoted); err == nil {
		return unquoted, true
	}
	return append(text, quoted...), false
}

// fields yields each name with its value, whose first byte is its kind.
func (o *object) fields(yield func(name, value []byte) bool) {
	for i, start := 0, 0; i < len(o.ends); i, start = i+2, o.ends[i+1] {
		if !yield(o.text[start:o.ends[i]], o.text[o.ends[i]:o.ends[i+1]]) {
			return
		}
	}
}

// dropKinds leaves each value's plain text. If two values would then look
// alike, it returns one such text, and keeps the quotes of all strings that
// could be read as JSON.
func dropKinds(c *encode.Column) (clash []byte) {
	clash = findClash(c)
	var plain encode.Values
	for code := range c.Values.Len() {
		if code == c.Null {
			plain.Append(nil)
			continue
		}
		value := c.Values.At(code)
		text := value[1:]
		if clash != nil && value[0] == kindString && jsontext.Value(text).IsValid(anyBytes) {
			text = strconv.AppendQuote(nil, string(text))
		}
		plain.Append(text)
	}
	c.Values = plain
	return clash
}

func findClash(c *encode.Column) []byte {
	var strings, others []int
	for code := range c.Values.Len() {
		switch {
		case code == c.Null:
		case c.Values.At(code)[0] == kindString:
			strings = append(strings, code)
		default:
			others = append(others, code)
		}
	}
	if len(strings) > len(others) {
		strings, others = others, strings
	}
	fewer := make(map[string]bool, len(strings))
	for _, code := range strings {
		fewer[string(c.Values.At(code)[1:])] = true
	}
	for _, code := range others {
		if text := c.Values.At(code)[1:]; fewer[string(text)] {
			return text
		}
	}
	return nil
}
