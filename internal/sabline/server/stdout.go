//go:build !lockstep_honesty || !linux

package server

import (
	"io"
	"os"
)

func stdout() io.Writer { return os.Stdout }
