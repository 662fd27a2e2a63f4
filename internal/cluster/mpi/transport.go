//go:build mpi

package mpi

// A packet travels as a run of frames, each one MPI message in a C buffer. The
// first starts with the packet's tag, AckID and length. MPI keeps the messages
// between two ranks in order, so the frames need no numbers. Frames are small,
// so no count nears MPI's limit of 2³¹, and few are under way at once, so a
// packet is never held twice. A lent packet lies in its one frame from end to end.

// #include "binding.h"
import "C"

import (
	"encoding/binary"
	"slices"
	"unsafe"

	"hitucc/collective"
)

const (
	headerBytes = 24
	frameBytes  = 1 << 20
	// flightBytes bounds the frames on their way to one rank, but for those that exist already.
	flightBytes = 4 * frameBytes
	// lentBit marks the length of a lent packet.
	lentBit = 1 << 63
)

// transport is the Job and its Transport. It keeps a sender or receiver only for
// ranks with a transfer under way, so a poll costs the same for any number of ranks.
type transport struct {
	place      collective.Place
	senders    map[int]*sender
	receivers  map[int]*receiver
	arrived    []arrival
	handingOut bool   // the last call of Next returned a packet
	waker      *waker // may be nil
	// balance is the frames that this rank has started, less those it has received.
	balance int64
}

type arrival struct {
	from   int
	packet collective.Packet
}

// sender holds what is on its way to one rank.
type sender struct {
	waiting    []collective.Packet // of the first, only the data that is not yet in frames
	headerSent bool                // of the first
	frames     []*C.frame
	bytes      int // in frames
}

// receiver holds what is on its way from one rank.
type receiver struct {
	frames  []*C.frame
	packet  collective.Packet
	missing int // bytes of packet; 0 between packets
}

func (t *transport) Place() collective.Place { return t.place }
func (t *transport) Busy() bool              { return len(t.senders)+len(t.receivers) > 0 }

func (t *transport) Wakeup() <-chan struct{} {
	if t.waker == nil {
		return nil
	}
	return t.waker.wakeup
}

func (t *transport) Send(to int, p collective.Packet) {
	s := t.senders[to]
	if s == nil {
		s = &sender{}
		t.senders[to] = s
	}
	s.waiting = append(s.waiting, p)
	t.startFrames(to, s)
	if len(s.frames) == 1 && !p.Lent {
		test(s.frames) // a small frame is sent already
		t.send(to, s)
	}
}

func (t *transport) Next() (int, collective.Packet, bool) {
	// Asking MPI once is enough for a run of calls that ends with no packet.
	if !t.handingOut {
		t.advance()
	}
	if t.handingOut = len(t.arrived) > 0; !t.handingOut {
		return 0, collective.Packet{}, false
	}
	a := t.arrived[0]
	t.arrived[0] = arrival{}
	t.arrived = t.arrived[1:]
	return a.from, a.packet, true
}

func (t *transport) advance() {
	t.acceptFrames()
	var frames []*C.frame
	for _, s := range t.senders {
		frames = append(frames, s.frames...)
	}
	for _, r := range t.receivers {
		frames = append(frames, r.frames...)
	}
	test(frames)
	for to, s := range t.senders {
		t.send(to, s)
	}
	for from, r := range t.receivers {
		for len(r.frames) > 0 && r.frames[0].done != 0 {
			if r.append(payload(r.frames[0])); r.missing == 0 {
				t.arrived = append(t.arrived, arrival{from, r.packet})
			}
			if r.packet.Lent {
				r.frames = r.frames[1:]
			} else {
				r.frames = dropFirst(r.frames)
			}
			t.balance--
		}
		if len(r.frames) == 0 && r.missing == 0 {
			delete(t.receivers, from)
		}
	}
}

// send frees the frames that have gone, and starts more in their place.
func (t *transport) send(to int, s *sender) {
	for len(s.frames) > 0 && s.frames[0].done != 0 {
		s.bytes -= int(s.frames[0].length)
		s.frames = dropFirst(s.frames)
	}
	if t.startFrames(to, s); len(s.frames) == 0 {
		delete(t.senders, to)
	}
}

func (t *transport) startFrames(to int, s *sender) {
	for len(s.waiting) > 0 && (s.bytes < flightBytes || s.waiting[0].Lent) {
		p := &s.waiting[0]
		header := make([]byte, 0, headerBytes)
		if !s.headerSent {
			header = binary.LittleEndian.AppendUint64(header, uint64(p.Tag))
			header = binary.LittleEndian.AppendUint64(header, p.AckID)
			header = binary.LittleEndian.AppendUint64(header, uint64(len(p.Data))|lentBit*uint64(collective.Vote(p.Lent)))
		}
		var f *C.frame
		if p.Lent {
			f, p.Data = frameOf(p.Data), nil
		} else {
			f = newFrame(min(len(header)+len(p.Data), frameBytes))
		}
		f.peer = C.int(to)
		buffer := payload(f)
		p.Data = p.Data[copy(buffer[copy(buffer, header):], p.Data):]
		must("sending", C.frame_send(f))
		t.waker.wake(to)
		s.frames = append(s.frames, f)
		s.bytes += len(buffer)
		t.balance++
		if s.headerSent = len(p.Data) > 0; !s.headerSent {
			*p = collective.Packet{}
			s.waiting = s.waiting[1:]
		}
	}
}

// acceptFrames starts to receive the frames that have come, but not so many
// that fast senders could keep it from returning.
func (t *transport) acceptFrames() {
	for range 256 {
		var f *C.frame
		if must("receiving", C.frame_accept(&f)); f == nil {
			return
		}
		r := t.receivers[int(f.peer)]
		if r == nil {
			r = &receiver{}
			t.receivers[int(f.peer)] = r
		}
		r.frames = append(r.frames, f)
	}
}

func (r *receiver) append(frame []byte) {
	if r.missing == 0 {
		length := binary.LittleEndian.Uint64(frame[16:])
		r.packet = collective.Packet{
			Tag:   collective.Tag(binary.LittleEndian.Uint64(frame)),
			AckID: binary.LittleEndian.Uint64(frame[8:]),
			Lent:  length&lentBit != 0,
		}
		if frame = frame[headerBytes:]; r.packet.Lent {
			r.packet.Data = frame
			return
		}
		if r.missing = int(length); r.missing > 0 {
			r.packet.Data = make([]byte, 0, r.missing)
		}
	}
	r.packet.Data = append(r.packet.Data, frame...)
	r.missing -= len(frame)
}

// drain receives and drops all that is still under way, as MPI must not end
// with a message pending. A rank with frames yet to start has a sender, so when
// no rank has one and the balances add up to zero, nothing is left.
func (t *transport) drain() {
	for open := []int64{1, 1}; open[0] != 0 || open[1] != 0; sum(open, inJob) {
		t.advance()
		t.arrived = nil
		open[0], open[1] = t.balance, int64(len(t.senders))
	}
}

func (t *transport) Lend(bytes int) []byte {
	return payload(newFrame(headerBytes + bytes))[headerBytes:headerBytes]
}
func (t *transport) Release(data []byte) { C.frame_free(frameOf(data)) }

func newFrame(bytes int) *C.frame {
	f := C.frame_new(0, C.int(bytes))
	if f == nil {
		panic("no memory for a message")
	}
	return f
}

// frameOf returns the frame that holds lent data.
func frameOf(data []byte) *C.frame {
	return (*C.frame)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(data)), -headerBytes-C.sizeof_frame))
}

func payload(f *C.frame) []byte { return unsafe.Slice((*byte)(unsafe.Pointer(f.data)), f.length) }

func test(frames []*C.frame) {
	for some := range slices.Chunk(frames, C.most_tested) {
		must("moving a message", C.frames_test(&some[0], C.int(len(some))))
	}
}

func dropFirst(frames []*C.frame) []*C.frame {
	C.frame_free(frames[0])
	frames[0] = nil
	return frames[1:]
}
