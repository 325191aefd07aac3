// Package injections shows that the gate can fail. It patches a known fault
// into a scratch copy of the source, builds the sides from that copy, and
// requires the ordinary gate to be red.
//
// [Open] a pair, [Load] its catalogue of faults, and [Run] them. The product
// itself holds no hook for any fault.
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

	"lockstep/gate"
	"lockstep/internal/sys/userfile"
	"lockstep/internal/workbench/project"
)

const (
	faultSchema = "lockstep.fault/1"
	ownFaults   = "injections" // beside a gate.toml
)

// ErrNoFaults is what [Load] returns, wrapped, for a pair that has no catalogue.
var ErrNoFaults = errors.New("there are no faults")

// The breakdowns that a fault may declare.
const (
	crash   = "crash"
	timeout = "timeout"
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
	File string `toml:"file"` // slash-separated, from the root of the source
	Old  string `toml:"old"`
	New  string `toml:"new"`
}

// FindCheckout returns the root of the Lockstep checkout that holds dir.
func FindCheckout(dir string) (string, error) { return project.FindCheckout(dir) }

// Load returns the named faults of a pair, or all of them, sorted by name. Those
// of the built-in pair are in the checkout that holds p.Dir.
func Load(p *Project, names ...string) (_ []Fault, err error) {
	dir := filepath.Join(p.Dir, ownFaults)
	if p.BuiltIn() {
		if dir, err = FindCheckout(p.Dir); err != nil {
			return nil, err
		}
		dir = filepath.Join(dir, project.BuiltInFaults)
	}
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var faults []Fault
	for _, entry := range entries {
		file := filepath.Join(dir, entry.Name())
		name, isFault := strings.CutSuffix(entry.Name(), ".toml")
		if slices.Contains([]string{".patch", ".diff"}, filepath.Ext(name)) {
			return nil, fmt.Errorf("%s would not be tried: a fault is a .toml file; see 'gate inject --help'", file)
		}
		if !isFault || strings.HasPrefix(name, ".") || len(names) > 0 && !slices.Contains(names, name) {
			continue
		}
		data, err := userfile.Read(file, userfile.MaxSettings)
		if err != nil {
			return nil, err
		}
		fault, err := parseFault(name, data, p.Stages())
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
		faults = append(faults, fault)
	}
	for _, name := range names {
		if !slices.ContainsFunc(faults, func(f Fault) bool { return f.Name == name }) {
			return nil, fmt.Errorf("there is no fault %q in %s", name, dir)
		}
	}
	if len(faults) == 0 {
		return nil, fmt.Errorf("%w in %s; see 'gate inject --help'", ErrNoFaults, dir)
	}
	return faults, nil
}

func parseFault(name string, data []byte, stages []gate.Stage) (Fault, error) {
	file := struct {
		Schema string `toml:"schema"`
		Fault
	}{Fault: Fault{Name: name}}
	if err := userfile.DecodeTOML(data, &file); err != nil {
		return Fault{}, err
	}
	switch {
	case file.Schema != faultSchema:
		return Fault{}, fmt.Errorf("schema must be %q", faultSchema)
	case !slices.Contains(stages, file.Stage):
		return Fault{}, fmt.Errorf("stage must be one of %v", stages)
	case !slices.Contains([]string{"", crash, timeout}, file.Breakdown):
		return Fault{}, errors.New(`breakdown must be "crash" or "timeout"`)
	case file.Summary == "" || len(file.Edits) == 0:
		return Fault{}, errors.New("it needs a fault, in a sentence, and at least one [[edit]]")
	}
	for _, edit := range file.Edits {
		if !fs.ValidPath(edit.File) || edit.Old == "" || edit.Old == edit.New {
			return Fault{}, errors.New("an edit needs a file inside the project, an old text, and a new one that differs")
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
		edit = edit.fitted(text)
		old := []byte(edit.Old)
		switch first := bytes.Index(text, old); {
		case first < 0:
			return nil, fmt.Errorf("the patch does not apply: %s does not hold %q", edit.File, old)
		case first != bytes.LastIndex(text, old):
			return nil, fmt.Errorf("the patch does not apply: %s holds %q more than once", edit.File, old)
		}
		patched[edit.File] = bytes.Replace(text, old, []byte(edit.New), 1)
	}
	return patched, nil
}

// fitted returns e with the line endings of text.
func (e Edit) fitted(text []byte) Edit {
	if crlf := bytes.Count(text, []byte("\r\n")); crlf > 0 && crlf == bytes.Count(text, []byte("\n")) {
		endings := strings.NewReplacer("\r\n", "\r\n", "\n", "\r\n")
		e.Old, e.New = endings.Replace(e.Old), endings.Replace(e.New)
	}
	return e
}
