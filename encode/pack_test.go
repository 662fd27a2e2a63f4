package encode

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"hitucc/internal/core/codes"
)

func vectorsToPack(r *rand.Rand, rows int) []codes.Vector {
	var columns []codes.Vector
	for _, distinct := range []int{1, 2, 3, 100, 256, 257, 5000, 65536, 65537, MaxRows, 1 << 32} {
		column := codes.New(rows, distinct)
		for row := range rows {
			column.Set(row, uint32(min(r.IntN(2*distinct), distinct-1)))
		}
		columns = append(columns, column)
	}
	return columns
}

func TestPackRoundTrip(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for _, rows := range []int{0, 1, 2, 7, 8, 31, 32, 33, 1000, 70000} {
		want := vectorsToPack(r, rows)
		if got, err := Unpack(Pack(want)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%d rows came back changed, error %v", rows, err)
		}
	}
	if got, err := Unpack(Pack(nil)); err != nil || len(got) != 0 {
		t.Errorf("no columns came back as %v, %v", got, err)
	}
}

func TestPackTakesOnlyTheBitsNeeded(t *testing.T) {
	const rows = 80000
	r := rand.New(rand.NewPCG(2, 2))
	noise, runs := codes.New(rows, 8), codes.New(rows, 8)
	for row := range rows {
		noise.Set(row, r.Uint32N(8))
		runs.Set(row, uint32(8*row/rows))
	}
	if size := len(Pack([]codes.Vector{noise})); size > rows*3/8+64 {
		t.Errorf("random codes of 3 bits took %d bytes", size)
	}
	if size := len(Pack([]codes.Vector{runs})); size > 300 {
		t.Errorf("eight runs took %d bytes", size)
	}
}

func withPackChecksum(body []byte) []byte {
	return binary.LittleEndian.AppendUint32(slices.Clone(body), crc32.Checksum(body, packChecksum))
}

func TestUnpackRejectsDamage(t *testing.T) {
	data := Pack(vectorsToPack(rand.New(rand.NewPCG(3, 3)), 9))
	for i := range data {
		changed := bytes.Clone(data)
		changed[i] ^= 1 << (i % 8)
		if _, err := Unpack(changed); err == nil {
			t.Errorf("accepted a change of byte %d", i)
		}
		if _, err := Unpack(data[:i]); err == nil {
			t.Errorf("accepted the first %d bytes", i)
		}
	}
	body := data[:len(data)-crc32.Size]
	for name, wrong := range map[string][]byte{
		"a code out of range": Pack([]codes.Vector{{U8: []uint8{3}, Distinct: 3}}),
		"too many rows":       withPackChecksum(append(binary.AppendUvarint(nil, MaxRows), body[1:]...)),
		"too many columns":    withPackChecksum(binary.AppendUvarint([]byte{1}, 1<<40)),
		"trailing bytes":      withPackChecksum(append(slices.Clone(body), 0)),
	} {
		if _, err := Unpack(wrong); err == nil {
			t.Errorf("accepted %s", name)
		}
	}
}

func FuzzUnpack(f *testing.F) {
	data := Pack(vectorsToPack(rand.New(rand.NewPCG(4, 4)), 5))
	f.Add(data[:len(data)-crc32.Size])
	f.Fuzz(func(t *testing.T, body []byte) {
		columns, err := Unpack(withPackChecksum(body))
		if err != nil {
			return
		}
		if again, err := Unpack(Pack(columns)); err != nil || !reflect.DeepEqual(again, columns) {
			t.Errorf("accepted columns that do not pack again, error %v", err)
		}
	})
}
