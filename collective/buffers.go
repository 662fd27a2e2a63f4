package collective

import "sync"

// Parcels come by the thousand and are dropped at once. Fresh memory for each would
// cost more than moving it, so those of the usual size share buffers.
const (
	leastPooled = 8 << 10
	pooledBytes = 65 << 10
)

var buffers = sync.Pool{New: func() any { return new([pooledBytes]byte) }}

// Buffer returns empty room for the data of a packet.
func Buffer(bytes int) []byte {
	if bytes < leastPooled || bytes > pooledBytes {
		return make([]byte, 0, bytes)
	}
	return buffers.Get().(*[pooledBytes]byte)[:0]
}

// recycle takes back data that nothing uses any more.
func recycle(data []byte) {
	if cap(data) == pooledBytes {
		buffers.Put((*[pooledBytes]byte)(data[:pooledBytes]))
	}
}
