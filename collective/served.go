package collective

import (
	"encoding/binary"
	"time"
)

// servedMemory is a window made of messages. A request is the words
//
//	offset, how many words to read there, the words to write there afterwards
//
// and its reply is the words read. An owner serves one request at a time, which
// makes each atomic. A rank that awaits a reply keeps serving, so two ranks that
// ask each other cannot deadlock.
type servedMemory struct {
	comm           *Comm
	request, reply Tag
	data           []byte
}

func newServedMemory(c *Comm, words int) *servedMemory {
	m := &servedMemory{comm: c, request: c.newOwnTag(), reply: c.newOwnTag(), data: make([]byte, 8*words)}
	c.handle(m.request, func(request Message) {
		c.sendPacket(request.From, Packet{Tag: m.reply, Data: m.serve(request.Data)})
		c.lastServed = time.Now()
	})
	return m
}

func (m *servedMemory) serve(request []byte) (reply []byte) {
	at := m.data[8*binary.LittleEndian.Uint64(request):]
	reply = append(reply, at[:8*binary.LittleEndian.Uint64(request[8:])]...)
	copy(at, request[16:])
	return reply
}

func (m *servedMemory) exchange(rank, offset int, read, write []uint64) {
	request := AppendWords(AppendWords(nil, int64(offset), int64(len(read))), write...)
	var reply []byte
	if rank == m.comm.Rank() {
		// A rank that spins on its own lock must let the holder release it.
		m.comm.pollIfDue()
		reply = m.serve(request)
	} else {
		m.comm.sendPacket(rank, Packet{Tag: m.request, Data: request})
		reply = m.comm.Recv(rank, m.reply).Data
	}
	copy(read, Words(reply))
}

func (m *servedMemory) Swap(rank, offset int, v uint64) uint64 {
	var old [1]uint64
	m.exchange(rank, offset, old[:], []uint64{v})
	return old[0]
}

func (m *servedMemory) Get(rank, offset int, dst []uint64) { m.exchange(rank, offset, dst, nil) }

func (m *servedMemory) Put(rank, offset int, src []uint64) { m.exchange(rank, offset, nil, src) }

func (m *servedMemory) Close() { delete(m.comm.handlers, m.request) }
