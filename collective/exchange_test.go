package collective

import (
	"errors"
	"sync/atomic"
	"testing"
	"time"
)

func TestSenderWaitsForASlowReceiver(t *testing.T) {
	const parcelBytes, parcels = exchangeWindow / 8, 20
	var sent atomic.Int64
	err := Local(2, LocalOptions{}, func(c *Comm) (err error) {
		x, received := c.NewExchange(), int64(0)
		go func() {
			defer x.Close()
			for range parcels * c.Rank() {
				x.Send(0, make([]byte, parcelBytes))
				sent.Add(1)
			}
		}()
		x.Run(func(Message) {
			time.Sleep(3 * time.Millisecond)
			if received++; (sent.Load()-received)*parcelBytes > exchangeWindow {
				err = errors.New("more than the window is under way")
			}
		}, func() []int64 { return nil }, func([]int64) {})
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
