//go:build !lockstep_honesty

package server

import (
	"io"
	"os"
)

func stdout() io.Writer { return os.Stdout }
