package collective

import "time"

// Small limits let tests reach the paths of large data and of long waits.
func init() {
	sharePiece = 30_000
	abandonAfter = 50 * time.Millisecond
}
