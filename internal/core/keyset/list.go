package keyset

import (
	"bufio"
	"errors"
	"io"
	"sync"
)

// Each yields the keys in the usual order, up to Limit, until yield returns
// false. A key is valid during the call only. Each may be called again.
func (s *Store) Each(yield func(key []int) bool) error {
	return s.listExpanded(nil, func(l *leaf) error {
		for key := range l.keys {
			if !yield(key) {
				return errEnough
			}
		}
		return nil
	})
}

// Write writes the keys that Each yields, as format appends them to dst.
// Format is called on all threads, in no order.
func (s *Store) Write(w io.Writer, format func(dst []byte, key []int) []byte) error {
	return s.write(w, func(l *leaf) {
		text := l.text[:0]
		for key := range l.keys {
			text = format(text, key)
		}
		l.text = text
	})
}

// WriteIndexes writes the keys that Each yields, one a line, as positions separated by spaces.
func (s *Store) WriteIndexes(w io.Writer) error {
	return s.write(w, numeralsBelow(s.shape.Columns).render)
}

func (s *Store) write(w io.Writer, render func(*leaf)) error {
	buffered := bufio.NewWriterSize(w, 32<<10)
	err := s.listExpanded(render, func(l *leaf) error {
		_, err := buffered.Write(l.text)
		return err
	})
	if err != nil {
		return err
	}
	return buffered.Flush()
}

func (s *Store) listExpanded(render func(*leaf), consume func(*leaf) error) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.err != nil {
		return s.err
	}
	return s.list(s.chains, render, consume)
}

// mostListers bounds the leaves in memory. More workers would only wait for the splitter and the output.
const mostListers = 16

// list passes the ordered leaves to consume, on the calling goroutine. The
// worker that ordered a leaf first passes it to render, unless that is nil.
// The caller holds the mutex.
func (s *Store) list(c *chains, render func(*leaf), consume func(*leaf) error) error {
	prepare := func(l *leaf, scratch *sorter) {
		l.order(c, scratch)
		if render != nil {
			render(l)
		}
	}
	workers := min(s.options.Threads, mostListers)
	if workers <= 1 {
		var only leaf
		var scratch sorter
		return s.split(c, func() (*leaf, error) { return &only, nil }, func(l *leaf) error {
			prepare(l, &scratch)
			return consume(l)
		})
	}

	// Each channel has room for all leaves, so only the wait for a free one holds the splitter back.
	leaves := 2*workers + 2
	free, work, ordered := make(chan *leaf, leaves), make(chan *leaf, leaves), make(chan *leaf, leaves)
	for range leaves {
		free <- &leaf{ready: make(chan struct{}, 1)}
	}
	var running sync.WaitGroup
	for range workers {
		running.Go(func() {
			var scratch sorter
			for l := range work {
				prepare(l, &scratch)
				l.ready <- struct{}{}
			}
		})
	}
	var splitErr, err error
	running.Go(func() {
		defer close(work)
		defer close(ordered)
		splitErr = s.split(c, func() (*leaf, error) {
			if l, ok := <-free; ok {
				return l, nil
			}
			return nil, errEnough
		}, func(l *leaf) error {
			work <- l
			ordered <- l
			return nil
		})
	})
	for l := range ordered {
		<-l.ready
		if err = consume(l); err != nil {
			break
		}
		free <- l
	}
	close(free)
	running.Wait()
	if err == nil || errors.Is(err, errEnough) {
		return splitErr
	}
	return err
}
