//go:build !linux

package spill

import (
	"errors"
	"os"
)

func createUnnamed(string) (*os.File, error) { return nil, errors.ErrUnsupported }

func preferHugePages([]byte) {}
