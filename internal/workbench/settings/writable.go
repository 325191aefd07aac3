package settings

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// WritablePaths returns s.Writable as absolute paths. ~ is the user's home.
func (s *Settings) WritablePaths() ([]string, error) {
	var paths []string
	for _, path := range s.Writable {
		first, rest, _ := strings.Cut(filepath.ToSlash(path), "/")
		switch {
		case first == "~":
			home, err := os.UserHomeDir()
			if err != nil {
				return nil, fmt.Errorf("writable: %s: %w", path, err)
			}
			path = filepath.Join(home, rest)
		case path == "" || strings.HasPrefix(first, "~"):
			return nil, fmt.Errorf("writable: %q is not a path; write it in full, from this file's directory, or from ~/", path)
		case !filepath.IsAbs(path):
			path = filepath.Join(s.Dir, path)
		}
		paths = append(paths, path)
	}
	return paths, nil
}
