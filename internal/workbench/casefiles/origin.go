package casefiles

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"path"
	"path/filepath"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"lockstep/internal/sys/atomicfile"
	"lockstep/internal/sys/userfile"
)

const (
	// originSuffix makes the name of a saved case's origin file from its own.
	originSuffix = ".origin"

	originFormat = "lockstep.origin/"
	originSchema = originFormat + "1"
)

// An origin is the file FILE.origin. It makes FILE one whole case, with its input in
// FILE.stdin, that runs in its parent's place. It lists the neighbours, so that the
// case stays the same when its parent is edited or removed.
//
// In its paths, % and bytes that are not UTF-8 are written %XX.
type origin struct {
	Schema     string   `toml:"schema"`
	Parent     string   `toml:"parent" comment:"The case whose overrides apply."`
	Path       string   `toml:"path" comment:"The file in whose place this one runs."`
	Executable bool     `toml:"executable,omitempty"`
	Neighbours []string `toml:"neighbours,omitempty" comment:"From that file's directory."`
}

// A Derived is a case that was made from another, to be saved.
type Derived struct {
	Program, Input []byte
	// From is the loaded case that it stems from, or nil if there is none.
	From *Case
	// Overridden says that From has settings of its own.
	Overridden bool
}

// Save writes a case so that [Load] finds it at filename, under the settings that
// its parent was loaded with. Its input goes in FILE.stdin, and what it has from its
// parent in FILE.origin. Either is removed if there is nothing to put in it.
func Save(filename string, d Derived) error {
	var originText []byte
	if d.From != nil && (d.Overridden || !d.From.standalone) {
		if d.From.Location != "" && userfile.SameFile(filename, filepath.Join(d.From.home.dir, d.From.Name())) {
			return fmt.Errorf("%s holds many cases, and one may not be saved over them", filename)
		}
		if exists(filename+originSuffix) && !isOrigin(filename+originSuffix) {
			return fmt.Errorf("%s is in the way; save the case under another name", filename+originSuffix)
		}
		var err error
		if originText, err = toml.Marshal(d.From.origin()); err != nil {
			return err
		}
	}
	// The program comes last, so that a kill cannot leave a new one without its input.
	if err := saveCompanions(filename, d.Input, originText); err != nil {
		return err
	}
	return atomicfile.Write(filename, d.Program)
}

// Remove deletes what [Save] wrote, if it is still there.
func Remove(filename string) error {
	return errors.Join(atomicfile.Remove(filename), saveCompanions(filename, nil, nil))
}

func saveCompanions(filename string, input, originText []byte) error {
	err := writeOrRemove(filename+stdinSuffix, input)
	if err == nil && (len(originText) > 0 || isOrigin(filename+originSuffix)) {
		err = writeOrRemove(filename+originSuffix, originText)
	}
	return err
}

func writeOrRemove(filename string, data []byte) error {
	if len(data) > 0 {
		return atomicfile.Write(filename, data)
	}
	return atomicfile.Remove(filename)
}

// origin returns the origin of the cases that are derived from c.
func (c *Case) origin() origin {
	escape := func(path string) string { return asText(strings.ReplaceAll(path, "%", "%25")) }
	o := origin{Schema: originSchema, Parent: cmp.Or(c.Parent, c.ID), Path: escape(c.runsAs), Executable: c.executable}
	for _, p := range c.placedNeighbours() {
		o.Neighbours = append(o.Neighbours, escape(p.path))
	}
	return o
}

// HasOrigin reports whether [Save] wrote an origin file for the case at filename.
func HasOrigin(filename string) bool { return isOrigin(filename + originSuffix) }

// isOrigin tells an origin file from a file of the user's that is named like one.
func isOrigin(filename string) bool {
	f, err := readFile(filename)
	return err == nil && bytes.Contains(f.data, []byte(originFormat))
}

func readOrigin(filename string) (origin, error) {
	var o origin
	f, err := readFile(filename)
	if err != nil {
		return o, err
	}
	if err := userfile.DecodeVersioned(f.data, originSchema, &o); err != nil {
		return o, fmt.Errorf("%s: %w", filename, err)
	}
	paths := []*string{&o.Path}
	for i := range o.Neighbours {
		paths = append(paths, &o.Neighbours[i])
	}
	for _, p := range paths {
		decoded, err := url.PathUnescape(*p)
		if err != nil || path.IsAbs(decoded) {
			return o, fmt.Errorf("%s: %q is not a relative path", filename, *p)
		}
		*p = path.Clean(decoded)
	}
	if name := path.Base(o.Path); name == "." || name == ".." {
		return o, fmt.Errorf("%s: path must name a file", filename)
	}
	if len(o.Neighbours) > maxNeighbours {
		return o, fmt.Errorf("%s: it lists more than %d neighbours", filename, maxNeighbours)
	}
	return o, nil
}
