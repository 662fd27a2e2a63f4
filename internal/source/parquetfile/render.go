package parquetfile

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/format"
)

// renderer appends the text of a value that is not null. The text depends on the
// value alone, not on the width, scale or unit in which it is stored, so that
// files whose types differ in those ways can be joined.
type renderer func(text []byte, v parquet.Value) []byte

const (
	secondsPerDay   = 24 * 60 * 60
	timestampLayout = "2006-01-02 15:04:05.999999999"
)

func rendererFor(field *parquet.Column) renderer {
	kind := field.Type().Kind()
	switch logical := logicalType(field).(type) {
	case *format.IntType:
		if !logical.IsSigned && kind == parquet.Int32 {
			return func(text []byte, v parquet.Value) []byte { return strconv.AppendUint(text, uint64(v.Uint32()), 10) }
		}
		if !logical.IsSigned {
			return func(text []byte, v parquet.Value) []byte { return strconv.AppendUint(text, v.Uint64(), 10) }
		}
	case *format.DecimalType:
		return func(text []byte, v parquet.Value) []byte { return appendDecimal(text, v, int(logical.Scale)) }
	case *format.DateType:
		return func(text []byte, v parquet.Value) []byte {
			return time.Unix(integer(v)*secondsPerDay, 0).UTC().AppendFormat(text, time.DateOnly)
		}
	case *format.TimeType:
		return func(text []byte, v parquet.Value) []byte { return appendTime(text, instant(v, logical.Unit)) }
	case *format.TimestampType:
		layout := timestampLayout
		if logical.IsAdjustedToUTC {
			layout += "Z07"
		}
		return func(text []byte, v parquet.Value) []byte { return instant(v, logical.Unit).AppendFormat(text, layout) }
	case *format.UUIDType:
		return appendUUID
	}
	if converted := field.Type().ConvertedType(); converted != nil && *converted == deprecated.Interval {
		return appendInterval
	}
	return appendPhysical
}

func appendPhysical(text []byte, v parquet.Value) []byte {
	switch v.Kind() {
	case parquet.Boolean:
		return strconv.AppendBool(text, v.Boolean())
	case parquet.Int32, parquet.Int64:
		return strconv.AppendInt(text, integer(v), 10)
	case parquet.Int96: // nanoseconds and a Julian day, as Spark and Impala write timestamps
		const unixEpoch = 2440588
		parts := v.Int96()
		day := int64(int32(parts[2])) - unixEpoch
		return time.Unix(day*secondsPerDay, int64(parts[1])<<32|int64(parts[0])).UTC().AppendFormat(text, timestampLayout)
	case parquet.Float:
		return appendFloat(text, float64(v.Float()), 32)
	case parquet.Double:
		return appendFloat(text, v.Double(), 64)
	default:
		return append(text, v.ByteArray()...)
	}
}

func integer(v parquet.Value) int64 {
	if v.Kind() == parquet.Int32 {
		return int64(v.Int32())
	}
	return v.Int64()
}

// appendFloat spells both zeros alike, and all NaNs, as SQL's GROUP BY treats them.
func appendFloat(text []byte, x float64, bits int) []byte {
	switch size := math.Abs(x); {
	case size == 0:
		return append(text, '0')
	case size < 1e-6 || size >= 1e21:
		return strconv.AppendFloat(text, x, 'e', -1, bits)
	default:
		return strconv.AppendFloat(text, x, 'f', -1, bits)
	}
}

func appendDecimal(text []byte, v parquet.Value, scale int) []byte {
	start := len(text)
	if kind := v.Kind(); kind == parquet.Int32 || kind == parquet.Int64 {
		text = strconv.AppendInt(text, integer(v), 10)
	} else {
		stored := v.ByteArray() // big-endian two's complement
		unscaled := new(big.Int).SetBytes(stored)
		if len(stored) > 0 && stored[0] >= 0x80 {
			unscaled.Sub(unscaled, new(big.Int).Lsh(big.NewInt(1), 8*uint(len(stored))))
		}
		text = unscaled.Append(text, 10)
	}
	if scale == 0 {
		return text
	}
	const widestScale = 76 // of a 256-bit decimal
	if scale < 0 || scale > widestScale {
		return strconv.AppendInt(append(text, 'e'), int64(-scale), 10)
	}
	if text[start] == '-' {
		start++
	}
	for len(text)-start <= scale {
		text = slices.Insert(text, start, '0')
	}
	text = slices.Insert(text, len(text)-scale, '.')
	return bytes.TrimSuffix(bytes.TrimRight(text, "0"), []byte("."))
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
