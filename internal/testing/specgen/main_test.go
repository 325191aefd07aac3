package main

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
)

const moduleRoot = "../../.."

func TestGeneratedFilesAreCurrent(t *testing.T) {
	for path, generate := range outputs {
		want, err := generate(moduleRoot)
		if err != nil {
			t.Errorf("making %s: %v", path, err)
			continue
		}
		got, err := os.ReadFile(filepath.Join(moduleRoot, path))
		if err != nil {
			t.Fatal(err)
		}
		if !bytes.Equal(got, want) {
			t.Errorf("%s is out of date: run 'go run ./internal/testing/specgen'", path)
		}
	}
}
