//go:build !linux

package sandbox

import (
	"errors"
	"runtime"
)

func goConfined([]string, func()) error {
	return errors.New("it needs Linux, and this is " + runtime.GOOS)
}
