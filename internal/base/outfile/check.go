package outfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"

	"hitucc/internal/base/fault"
)

// Check finds out, before any long work, whether Write could write path, and
// refuses a path that is one of the inputs. It changes nothing.
func Check(path string, inputs ...string) error {
	for _, input := range inputs {
		if input != "-" && Same(path, input) {
			return fault.Inputf("writing %s would overwrite the input %s; choose another name", path, input)
		}
	}
	return fault.With(fault.BadInput, cannotWrite(path, probe(path)))
}

func probe(path string) error {
	if info, err := os.Stat(path); err == nil && info.IsDir() || strings.HasSuffix(path, "/") {
		return errors.New("it is a directory; name a file")
	}
	if err := unix.Access(path, unix.W_OK); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if isStream(path) {
		return nil
	}
	file, err := begin(path)
	if err == nil {
		discard(file)
	}
	return err
}

// Same reports whether two paths name one regular file, which need not exist yet.
func Same(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	if errA != nil && errB != nil && filepath.Base(a) == filepath.Base(b) {
		infoA, errA = os.Stat(filepath.Dir(a))
		infoB, errB = os.Stat(filepath.Dir(b))
		return errA == nil && errB == nil && os.SameFile(infoA, infoB)
	}
	return errA == nil && errB == nil && infoA.Mode().IsRegular() && os.SameFile(infoA, infoB)
}
