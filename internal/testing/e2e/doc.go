// Package e2e holds the tests that run the built program, alone and under a
// real mpirun: on generated tables against brute force, and on the real tables
// of ../shared if that folder lies beside the checkout.
//
// HITUCC_TEST_ALL=1 adds the slow ones: each strategy forced on the real
// tables, and 128 ranks. They need a longer time limit:
//
//	HITUCC_TEST_ALL=1 go test -timeout 2h ./internal/testing/e2e
package e2e
