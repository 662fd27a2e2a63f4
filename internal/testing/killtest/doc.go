// Package killtest tests that a run survives the loss of a rank at any moment,
// under real mpirun. It has only tests.
package killtest
