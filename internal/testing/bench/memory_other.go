//go:build !linux

package main

import "os"

// peakMemory is measured only on Linux.
func peakMemory(*os.ProcessState) float64 { return 0 }
