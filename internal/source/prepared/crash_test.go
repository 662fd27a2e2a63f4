package prepared

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

// failing is a disk that takes so many bytes or other calls and then fails. If
// killed it does nothing from then on, as for a process that has died.
type failing struct {
	*memoryDisk
	budget int
	killed bool
	// synced is what a power cut would leave if only the header's page, of all
	// that were written since the last Sync, had reached the disk.
	synced []byte
}

func (d *failing) WriteAt(p []byte, offset int64) (int, error) {
	n, _ := d.memoryDisk.WriteAt(p[:max(0, min(len(p), d.budget))], min(offset, int64(len(d.data))))
	copy(d.synced[:headerSize], d.data)
	if d.budget -= len(p); d.budget < 0 {
		return n, syscall.ENOSPC
	}
	return n, nil
}

func (d *failing) Truncate(size int64) error {
	if d.killed && d.budget < 0 {
		return syscall.EIO
	}
	return d.memoryDisk.Truncate(size)
}

func (d *failing) Sync() error {
	if d.budget--; d.budget < 0 {
		return syscall.ENOSPC
	}
	d.synced = bytes.Clone(d.data)
	return nil
}

func TestFailureAtEveryByteLeavesEarlierVersionsWhole(t *testing.T) {
	failAtEveryByte(t, Change{Delete: fromText("a,b", "1,x"), Append: fromText("a,b", "3,y", "4,")}, Label{})
	// This one also raises the file's format.
	failAtEveryByte(t, Change{DeleteKeys: fromText("a", "1"), Upsert: fromText("a,b", "2,z")}, Label{Guard: keyOn(0)})
}

func failAtEveryByte(t *testing.T, change Change, label Label) {
	start := create(fromText("a,b", "1,x", "2,y"), plain, nil).data
	done := &memoryDisk{bytes.Clone(start)}
	must(0, commit(done, done, change, label))
	states := []string{dump(must(load(done, "1", Selection{}))), dump(must(load(done, "2", Selection{})))}
	for _, killed := range []bool{false, true} {
		for budget, err := 0, error(syscall.ENOSPC); err != nil; budget++ {
			disk := &failing{&memoryDisk{bytes.Clone(start)}, budget, killed, bytes.Clone(start)}
			if err = commit(disk, disk, change, label); err != nil && !errors.Is(err, syscall.ENOSPC) {
				t.Fatalf("after %d bytes: %v", budget, err)
			}
			for _, left := range []*memoryDisk{disk.memoryDisk, {disk.synced}} {
				f := must(Open(left, "t.hitucc"))
				versions := len(f.Versions)
				if f.Check() != nil || dump(must(load(left, "", Selection{}))) != states[versions-1] || err == nil && versions != 2 {
					t.Fatalf("after %d bytes: %d versions, check %v, commit %v", budget, versions, f.Check(), err)
				}
				if versions == 1 && !killed && len(left.data) != len(start) && left == disk.memoryDisk && budget < len(done.data)-len(start) {
					t.Errorf("after %d bytes: a failed write was left on a full disk", budget)
				}
				if versions == 1 && (commit(left, left, change, label) != nil || !bytes.Equal(left.data, done.data)) {
					t.Fatalf("after %d bytes: trying again gives another file than an unbroken run", budget)
				}
			}
		}
	}
}

func TestSecondWriterIsRefused(t *testing.T) {
	path := filepath.Join(t.TempDir(), "t.hitucc")
	must(0, os.WriteFile(path, create(fromText("a", "1"), plain, nil).data, 0o600))
	first := must(Lock(path))
	_, err := Lock(path)
	refused(t, err, "another process is writing")
	must(0, first.Close())
	must(0, must(Lock(path)).Close())
}
