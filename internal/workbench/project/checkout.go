package project

import (
	"errors"
	"os"
	"path/filepath"
)

// BuiltInFaults is the directory of the built-in pair's faults. It marks the root of
// a Lockstep checkout.
const BuiltInFaults = "injections/faults"

// FindCheckout returns the root of the Lockstep checkout that holds dir.
func FindCheckout(dir string) (string, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	for ; ; dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, BuiltInFaults)); err == nil {
			return dir, nil
		}
		if dir == filepath.Dir(dir) {
			return "", errors.New("the built-in runtimes are patched in their source, so run this inside a Lockstep checkout")
		}
	}
}
