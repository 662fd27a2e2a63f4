package mpitest

import (
	"strings"
	"sync"
)

// Log takes a running program's output, and tells when it has said a phrase.
type Log struct {
	Said chan struct{} // closed then

	phrase string
	mutex  sync.Mutex
	text   strings.Builder
}

// NewLog returns a log that waits for the phrase.
func NewLog(phrase string) *Log { return &Log{Said: make(chan struct{}), phrase: phrase} }

func (l *Log) Write(p []byte) (int, error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	before := strings.Contains(l.text.String(), l.phrase)
	l.text.Write(p)
	if !before && strings.Contains(l.text.String(), l.phrase) {
		close(l.Said)
	}
	return len(p), nil
}

func (l *Log) String() string {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.text.String()
}
