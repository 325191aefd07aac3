// Package injections shows that the gate can fail. It patches a known fault
// into a scratch copy of the source, builds the ordinary gate from that copy,
// and requires it to be red.
//
// [Load] reads the catalogue in injections/faults, and [Run] tries it. The
// product itself holds no hook for any fault.
package injections

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"lockstep/corpus"
	"lockstep/gate"
	"lockstep/internal/userfile"
)

const (
	faultSchema = "lockstep.fault/1"
	faultsDir   = "injections/faults"
)

// A Fault is a mistake that someone could make, written as a patch.
type Fault struct {
	Name    string     `toml:"-"`     // its file's name, without .toml
	Summary string     `toml:"fault"` // the mistake, in a sentence
	Stage   gate.Stage `toml:"stage"` // the stage that must catch it
	// Breakdown, if "crash" or "timeout", lets that count as a catch.
	Breakdown string `toml:"breakdown"`
	Edits     []Edit `toml:"edit"`
}

// An Edit replaces the one occurrence of Old in a file with New.
type Edit struct {
	File string `toml:"file"` // slash-separated, from the checkout's root
	Old  string `toml:"old"`
	New  string `toml:"new"`
}

// FindCheckout returns the root of the Lockstep checkout that holds dir.
func FindCheckout(dir string) (string, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	for ; ; dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, faultsDir)); err == nil {
			return dir, nil
		}
		if dir == filepath.Dir(dir) {
			return "", errors.New("injections patch Lockstep's source, so run this inside a Lockstep checkout")
		}
	}
}

// Load returns the named faults of a checkout, or all of them, sorted by name.
func Load(checkout string, names ...string) ([]Fault, error) {
	root := os.DirFS(checkout)
	files, err := fs.Glob(root, faultsDir+"/*.toml")
	if err != nil {
		return nil, err
	}
	var faults []Fault
	for _, file := range files {
		name := strings.TrimSuffix(filepath.Base(file), ".toml")
		if len(names) > 0 && !slices.Contains(names, name) {
			continue
		}
		data, err := fs.ReadFile(root, file)
		if err != nil {
			return nil, err
		}
		fault, err := parseFault(name, data)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
		faults = append(faults, fault)
	}
	for _, name := range names {
		if !slices.ContainsFunc(faults, func(f Fault) bool { return f.Name == name }) {
			return nil, fmt.Errorf("there is no fault %q in %s", name, faultsDir)
		}
	}
	if len(faults) == 0 {
		return nil, fmt.Errorf("there are no faults in %s", faultsDir)
	}
	return faults, nil
}

func parseFault(name string, data []byte) (Fault, error) {
	file := struct {
		Schema string `toml:"schema"`
		Fault
	}{Fault: Fault{Name: name}}
	if err := userfile.DecodeTOML(userfile.Clean(data), &file); err != nil {
		return Fault{}, err
	}
	switch {
	case file.Schema != faultSchema:
		return Fault{}, fmt.Errorf("schema must be %q", faultSchema)
	case !slices.Contains(corpus.Stages(), file.Stage):
		return Fault{}, fmt.Errorf("stage must be one of %v", corpus.Stages())
	case !slices.Contains([]string{"", "crash", "timeout"}, file.Breakdown):
		return Fault{}, errors.New(`breakdown must be "crash" or "timeout"`)
	case file.Summary == "" || len(file.Edits) == 0:
		return Fault{}, errors.New("it needs a fault, in a sentence, and at least one [[edit]]")
	}
	for _, edit := range file.Edits {
		if !fs.ValidPath(edit.File) || edit.Old == "" || edit.Old == edit.New {
			return Fault{}, errors.New("an edit needs a file inside the checkout, an old text, and a new one that differs")
		}
	}
	return file.Fault, nil
}

// Patch returns the files that f changes, as they are once it is applied to
// the source in root. It is an error for an edit to fit nowhere, or twice.
func (f Fault) Patch(root fs.FS) (map[string][]byte, error) {
	patched := map[string][]byte{}
	for _, edit := range f.Edits {
		text, ok := patched[edit.File]
		if !ok {
			var err error
			if text, err = fs.ReadFile(root, edit.File); err != nil {
				return nil, fmt.Errorf("the patch does not apply: %w", err)
			}
		}
		if n := bytes.Count(text, []byte(edit.Old)); n != 1 {
			return nil, fmt.Errorf("the patch does not apply: %s holds %q %d times, not once", edit.File, edit.Old, n)
		}
		patched[edit.File] = bytes.Replace(text, []byte(edit.Old), []byte(edit.New), 1)
	}
	return patched, nil
}
