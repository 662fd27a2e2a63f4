package prepared

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
)

func TestCommitRefusesAFileThatWasReplacedMeanwhile(t *testing.T) {
	first, other := create(fromText("id", "1"), plain, nil).data, create(fromText("id", "2"), plain, nil).data
	for how, now := range map[string][]byte{"cp": other, "cut": first[:len(first)-1], "mv": first} {
		path := filepath.Join(t.TempDir(), "t")
		must(0, os.WriteFile(path, first, 0o600))
		disk := must(Lock(path))
		f := must(Open(disk, path))
		draft := must(f.Draft(Change{Append: fromText("id", "3")}, 1))
		if how == "mv" {
			must(0, os.Remove(path))
		}
		must(0, os.WriteFile(path, now, 0o600))
		_, err := f.Commit(disk, draft, Label{}, nil)
		if refused(t, err, "changed during the update"); !bytes.Equal(must(os.ReadFile(path)), now) {
			t.Errorf("after %s, the file was written to", how)
		}
		must(0, disk.Close())
	}
}
