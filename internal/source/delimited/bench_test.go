package delimited

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"io"
	"math/rand/v2"
	"runtime"
	"testing"
)

// BenchmarkRead compares the kernels with each other, and with encoding/csv, which only splits the text.
func BenchmarkRead(b *testing.B) {
	for _, shape := range []struct{ name, row string }{
		{"numbers", "%[1]d,%[2]d,%[3]d,2024,%[2]d.5,N,%[3]d,0\n"},
		{"quoted", "\"%[1]d\",\"%[2]d\",\"Street %[3]d, North\",\"not in universe\"\r\n"},
		{"nested", "%[1]d,\"{\"\"size\"\": %[2]d,\n \"\"note\"\": \"\"shelf %[3]d of the north hall\"\"}\",%[2]d\n"},
	} {
		r := rand.New(rand.NewPCG(1, 1))
		var text []byte
		for row := range 500_000 {
			text = fmt.Appendf(text, shape.row, row, r.IntN(20), r.IntN(5000))
		}
		run := func(name string, once func(r io.Reader) error) {
			b.Run(shape.name+"/"+name, func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					if err := once(io.NewSectionReader(bytes.NewReader(text), 0, int64(len(text)))); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
		coding := func(w way) func(io.Reader) error {
			return func(r io.Reader) error {
				_, _, err := read(b.Context(), r, "t", Options{Threads: w.threads, NoHeader: true}, w.tuning())
				return err
			}
		}
		run("all-threads", coding(way{threads: runtime.GOMAXPROCS(0)}))
		run("one-thread", coding(way{threads: 1}))
		run("portable", coding(way{threads: 1, portable: true}))
		run("encoding-csv", func(r io.Reader) (err error) {
			records := csv.NewReader(r)
			for records.ReuseRecord = true; err == nil; {
				_, err = records.Read()
			}
			if isEnd(err) {
				return nil
			}
			return err
		})
	}
}
