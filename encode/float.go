package encode

import (
	"math"
	"strconv"
)

// AppendFloat spells both zeros alike, and all NaNs, as SQL's GROUP BY treats them.
// Prepared tables store these texts, so the rule must not change.
func AppendFloat(text []byte, x float64, bits int) []byte {
	switch size := math.Abs(x); {
	case size == 0:
		return append(text, '0')
	case size < 1e-6 || size >= 1e21:
		return strconv.AppendFloat(text, x, 'e', -1, bits)
	default:
		return strconv.AppendFloat(text, x, 'f', -1, bits)
	}
}
