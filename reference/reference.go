// Package reference is the tree-walking runtime of Sabline.
package reference

import (
	"io"

	"lockstep/protocol"
)

// Serve speaks the exec protocol on in and out until in ends.
func Serve(in io.Reader, out io.Writer) error {
	server := protocol.Server{Name: "lockstep-reference", Version: protocol.Release}
	return server.Serve(in, out)
}
