package check

import "hitucc/internal/diffset"

// A round is cut short once a checker has learnt this share of the known sets,
// and at least fewestLessons. Growth by a share keeps the rounds few.
var (
	openGrowth    = 0.1
	closedGrowth  = 1.0
	fewestLessons = 16
)

// lessons is what a checker has learnt in a round.
type lessons struct {
	known    int
	learnt   *diffset.List
	hopeless bool // it has learnt the empty set, which no candidate can hit
	checks   int64
}

func (l *lessons) begin(known *diffset.List) {
	l.known, l.learnt, l.hopeless = known.Len(), diffset.New(known.Columns), false
}

func (l *lessons) learn(set []uint64, pair diffset.Pair) {
	l.learnt.Insert(set, pair)
	l.hopeless = l.hopeless || diffset.Size(set) == 0
}

func (l *lessons) outgrown(share float64) bool {
	return l.hopeless || l.learnt.Len() >= max(fewestLessons, int(share*float64(l.known)))
}

// Checks returns how many candidates the checker has tested in all rounds.
func (l *lessons) Checks() int64 { return l.checks }
