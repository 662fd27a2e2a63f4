package parquetfile

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/big"
	"slices"
	"strconv"

	"github.com/parquet-go/parquet-go"

	"hitucc/encode"
)

func integer(v parquet.Value) int64 {
	if v.Kind() == parquet.Int32 {
		return int64(v.Int32())
	}
	return v.Int64()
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

// appendHalf writes a Float16 as the float that equals it.
func appendHalf(text []byte, v parquet.Value) []byte {
	bits := binary.LittleEndian.Uint16(v.ByteArray())
	exponent, fraction := int(bits>>10&0x1f), float64(bits&0x3ff)
	var x float64
	switch {
	case exponent == 0:
		x = math.Ldexp(fraction, -24)
	case exponent < 0x1f:
		x = math.Ldexp(1024+fraction, exponent-25)
	case fraction == 0:
		x = math.Inf(1)
	default:
		x = math.NaN()
	}
	return encode.AppendFloat(text, math.Copysign(x, float64(int16(bits))), 32)
}

// appendExact writes a double as an integer or a decimal that equals it would be written.
func appendExact(text []byte, x float64) []byte {
	switch x {
	case 0:
		return append(text, '0')
	case math.Trunc(x):
		return strconv.AppendFloat(text, x, 'f', 0, 64)
	}
	return strconv.AppendFloat(text, x, 'f', -1, 64)
}

// amongDoubles spells the integers or decimals of a renderer as the doubles that equal them.
func amongDoubles(exact renderer) renderer {
	return func(text []byte, v parquet.Value) []byte {
		start := len(text)
		text = exact(text, v)
		own := text[start:]
		if len(own) < 16 && !bytes.Contains(own, []byte("0.000000")) { // both spell it alike
			return text
		}
		var room [64]byte
		switch x, _ := strconv.ParseFloat(string(own), 64); {
		case bytes.Equal(own, appendExact(room[:0], x)):
			return encode.AppendFloat(text[:start], x, 64)
		case bytes.Equal(own, encode.AppendFloat(room[:0], x, 64)): // a large double that is only near it
			return append(text, ".0"...)
		}
		return text
	}
}
