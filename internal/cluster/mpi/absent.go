//go:build !mpi

package mpi

import "errors"

// Library names the MPI that the program was built with; here, none.
func Library() string { return "" }

// HasSetting reports whether the MPI has a control variable; here, never.
func HasSetting(string) bool { return false }

// Start fails, as this build has no MPI.
func Start() (Job, error) { return nil, errors.New("this hitucc was built without MPI") }
