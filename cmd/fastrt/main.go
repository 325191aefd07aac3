// Command fastrt is the bytecode runtime as a bare server of the exec
// protocol, on standard input and output.
package main

import (
	"os"

	"lockstep/fastrt"
	"lockstep/internal/sabline/server"
)

func main() { os.Exit(server.Main(fastrt.Serve)) }
