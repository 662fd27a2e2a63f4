//go:build !purego

package delimited

import (
	"math/rand/v2"

	"golang.org/x/sys/cpu"
)

func fastestKernels() kernels {
	if x := &cpu.X86; x.HasAVX2 && x.HasBMI1 && x.HasBMI2 && x.HasPOPCNT && x.HasAES && x.HasPCLMULQDQ {
		return kernels{findSeparatorsAVX2, hashFieldsAVX2, hashValuesAVX2, warmAVX2, lookUpAVX2, lookUpMemoBMI2}
	}
	return portableKernels
}

// hashSeed keeps a file from being made to collide. No result depends on it.
//
//nolint:unused // by assembly only
var hashSeed = [2]uint64{rand.Uint64(), rand.Uint64()}

// setBits lists the places of the bits set in each byte.
//
//nolint:unused // by assembly only
var setBits = func() (places [256][8]byte) {
	for b := range places {
		list := places[b][:0]
		for place := range byte(8) {
			if b>>place&1 != 0 {
				list = append(list, place)
			}
		}
	}
	return places
}()

//go:noescape
func findSeparatorsAVX2(d *dialect, text []byte, from int, seps, lineEnds *[]uint32) bool

//go:noescape
func hashFieldsAVX2(d *dictionary, text []byte, seps, rows []uint32, quote uint32, out []field)

//go:noescape
func hashValuesAVX2(d *dictionary, first int, out []uint32)

//go:noescape
func warmAVX2(d *dictionary, fields []field, scratch *[batchRows]uint32)

//go:noescape
func lookUpAVX2(d *dictionary, text []byte, fields []field, out []byte, width int) int

//go:noescape
func lookUpMemoBMI2(entries []memoEntry, text []byte, seps, rows []uint32, out []byte, width int, missed *[batchRows]uint32) int
