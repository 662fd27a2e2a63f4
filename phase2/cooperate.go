package phase2

import (
	"time"

	"hitucc/collective"
)

// What each rank adds to a wave.
const (
	waveActive = iota // 1 if it was active at any time since its last report
	waveStop          // 1 if it wants the round to end early
	waveNodes
	waveKeys
)

// waveInterval is how long an active rank holds up a wave, in a round of some age.
// Waves carry stops and progress meanwhile, and only the last two need to be quick.
// Each takes a little from the workers, so a long round has fewer.
func waveInterval(age time.Duration) time.Duration {
	return min(max(age/64, 10*time.Millisecond), 100*time.Millisecond)
}

// cooperate is the loop of a rank's communicating goroutine during a round. It
// leaves the rank's open tasks in the pool.
//
// Empty deques do not prove the end, since a stolen task may be in flight. So a
// rank counts as active while it has a task, has one lent whose receipt it has
// not seen, or has keys that rank 0 has not taken; and a thief is active from
// before it writes the receipt. Every task thus has an active rank at all times,
// and only a task can make a rank active.
//
// The ranks sum up in waves whether they were active at any time since their
// report to the wave before. No rank reports to a wave until all have reported
// to the last, so there is a moment between each rank's two reports. If the sum
// is 0, no rank was active at that moment, so no task was left or could ever
// appear. All ranks see the same sum, and leave after the same wave.
//
// A stop spreads by the same waves. A stopped rank takes back its mailbox and
// steals no more, and is active until its workers have exited. Its tasks then
// stay where they are, and the same argument shows that none is in flight.
func (t *Team) cooperate(p *pool) (tried, won int64) {
	box, keys, backoff := t.mailbox, newKeySender(t.comm, p), t.comm.Backoff()
	p.startWorkers()
	var wave *collective.Sum
	start := time.Now()
	reported := start
	wasActive := true
	for {
		moved := keys.move()
		stopped := p.stopped.Load()
		idle := stopped && p.finished() || !stopped && p.idle()
		switch free := box.free(); {
		case !free && (idle || stopped):
			if tasks := box.reclaim(); tasks != nil {
				p.add(tasks...)
				idle, moved = false, true
			}
		case stopped:
		case idle && p.paused():
			p.stop()
			idle = false
		case idle:
			tasks, tries := box.steal()
			if tried += int64(tries); tasks != nil {
				won++
				p.add(tasks...)
				idle, moved = false, true
			}
		case free:
			if tasks := p.spare(mailboxTasks); tasks != nil {
				box.offer(tasks)
				moved = true
			}
		}
		active := !idle || box.lent != nil || !keys.empty()
		wasActive = wasActive || active

		if wave == nil && (!active || time.Since(reported) >= waveInterval(time.Since(start))) {
			wave = t.comm.StartSum([]int64{
				waveActive: collective.Vote(wasActive), waveStop: collective.Vote(stopped),
				waveNodes: p.nodes.Load(), waveKeys: p.keys.Load(),
			})
			wasActive, reported = active, time.Now()
		}
		if wave != nil {
			if totals, done := wave.Poll(); done {
				if totals[waveActive] == 0 {
					break
				}
				if totals[waveStop] > 0 {
					p.stop()
				}
				if p.round.Progress != nil {
					p.round.Progress(totals[waveNodes], totals[waveKeys])
				}
				wave = nil
			}
		}
		if moved {
			backoff.Reset()
		}
		if idle || stopped {
			backoff.Wait(p.changed)
		} else {
			backoff.WaitBesideWork(p.changed)
		}
	}
	for p.stop(); !p.finished(); {
		<-p.changed
	}
	return tried, won
}
