package parquetfile

import (
	"slices"
	"strconv"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/format"
)

// kind is what decides how values are spelt. Prepared tables store these words.
type kind string

const (
	unknown       kind = "" // there has been no value yet
	textKind      kind = "text"
	binaryKind    kind = "binary" // of a fixed length
	booleanKind   kind = "boolean"
	integerKind   kind = "integer"
	decimalKind   kind = "decimal"
	doubleKind    kind = "double"
	floatKind     kind = "float" // of 16 or 32 bits
	dateKind      kind = "date"
	timestampKind kind = "timestamp"
	instantKind   kind = "instant"
	timeKind      kind = "time"
	uuidKind      kind = "uuid"
	intervalKind  kind = "interval"
	listKind      kind = "list"
	mapKind       kind = "map"
	structKind    kind = "struct"
)

var (
	numbers = []kind{integerKind, decimalKind, doubleKind}
	moments = []kind{dateKind, timestampKind, instantKind}
	// mixes lists the kinds that can be compared with each other. A float is not among
	// them: its 0.1 is not the 0.1 of a double, though people mostly mean it to be.
	mixes = [][]kind{numbers, moments, {textKind, binaryKind}, {textKind, uuidKind}}
	// flatMixes adds those that hold only outside nested values, where text has no quotes.
	flatMixes = append([][]kind{{textKind, integerKind}, {textKind, dateKind}}, mixes...)
)

// Type is that of a column, or of a part of its values.
type Type struct {
	Name  string `json:"name,omitempty"` // quoted, if it is a field of a struct
	Kind  kind   `json:"kind,omitempty"`
	Parts []Type `json:"parts,omitempty"` // a struct's fields, or the item of a list or map
}

// typeOf returns the type of a field. Parts in which the footer counts only nulls are unknown.
func (f *File) typeOf(field *parquet.Column, inMap bool) (t Type) {
	switch children := field.Columns(); {
	case field.Leaf():
		if f.hasValues(field) {
			t.Kind = f.kindOf(field)
		}
	case isWrapper(field):
		t = f.typeOf(children[0], isMap(field))
	default:
		t.Kind = structKind
		for _, child := range children {
			part := f.typeOf(child, isMap(field))
			part.Name = strconv.Quote(child.Name())
			t.Parts = append(t.Parts, part)
		}
	}
	switch {
	case !field.Repeated():
		return t
	case inMap:
		return Type{Kind: mapKind, Parts: []Type{t}}
	}
	return Type{Kind: listKind, Parts: []Type{t}}
}

// isWrapper reports whether a group is only there to hold a list or its item.
func isWrapper(field *parquet.Column) bool {
	return len(field.Columns()) == 1 && (field.Repeated() || field.Columns()[0].Repeated())
}

func isMap(field *parquet.Column) bool {
	_, is := logicalType(field).(*format.MapType)
	return is
}

func (f *File) hasValues(leaf *parquet.Column) bool {
	return slices.ContainsFunc(f.footer.Groups, func(g rowGroup) bool {
		about := &g.Chunks[leaf.Index()].About
		return about.Values != about.Statistics.Nulls
	})
}

func (f *File) kindOf(leaf *parquet.Column) kind {
	switch logical := logicalType(leaf).(type) {
	case *format.DecimalType:
		return decimalKind
	case *format.DateType:
		return dateKind
	case *format.TimeType:
		return timeKind
	case *format.TimestampType:
		if logical.IsAdjustedToUTC {
			return instantKind
		}
		return timestampKind
	case *format.UUIDType:
		return uuidKind
	}
	if converted := leaf.Type().ConvertedType(); converted != nil && *converted == deprecated.Interval {
		return intervalKind
	}
	// The library drops this annotation.
	if _, half := f.leaves[leaf.Index()].LogicalType.Value.(*format.Float16Type); half && f.types.Former == nil {
		return floatKind
	}
	return physicalKinds[leaf.Type().Kind()]
}

var physicalKinds = map[parquet.Kind]kind{
	parquet.Boolean: booleanKind, parquet.Int32: integerKind, parquet.Int64: integerKind, parquet.Int96: timestampKind,
	parquet.Float: floatKind, parquet.Double: doubleKind, parquet.ByteArray: textKind, parquet.FixedLenByteArray: binaryKind,
}

// clash is two parts of types whose values cannot be compared.
type clash struct{ earlier, later Type }

// join returns the type with its unknown parts taken from a later one, and their first clash.
func (t Type) join(later Type) (Type, *clash) { return t.joinBy(flatMixes, later) }

func (t Type) joinBy(allowed [][]kind, later Type) (Type, *clash) {
	mixable := func(mix []kind) bool { return slices.Contains(mix, t.Kind) && slices.Contains(mix, later.Kind) }
	switch {
	case t.Kind == unknown:
		return later, nil
	case later.Kind == unknown || t.Kind != later.Kind && slices.ContainsFunc(allowed, mixable):
		return t, nil
	}
	order, matched := t.orderOf(len(later.Parts), func(i int) string { return later.Parts[i].Name })
	if t.Kind != later.Kind || !matched {
		return t, &clash{t, later}
	}
	var first *clash
	t.Parts = slices.Clone(t.Parts)
	for i, at := range order {
		var c *clash
		if t.Parts[i], c = t.Parts[i].joinBy(mixes, later.Parts[at]); first == nil {
			first = c
		}
	}
	return t, first
}

// orderOf returns for each part the index of its name among so many, unless the names differ.
func (t Type) orderOf(count int, name func(i int) string) (order []int, matched bool) {
	places := map[string][]int{} // a name may be repeated
	for i := range count {
		places[name(i)] = append(places[name(i)], i)
	}
	for _, part := range t.Parts {
		left := places[part.Name]
		if len(left) == 0 {
			return nil, false
		}
		order, places[part.Name] = append(order, left[0]), left[1:]
	}
	return order, len(order) == count
}

func (t Type) isKnown() bool {
	return t.Kind != unknown && !slices.ContainsFunc(t.Parts, func(part Type) bool { return !part.isKnown() })
}
