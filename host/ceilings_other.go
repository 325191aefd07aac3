//go:build !windows

package host

import "runtime"

// SystemCeiling returns the path of the ceiling that binds every run on this
// machine, if a file is there.
func SystemCeiling() string {
	if runtime.GOOS == "darwin" {
		return "/Library/Application Support/Sabline/ceiling.json"
	}
	return "/etc/sabline/ceiling.json"
}
