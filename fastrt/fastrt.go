// Package fastrt is Sabline's bytecode runtime.
package fastrt

import (
	"io"

	"lockstep/protocol"
)

// Serve answers the exec protocol's requests on in, until in ends.
func Serve(in io.Reader, out io.Writer) error {
	server := protocol.Server{Name: "lockstep-fastrt", Version: protocol.Release}
	return server.Serve(in, out)
}
