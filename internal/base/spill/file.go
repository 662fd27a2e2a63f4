// Package spill keeps what does not fit in memory in temporary files. A file has
// no name, so the system reclaims it however the process ends.
package spill

import "os"

// Create returns a new temporary file in a directory.
func Create(dir string) (*os.File, error) {
	if file, err := createUnnamed(dir); err == nil {
		return file, nil
	}
	// Not every file system can, and here the name lasts for a moment.
	file, err := os.CreateTemp(dir, "hitucc-")
	if err == nil {
		err = os.Remove(file.Name())
	}
	return file, err
}
