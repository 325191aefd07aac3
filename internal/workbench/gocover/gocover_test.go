package gocover

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"lockstep/internal/testing/testenv"
)

const branching = `package main

import "os"

func main() {
	if len(os.Args) > 1 {
		os.Exit(0)
	}
	println()
}
`

func TestBlocksAreReadFromWhatGoWrites(t *testing.T) {
	source, counters := t.TempDir(), t.TempDir()
	for name, text := range map[string]string{"go.mod": "module side\n", "main.go": branching} {
		if err := os.WriteFile(filepath.Join(source, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	build := exec.Command(testenv.Program(t, "go"), "build", "-cover", "-o", "side.exe")
	build.Dir = source
	if said, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, said)
	}
	run := func(args ...string) {
		side := exec.Command(filepath.Join(source, "side.exe"), args...)
		side.Env = append(os.Environ(), "GOCOVERDIR="+counters)
		if err := side.Run(); err != nil {
			t.Fatal(err)
		}
	}
	blocksOf := func(args ...string) []uint64 {
		run(args...)
		blocks, err := Take(counters)
		if err != nil || len(blocks) != 2 {
			t.Fatalf("the blocks are %v, and the error is %v; want two", blocks, err)
		}
		return blocks
	}
	first := blocksOf()
	if other := blocksOf("x"); other[0] != first[0] || other[1] == first[1] {
		t.Errorf("the two branches ran %v and %v, want just the first block in common", first, other)
	}
	if again := blocksOf(); !slices.Equal(again, first) {
		t.Errorf("one branch ran %v and then %v", first, again)
	}

	// A side that is stopped may leave any part of a file.
	run()
	files, _ := filepath.Glob(filepath.Join(counters, "covcounters.*"))
	data, err := os.ReadFile(files[0])
	if err != nil {
		t.Fatal(err)
	}
	const footer = 16
	for size := range len(data) - footer {
		if blocks, err := appendBlocks(nil, data[:size]); err == nil {
			t.Fatalf("its first %d bytes give %v", size, blocks)
		}
	}
}
