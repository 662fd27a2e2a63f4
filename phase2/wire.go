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

// handover is what ranks pass up the tree at the end of a round.
type handover struct {
	tasks                []Task
	learnt               *diffset.List
	closed, cut, bounded bool
}

func (h *handover) encode() []byte {
	sets := h.learnt.Encode()
	data := appendWords(nil, []uint64{uint64(bit(h.closed)), uint64(bit(h.cut)), uint64(bit(h.bounded)), uint64(len(sets))})
	data = append(data, sets...)
	for _, task := range h.tasks {
		data = appendWords(data, task)
	}
	return data
}

func decodeHandover(data []byte) handover {
	head, data := wordsOf(data[:32]), data[32:]
	learnt := diffset.Decode(data[:head[3]])
	return handover{tasksOf(wordsOf(data[head[3]:]), learnt.Words), learnt, head[0] != 0, head[1] != 0, head[2] != 0}
}

func mergeHandovers(a, b []byte) []byte {
	h, other := decodeHandover(a), decodeHandover(b)
	h.tasks = append(h.tasks, other.tasks...)
	if other.learnt.Len() > 0 {
		h.learnt.Merge(other.learnt)
	}
	h.closed, h.cut, h.bounded = h.closed && other.closed, h.cut || other.cut, h.bounded || other.bounded
	return h.encode()
}

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}
