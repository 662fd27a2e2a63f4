package replay

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"

	"hitucc/internal/analysis/dependencies"
	"hitucc/internal/analysis/keys"
	"hitucc/internal/base/fault"
	"hitucc/internal/base/option"
	"hitucc/internal/output/dependencyreport"
	"hitucc/internal/output/keyreport"
)

// result is a JSON result, with its keys in a few bytes each. A result of dependencies
// is held in the same way: each is a key that ends with the right side.
type result struct {
	keyreport.Head
	keyreport.Tail
	keys []key
	// dependencyRequest has the options of a result of dependencies.
	dependencyRequest dependencies.Request
}

// versions has the newest version of each format.
var versions = map[string]int{
	keyreport.DocumentFormat: keyreport.DocumentVersion, dependencyreport.DocumentFormat: dependencyreport.DocumentVersion,
}

func (res *result) ofDependencies() bool { return res.Format == dependencyreport.DocumentFormat }

// listed returns what the result lists, in the plural.
func (res *result) listed() string {
	if res.ofDependencies() {
		return "dependencies"
	}
	return "keys"
}

// key is the numbers that a vocabulary gives to a key's names, as varints.
type key string

// vocabulary numbers the column names of the results that are compared.
type vocabulary struct {
	numbers map[string]int
	names   []string
}

func newVocabulary() *vocabulary { return &vocabulary{numbers: map[string]int{}} }

func (v *vocabulary) pack(names []string) key {
	packed := make([]byte, 0, 64)
	for _, name := range names {
		number, known := v.numbers[name]
		if !known {
			number, v.numbers[name] = len(v.names), len(v.names)
			v.names = append(v.names, name)
		}
		packed = binary.AppendUvarint(packed, uint64(number))
	}
	return key(packed)
}

func (v *vocabulary) unpack(k key) (names []string) {
	for rest := []byte(k); len(rest) > 0; {
		number, size := binary.Uvarint(rest)
		names, rest = append(names, v.names[number]), rest[size:]
	}
	return names
}

// readResult reads a result whose members stand in any order.
func readResult(r io.Reader, name string, v *vocabulary) (*result, error) {
	foreign := func(cause error) error {
		return fault.Inputf("%s is not a whole JSON result of hitucc (%w); replay takes what hitucc TABLE %s result.json wrote", name, cause, option.Output)
	}
	res := new(result)
	members, keysErr := res.readMembers(json.NewDecoder(r), v)
	// What a file says of its format outranks any fault in the rest, which a newer format may explain.
	_ = json.Unmarshal(members["format"], &res.Format)
	_ = json.Unmarshal(members["format_version"], &res.FormatVersion)
	switch newest, known := versions[res.Format]; {
	case known && res.FormatVersion > newest:
		return nil, fault.Inputf("%s was written by a newer release of hitucc: it has format %d, and this release reads up to format %d; upgrade hitucc",
			name, res.FormatVersion, newest)
	case keysErr != nil && (known || res.Format == ""):
		return nil, foreign(keysErr)
	case !known || res.FormatVersion < 1:
		return nil, foreign(fmt.Errorf("its format is not %q", keyreport.DocumentFormat))
	}
	rest, _ := json.Marshal(members) // all are valid JSON
	if err := json.Unmarshal(rest, res); err != nil {
		return nil, foreign(err)
	}
	if len(res.Inputs) == 0 || res.keys == nil || res.Count == nil || members["options"] == nil || members["complete"] == nil {
		return nil, foreign(fmt.Errorf("it lacks inputs, options, %s, count or complete", res.listed()))
	}
	if err := res.readOptions(members["options"]); err != nil {
		return nil, fault.Inputf("%s has an option that this release does not know (%w); if a newer release wrote it, upgrade hitucc", name, err)
	}
	return res, nil
}

// readOptions refuses those that the result's kind does not have.
func (res *result) readOptions(options []byte) error {
	d := json.NewDecoder(bytes.NewReader(options))
	d.DisallowUnknownFields()
	if res.ofDependencies() {
		return d.Decode(&res.dependencyRequest)
	}
	return d.Decode(new(keys.Request))
}

// readMembers keeps the keys, and returns the other members, up to any error.
func (res *result) readMembers(d *json.Decoder, v *vocabulary) (map[string]json.RawMessage, error) {
	members := map[string]json.RawMessage{}
	err := within(d, '{', func() error {
		token, err := d.Token()
		if err != nil {
			return err
		}
		if token == "keys" {
			return res.readKeys(d, v)
		}
		if token == "dependencies" && string(members["format"]) != strconv.Quote(keyreport.DocumentFormat) {
			return res.readDependencies(d, v)
		}
		var value json.RawMessage
		err = d.Decode(&value)
		members[fmt.Sprint(token)] = value
		return err
	})
	if err == nil {
		if _, end := d.Token(); end != io.EOF {
			err = errors.New("more text follows it")
		}
	}
	return members, err
}

func (res *result) readKeys(d *json.Decoder, v *vocabulary) error {
	var names []string
	res.keys = []key{}
	return within(d, '[', func() error {
		clear(names[:cap(names)]) // a null would leave the last key's name in place
		err := d.Decode(&names)
		res.keys = append(res.keys, v.pack(names))
		return err
	})
}

func (res *result) readDependencies(d *json.Decoder, v *vocabulary) error {
	res.keys = []key{}
	return within(d, '[', func() error {
		var dependency struct {
			From         []string `json:"from"`
			To           string   `json:"to"`
			RowsToRemove *int     `json:"rows_to_remove"`
			Reasons      []string `json:"reasons"`
		}
		err := d.Decode(&dependency)
		if res.keys = append(res.keys, v.pack(append(dependency.From, dependency.To))); dependency.RowsToRemove != nil {
			res.RowsToRemove = append(res.RowsToRemove, *dependency.RowsToRemove)
		}
		if dependency.Reasons != nil {
			res.Ranking = append(res.Ranking, keyreport.Verdict{Reasons: dependency.Reasons})
		}
		return err
	})
}

// within reads an object or an array, and calls element for each member or element.
func within(d *json.Decoder, open json.Delim, element func() error) error {
	token, err := d.Token()
	if err == nil && token != open {
		err = fmt.Errorf("expected %v at byte %d", open, d.InputOffset())
	}
	for err == nil && d.More() {
		err = element()
	}
	if err == nil {
		_, err = d.Token()
	}
	if errors.Is(err, io.EOF) {
		return io.ErrUnexpectedEOF
	}
	return err
}
