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
	return s.listExpanded(nil, func(r *keyRange) error {
		for key := range r.keys {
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
	return s.write(w, func(r *keyRange) {
		text := r.text[:0]
		for key := range r.keys {
			text = format(text, key)
		}
		r.text = text
	})
}

// WriteIndexes writes the keys that Each yields, one a line, as positions separated by spaces.
func (s *Store) WriteIndexes(w io.Writer) error {
	return s.write(w, numeralsBelow(s.shape.Columns).render)
}

func (s *Store) write(w io.Writer, render func(*keyRange)) error {
	buffered := bufio.NewWriterSize(w, 32<<10)
	err := s.listExpanded(render, func(r *keyRange) error {
		_, err := buffered.Write(r.text)
		return err
	})
	if err != nil {
		return err
	}
	return buffered.Flush()
}

func (s *Store) listExpanded(render func(*keyRange), consume func(*keyRange) error) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.err != nil {
		return s.err
	}
	return s.list(s.chains, render, consume)
}

// mostListWorkers bounds the ranges in memory. More workers would only wait for the splitter and the output.
const mostListWorkers = 16

// list passes the ordered ranges to consume, on the calling goroutine. The
// worker that ordered a range first passes it to render, unless that is nil.
// The caller holds the mutex.
func (s *Store) list(c *chains, render func(*keyRange), consume func(*keyRange) error) error {
	prepare := func(r *keyRange, scratch *sorter) {
		r.order(c, scratch)
		if render != nil {
			render(r)
		}
	}
	workers := min(s.options.Threads, mostListWorkers)
	if workers <= 1 {
		var only keyRange
		var scratch sorter
		return s.split(c, func() (*keyRange, error) { return &only, nil }, func(r *keyRange) error {
			prepare(r, &scratch)
			return consume(r)
		})
	}

	// Each channel has room for all ranges, so only the wait for a free one holds the splitter back.
	ranges := 2*workers + 2
	free, work, ordered := make(chan *keyRange, ranges), make(chan *keyRange, ranges), make(chan *keyRange, ranges)
	for range ranges {
		free <- &keyRange{ready: make(chan struct{}, 1)}
	}
	var running sync.WaitGroup
	for range workers {
		running.Go(func() {
			var scratch sorter
			for r := range work {
				prepare(r, &scratch)
				r.ready <- struct{}{}
			}
		})
	}
	var splitErr, err error
	running.Go(func() {
		defer close(work)
		defer close(ordered)
		splitErr = s.split(c, func() (*keyRange, error) {
			if r, ok := <-free; ok {
				return r, nil
			}
			return nil, errEnough
		}, func(r *keyRange) error {
			work <- r
			ordered <- r
			return nil
		})
	})
	for r := range ordered {
		<-r.ready
		if err = consume(r); err != nil {
			break
		}
		free <- r
	}
	close(free)
	running.Wait()
	if err == nil || errors.Is(err, errEnough) {
		return splitErr
	}
	return err
}
