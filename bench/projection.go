package main

// The projection is Amdahl's law, fitted to the counters of two rank counts with
// one strategy. It uses CPU time, so those ranks may share cores.
//
// In each phase the working CPU falls into work that is divided, work that every
// rank repeats, and work of rank 0 alone. Only the first shrinks with more cores.
// Further rows add divided work to reading and to phase 1, bytes to move and bytes
// to hold, all in proportion. The parts are added up, as if none overlapped another.

import (
	"math"

	"hitucc/internal/engine"
)

// A cluster is what the projection assumes. Bandwidths are in bytes a second.
type cluster struct {
	network, disk float64 // of a node
	files         float64 // of the shared file system, for all nodes
	nodeCores     int
	nodeMemory    int
	tallBytes     int // of the taller table to project to
}

// A model is a run, taken apart.
type model struct {
	few, many run
	threads   int
	table     tableFile
	work      map[engine.Phase]split
	memory    split
}

// A split is one counter of the run with the most ranks, by how it changes with more.
type split struct {
	divided   float64 // among all ranks
	repeated  float64 // on each rank
	root      float64 // on rank 0 alone
	imbalance float64 // the lead of the busiest other rank
}

func splitCounter(few, many run, read counter) split {
	low, high, others := few.spread(read), many.spread(read), spreadOf(many.stats.Ranks[1:], read)
	s := split{root: max(0, read(many.stats.Ranks[0])-others.mean), imbalance: others.most - others.mean}
	s.repeated = min(max(0, (high.sum-low.sum)/float64(many.ranks()-few.ranks())), low.mean, high.mean, others.mean)
	s.divided = max(0, high.sum-s.root-s.repeated*float64(many.ranks()))
	return s
}

// dividedAt returns the divided part for so many times the rows. All that further rows add is divided.
func (s split) dividedAt(growth float64) float64 { return s.divided*growth + s.root*max(0, growth-1) }

func fitModel(few, many run, threads int, table tableFile) model {
	m := model{few: few, many: many, threads: threads, table: table, work: map[engine.Phase]split{}}
	for _, phase := range sharedPhases {
		m.work[phase] = splitCounter(few, many, workIn(phase))
	}
	m.memory = splitCounter(few, many, peakBytes)
	return m
}

// A term is one part of a projected time.
type term struct {
	name    string
	seconds float64
	limit   string // what it waits for
}

// project returns the parts of the time on so many cores, for so many times the measured rows.
func (m model) project(c cluster, cores int, growth float64) []term {
	perCore, threads := 1/float64(cores), float64(m.threads)
	reading := term{"reading", m.work[engine.PhaseRead].dividedAt(growth) * perCore, "cores, for reading"}
	if least := growth * float64(m.table.bytes) / c.files; least > reading.seconds {
		reading.seconds, reading.limit = least, "file system"
	}
	divided := (m.work[engine.PhaseSets].dividedAt(growth) + m.work[engine.PhaseSearch].divided) * perCore
	var all split
	for _, phase := range sharedPhases {
		s := m.work[phase]
		all = split{all.divided + s.divided, all.repeated + s.repeated, all.root + s.root, all.imbalance + s.imbalance}
	}
	// The busiest rank keeps its lead in seconds, or as a share of its work if that is more.
	lead := all.imbalance / m.many.spread(allWork).mean * (reading.seconds + divided)
	nodes := math.Ceil(float64(cores) / float64(c.nodeCores))
	return []term{
		reading,
		{"divided work", divided, "cores"},
		{"imbalance", max(all.imbalance/threads, lead), "imbalance"},
		{"work on every rank", all.repeated / threads, "work on every rank"},
		{"work on rank 0", all.root/threads + m.few.stats.Seconds[engine.PhaseWrite], "rank 0"},
		{"network", m.leavingNode(nodes, float64(cores)/threads, growth) / c.network, "network"},
		{"spilling", m.spilled(nodes*float64(c.nodeMemory), float64(cores)/threads, growth) / nodes / c.disk, "local disks"},
	}
}

// leavingNode returns the bytes that the busiest node sends to others. Rows go to
// all nodes alike. Other messages stay as measured, for each rank.
func (m model) leavingNode(nodes, ranks, growth float64) float64 {
	moved, sent := m.many.spread(bytesMoved), m.many.spread(bytesSent)
	busiest := max(sent.most, m.many.spread(bytesReceived).most) - moved.most
	messages := max(0, busiest, (sent.mean-moved.mean)*ranks/nodes)
	return (growth*moved.sum/nodes + messages) * (1 - 1/nodes)
}

// spilled returns the bytes that go to and come from all local disks. Of the share
// that does not fit, the table is written and read once. A moved row is read, and
// then written and read where it arrives.
func (m model) spilled(memory, ranks, growth float64) float64 {
	held := m.memory.dividedAt(growth) + growth*m.many.spread(bytesSpilled).sum
	room := max(0, memory-ranks*m.memory.repeated)
	if held <= room {
		return 0
	}
	return (1 - room/held) * (2*held + 3*growth*m.many.spread(bytesMoved).sum)
}
