// Hitucc finds the minimal keys of a table, on one machine or under MPI.
// Run "hitucc --help" for its use.
package main

import (
	"os"

	"hitucc/internal/cli"
)

func main() { os.Exit(cli.Main()) }
