package parquetfile

import (
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"hitucc/encode"
)

// renderer appends the text of a value that is not null. The text does not
// depend on the width, scale or unit in which the value is stored.
type renderer func(text []byte, v parquet.Value) []byte

const (
	secondsPerDay   = 24 * 60 * 60
	timestampLayout = "2006-01-02 15:04:05.999999999"
)

// rendererFor spells a leaf's values as they are spelt in a column of some kind.
func (f *File) rendererFor(leaf *parquet.Column, like kind) renderer {
	switch own := f.kindOf(leaf); own {
	case integerKind, decimalKind:
		if like == doubleKind {
			return amongDoubles(exactRenderer(leaf))
		}
		return exactRenderer(leaf)
	case doubleKind:
		if like == integerKind || like == decimalKind {
			return func(text []byte, v parquet.Value) []byte { return appendExact(text, v.Double()) }
		}
	case floatKind:
		if leaf.Type().Kind() == parquet.FixedLenByteArray {
			return appendHalf
		}
	case dateKind, timestampKind, instantKind:
		if !slices.Contains(moments, like) {
			like = own
		}
		return momentRenderer(leaf, like)
	case timeKind:
		unit := logicalType(leaf).(*format.TimeType).Unit
		return func(text []byte, v parquet.Value) []byte { return appendTime(text, instant(v, unit)) }
	case uuidKind:
		return appendUUID
	case intervalKind:
		return appendInterval
	}
	return appendPhysical
}

func exactRenderer(leaf *parquet.Column) renderer {
	switch logical := logicalType(leaf).(type) {
	case *format.IntType:
		if !logical.IsSigned && leaf.Type().Kind() == parquet.Int32 {
			return func(text []byte, v parquet.Value) []byte { return strconv.AppendUint(text, uint64(v.Uint32()), 10) }
		}
		if !logical.IsSigned {
			return func(text []byte, v parquet.Value) []byte { return strconv.AppendUint(text, v.Uint64(), 10) }
		}
	case *format.DecimalType:
		return func(text []byte, v parquet.Value) []byte { return appendDecimal(text, v, int(logical.Scale)) }
	}
	return appendPhysical
}

// momentRenderer takes a date for its midnight, and what has no zone for UTC.
func momentRenderer(leaf *parquet.Column, like kind) renderer {
	moment := fromInt96
	switch logical := logicalType(leaf).(type) {
	case *format.DateType:
		moment = func(v parquet.Value) time.Time { return time.Unix(integer(v)*secondsPerDay, 0).UTC() }
	case *format.TimestampType:
		moment = func(v parquet.Value) time.Time { return instant(v, logical.Unit) }
	}
	layout := timestampLayout
	if like == instantKind {
		layout += "Z07"
	}
	return func(text []byte, v parquet.Value) []byte {
		t := moment(v)
		if like == dateKind && t.Unix()%secondsPerDay == 0 && t.Nanosecond() == 0 {
			return t.AppendFormat(text, time.DateOnly)
		}
		return t.AppendFormat(text, layout)
	}
}

// fromInt96 takes nanoseconds and a Julian day, as Spark and Impala write timestamps.
func fromInt96(v parquet.Value) time.Time {
	const unixEpoch = 2440588
	parts := v.Int96()
	day := int64(int32(parts[2])) - unixEpoch
	return time.Unix(day*secondsPerDay, int64(parts[1])<<32|int64(parts[0])).UTC()
}

func appendPhysical(text []byte, v parquet.Value) []byte {
	switch v.Kind() {
	case parquet.Boolean:
		return strconv.AppendBool(text, v.Boolean())
	case parquet.Int32, parquet.Int64:
		return strconv.AppendInt(text, integer(v), 10)
	case parquet.Float:
		return encode.AppendFloat(text, float64(v.Float()), 32)
	case parquet.Double:
		return encode.AppendFloat(text, v.Double(), 64)
	default:
		return append(text, v.ByteArray()...)
	}
}

func instant(v parquet.Value, unit format.TimeUnit) time.Time {
	switch unit.Value.(type) {
	case *format.MilliSeconds:
		return time.UnixMilli(integer(v)).UTC()
	case *format.MicroSeconds:
		return time.UnixMicro(integer(v)).UTC()
	default:
		return time.Unix(0, integer(v)).UTC()
	}
}

// appendTime keeps 24:00:00 apart from 00:00:00.
func appendTime(text []byte, t time.Time) []byte {
	if t.Before(time.Unix(0, 0)) {
		return t.AppendFormat(text, timestampLayout)
	}
	return t.AppendFormat(fmt.Appendf(text, "%02d", t.Unix()/3600), ":04:05.999999999")
}

func appendUUID(text []byte, v parquet.Value) []byte {
	id := v.ByteArray()
	for i, part := range [...][]byte{id[:4], id[4:6], id[6:8], id[8:10], id[10:]} {
		if i > 0 {
			text = append(text, '-')
		}
		text = hex.AppendEncode(text, part)
	}
	return text
}

func appendInterval(text []byte, v parquet.Value) []byte {
	part := func(i int) uint32 { return binary.LittleEndian.Uint32(v.ByteArray()[4*i:]) }
	return fmt.Appendf(text, "%d months %d days %s", part(0), part(1), time.Duration(part(2))*time.Millisecond)
}
