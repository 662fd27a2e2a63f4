package check

import "hitucc/internal/core/diffset"

// A round is cut short once a checker has learnt this share of the known sets,
// and at least fewestLessons. Growth by a share keeps the rounds few.
const (
	openGrowth    = 0.25
	closedGrowth  = 0.5
	fewestLessons = 16
)

// A few new sets can refute exponentially many candidates. So a round is also cut
// once the failed candidates far outnumber both the keys and the sets.
const (
	failuresAKey = 2
	failuresASet = 8
)

// lessons is what a checker has learnt in a round.
type lessons struct {
	known          int
	learnt         *diffset.List
	hopeless       bool // it has learnt the empty set, which no candidate can hit
	checks         int64
	passed, failed int // in this round

	all, outside []uint64
}

func (l *lessons) begin(known *diffset.List) {
	l.known, l.learnt, l.hopeless = known.Len(), diffset.New(known.Columns), false
	l.passed, l.failed = 0, 0
	l.all, l.outside = make([]uint64, known.Words), make([]uint64, known.Words)
	for column := range known.Columns {
		diffset.Add(l.all, column)
	}
}

func (l *lessons) learn(set []uint64, pair diffset.Pair) (isNew bool) {
	l.hopeless = l.hopeless || diffset.Size(set) == 0
	return l.learnt.Insert(set, pair)
}

// missesLearnt reports that a candidate is sure to fail. It leaves the columns
// that are not in the path in l.outside.
func (l *lessons) missesLearnt(path []int) bool {
	copy(l.outside, l.all)
	for _, column := range path {
		diffset.Remove(l.outside, column)
	}
	return l.learnt.Covers(l.outside)
}

func (l *lessons) outgrown(share float64) bool {
	return l.learnt.Len() >= max(fewestLessons, int(share*float64(l.known)))
}

func (l *lessons) swamped() bool {
	return l.hopeless || l.failed > failuresAKey*l.passed+failuresASet*(l.known+l.learnt.Len())
}

// record counts a check, and returns its verdict.
func (l *lessons) record(passed bool) bool {
	if l.checks++; passed {
		l.passed++
	} else {
		l.failed++
	}
	return passed
}

// Checks returns how many candidates the checker has tested in all rounds.
func (l *lessons) Checks() int64 { return l.checks }
