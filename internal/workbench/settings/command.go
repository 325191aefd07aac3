package settings

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"lockstep/internal/sys/capped"
	"lockstep/internal/sys/cmdline"
	"lockstep/internal/sys/printable"
	"lockstep/internal/sys/proc"
)

// Words splits one of a side's command lines as a shell would. Its relative paths
// are made absolute, so that it can run in any directory. For a line that is no
// side's, side is zero. There are no words in a line that is empty, or that the
// settings' checks would refuse.
func (s *Settings) Words(side Side, line string) []string {
	dir := cmp.Or(side.From, s.Dir)
	words, _ := cmdline.Split(line)
	for i, word := range words {
		if isPath(dir, word, i == 0) {
			words[i] = filepath.Join(dir, word)
		}
	}
	return words
}

// isPath reports whether a word of a command is a path from dir: a program with
// a slash; or an argument that has a dot or a slash, and names a file there; or
// one that begins ./ or ../, and names anything there.
func isPath(dir, word string, program bool) bool {
	if filepath.IsAbs(word) || strings.HasPrefix(word, "{out}") {
		return false
	}
	word = filepath.ToSlash(word)
	if program {
		return strings.Contains(word, "/")
	}
	info, err := os.Stat(filepath.Join(dir, word))
	return err == nil && (strings.HasPrefix(word, "./") || strings.HasPrefix(word, "../") ||
		info.Mode().IsRegular() && strings.ContainsAny(word, "./"))
}

// Build runs the sides' build commands in s.Dir, once if they are the same.
// What they write goes to log.
func (s *Settings) Build(ctx context.Context, log io.Writer) error {
	var done []string
	for _, side := range s.Sides {
		line := side.Build
		if line == "" || slices.Contains(done, line) {
			continue
		}
		done = append(done, line)
		if err := s.Run(ctx, line, log, log); err != nil {
			return fmt.Errorf("the build command %q failed: %w", line, err)
		}
	}
	return nil
}

// Run runs a command line in s.Dir, with the caller's environment. Its whole
// process group ends with it, or when ctx does.
func (s *Settings) Run(ctx context.Context, line string, stdout, stderr io.Writer) error {
	words, err := cmdline.Split(line)
	if err != nil {
		return err
	}
	cmd := exec.CommandContext(ctx, words[0], words[1:]...)
	cmd.Dir = s.Dir
	cmd.Stdout, cmd.Stderr = stdout, stderr
	err = proc.Run(cmd)
	return cmp.Or(ctx.Err(), err)
}

// maxVersion is how many bytes of a version a report shows.
const maxVersion = 200

// Version returns the first line that a side's version command writes, on either
// stream. It is "" for a side that has none.
func (s *Settings) Version(ctx context.Context, side Side) (string, error) {
	if side.Version == "" {
		return "", nil
	}
	ctx, cancel := context.WithTimeout(ctx, s.Timeout)
	defer cancel()
	said := capped.NewBuffer(64 << 10)
	if err := s.Run(ctx, side.Version, said, said); err != nil {
		return "", fmt.Errorf("the version command %q failed: %w", side.Version, err)
	}
	first, _, _ := strings.Cut(strings.TrimSpace(said.String()), "\n")
	return printable.Clip(strings.TrimSpace(first), maxVersion), nil
}
