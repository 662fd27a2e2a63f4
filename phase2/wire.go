package phase2

import (
	"encoding/binary"

	"hitucc/internal/core/diffset"
)

func appendWords(data []byte, words []uint64) []byte {
	for _, word := range words {
		data = binary.LittleEndian.AppendUint64(data, word)
	}
	return data
}

func wordsOf(data []byte) []uint64 {
	words := make([]uint64, len(data)/8)
	for i := range words {
		words[i] = binary.LittleEndian.Uint64(data[8*i:])
	}
	return words
}

// rankResult is what ranks pass up the tree at the end of a round.
type rankResult struct {
	tasks                []Task
	learnt               *diffset.List
	closed, cut, bounded bool
}

func (r *rankResult) encode() []byte {
	sets := r.learnt.Encode()
	data := appendWords(nil, []uint64{uint64(bit(r.closed)), uint64(bit(r.cut)), uint64(bit(r.bounded)), uint64(len(sets))})
	data = append(data, sets...)
	for _, task := range r.tasks {
		data = appendWords(data, task)
	}
	return data
}

func decodeRankResult(data []byte) rankResult {
	head, data := wordsOf(data[:32]), data[32:]
	learnt := diffset.Decode(data[:head[3]])
	return rankResult{tasksOf(wordsOf(data[head[3]:]), learnt.Words), learnt, head[0] != 0, head[1] != 0, head[2] != 0}
}

func mergeRankResults(a, b []byte) []byte {
	r, other := decodeRankResult(a), decodeRankResult(b)
	r.tasks = append(r.tasks, other.tasks...)
	if other.learnt.Len() > 0 {
		r.learnt.Merge(other.learnt)
	}
	r.closed, r.cut, r.bounded = r.closed && other.closed, r.cut || other.cut, r.bounded || other.bounded
	return r.encode()
}

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}
