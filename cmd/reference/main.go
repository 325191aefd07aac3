// Command reference is the tree-walking runtime as a bare server of the exec
// protocol, on standard input and output.
package main

import (
	"os"

	"lockstep/internal/sabline/server"
	"lockstep/reference"
)

func main() { os.Exit(server.Main(reference.Serve)) }
