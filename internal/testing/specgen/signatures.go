package main

// The pages of the builtins and of the library have a row for each function. This
// file fills in their Signature column, and demands that no function lacks a row.

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// builtinsPage makes builtins.md, from the table of the reference runtime.
func builtinsPage(root string) ([]byte, error) {
	cmd := exec.Command("go", "run", "./reference/internal/signatures")
	cmd.Dir = root
	cmd.Stderr = os.Stderr
	listing, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("listing the builtins: %w", err)
	}
	var signatures map[string]string
	err = json.Unmarshal(listing, &signatures)
	if err != nil {
		return nil, err
	}
	return fillSignatures(filepath.Join(root, specDir, "builtins.md"), signatures)
}

// heading matches a function of the library from its "fn" to the brace that ends a line.
var heading = regexp.MustCompile(`(?ms)^fn (\w+)(.*?)\{$`)

// libraryPage makes library.md, from the library's source.
func libraryPage(root string) ([]byte, error) {
	paths, err := filepath.Glob(filepath.Join(root, "lang", "stdlib", "*.vel"))
	if err != nil {
		return nil, err
	}
	signatures := map[string]string{}
	for _, path := range paths {
		source, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		for _, match := range heading.FindAllStringSubmatch(string(source), -1) {
			var lines []string
			for line := range strings.Lines(strings.TrimSpace(match[2])) {
				lines = append(lines, "`"+strings.TrimSpace(line)+"`")
			}
			signatures[filepath.Base(path)+" "+match[1]] = strings.Join(lines, "<br>")
		}
	}
	return fillSignatures(filepath.Join(root, specDir, "library.md"), signatures)
}

// functionRow matches a row as its first cell, the name that starts it, and all after the second cell.
var functionRow = regexp.MustCompile("(?s)^(\\| `(\\w+)[^|]*\\|)[^|]*(\\|.*)")

// fillSignatures returns a page with each row's signature in place. Under a heading
// that names a file of the library, a function's key is that name, a space and its own.
func fillSignatures(path string, signatures map[string]string) ([]byte, error) {
	page, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var out []byte
	file := ""
	inTable := false
	for line := range strings.Lines(string(page)) {
		row := functionRow.FindStringSubmatch(line)
		switch {
		case strings.HasPrefix(line, "## ") && strings.HasSuffix(line, ".vel\n"):
			file = strings.Fields(line)[1] + " "
		case strings.Contains(line, "| Signature |"):
			inTable = true
		case line == "\n":
			inTable = false
		case inTable && row != nil:
			key := file + row[2]
			if signatures[key] == "" {
				return nil, fmt.Errorf("the row for %s is a repeat, or there is no such function", key)
			}
			line = row[1] + " " + signatures[key] + " " + row[3]
			delete(signatures, key)
		}
		out = append(out, line...)
	}
	if len(signatures) > 0 {
		return nil, fmt.Errorf("add a row for each of %q", slices.Sorted(maps.Keys(signatures)))
	}
	return out, nil
}
