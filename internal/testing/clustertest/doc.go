// Package clustertest tries the program the way a cluster runs it: across
// hosts, under SLURM, with each MPI, and installed. `make test-cluster` runs the
// tests, which have the build tag cluster and need root on Linux.
//
// The hosts are namespaces of this machine, on a network of their own that has
// no route out. They and their daemons end with the tests.
package clustertest
