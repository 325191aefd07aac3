package project

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"lockstep/internal/sys/printable"
	"lockstep/internal/sys/proc"
)

// Command splits a command line as a shell would. Its relative paths are made
// absolute from p.Dir, so that it can run in any directory.
func (p *Project) Command(line string) ([]string, error) { return command(p.Dir, line) }

func command(dir, line string) ([]string, error) {
	words, err := split(line)
	for i, word := range words {
		if isPath(dir, word, i == 0) {
			words[i] = filepath.Join(dir, word)
		}
	}
	return words, err
}

func split(line string) ([]string, error) {
	words, err := shellquote.Split(line)
	if err == nil && len(words) == 0 {
		err = errors.New("it is empty")
	}
	return words, err
}

// isPath reports whether a word of a command is a path from dir: a program with
// a slash; or an argument that has a dot or a slash, and names a file there; or
// one that begins ./ or ../, and names anything there.
func isPath(dir, word string, program bool) bool {
	if filepath.IsAbs(word) {
		return false
	}
	if program {
		return strings.Contains(word, "/")
	}
	info, err := os.Stat(filepath.Join(dir, word))
	return err == nil && (strings.HasPrefix(word, "./") || strings.HasPrefix(word, "../") ||
		info.Mode().IsRegular() && strings.ContainsAny(word, "./"))
}

// Build runs the sides' build commands in p.Dir, once if they are the same.
// What they write goes to log.
func (p *Project) Build(ctx context.Context, log io.Writer) error {
	for _, line := range slices.Compact([]string{p.Left.Build, p.Right.Build}) {
		if line == "" {
			continue
		}
		if err := p.Run(ctx, line, log, log); err != nil {
			return fmt.Errorf("the build command %q failed: %w", line, err)
		}
	}
	return nil
}

// Run runs a command line in p.Dir, with the caller's environment. Its whole
// process group ends with it, or when ctx does.
func (p *Project) Run(ctx context.Context, line string, stdout, stderr io.Writer) error {
	words, err := split(line)
	if err != nil {
		return err
	}
	cmd := exec.CommandContext(ctx, words[0], words[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = p.Dir, stdout, stderr
	err = proc.Run(cmd)
	return cmp.Or(ctx.Err(), err)
}

// maxVersion is how many bytes of a version a report shows.
const maxVersion = 200

// version returns the first line that a version command writes, on either stream.
func (p *Project) version(ctx context.Context, line string) (string, error) {
	if line == "" {
		return "", nil
	}
	ctx, cancel := context.WithTimeout(ctx, p.Timeout)
	defer cancel()
	var said opening
	err := p.Run(ctx, line, &said, &said)
	first, _, _ := bytes.Cut(bytes.TrimSpace(said), []byte("\n"))
	if err != nil {
		return "", fmt.Errorf("the version command %q failed: %w", line, err)
	}
	return printable.Clip(string(bytes.TrimSpace(first)), maxVersion), nil
}

// An opening keeps the start of what is written to it.
type opening []byte

func (o *opening) Write(text []byte) (int, error) {
	if len(*o) < 4*maxVersion {
		*o = append(*o, text...)
	}
	return len(text), nil
}
