package sketch

import (
	"math"
	"math/bits"

	"github.com/axiomhq/hyperloglog"

	"hitucc/internal/core/codes"
)

const (
	// blockRows sums stay in the first-level cache beside a sieve.
	blockRows = 512
	// unsievedBits are the low bits of a hash. They would matter to a sketch only after 32 zeros in a row.
	unsievedBits = 64 - precision - 32
)

// of sketches one combination. A row's hash is the sum of its codes, each times
// a pseudo-random factor of its column, mixed.
func of(columns []codes.Vector, combination []int) *hyperloglog.Sketch {
	var least sieve
	for i := range least {
		least[i] = math.MaxUint32
	}
	var block [blockRows]uint64
	rows := columns[combination[0]].Len()
	for from := 0; from < rows; from += blockRows {
		sums := block[:min(blockRows, rows-from)]
		clear(sums)
		for _, column := range combination {
			columns[column].AddScaled(sums, from, factorOf(column))
		}
		least.add(sums)
	}

	s := empty()
	for prefix, rest := range least {
		if rest != math.MaxUint32 {
			s.InsertHash((uint64(prefix)<<32|uint64(rest))<<unsievedBits | 1<<(unsievedBits-1))
		}
	}
	return s
}

// A sieve keeps the least hash with each prefix. The prefix picks a sketch's
// register, which keeps the most leading zeros of the rest, so no other hash can
// change the sketch. Sieving takes a fraction of the time of a call to insert.
type sieve [1 << precision]uint32

func (s *sieve) add(sums []uint64) {
	for _, sum := range sums {
		hash := mix(sum)
		if least, rest := &s[hash>>(64-precision)], uint32(hash>>unsievedBits); rest < *least {
			*least = rest
		}
	}
}

// mix multiplies two variants of x and folds the product, as wyrand does.
func mix(x uint64) uint64 {
	x += 0xa0761d6478bd642f
	high, low := bits.Mul64(x, x^0xe7037ed1a0b428db)
	return high ^ low
}

func factorOf(column int) uint64 { return mix(uint64(column)*0x9e3779b97f4a7c15) | 1 }
