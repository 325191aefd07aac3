// Package accepted keeps known differences in files that can be reviewed.
package accepted

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"lockstep/gate"
	"lockstep/internal/sys/atomicfile"
	"lockstep/internal/sys/userfile"
)

const schema = "lockstep.accepted/1"

// maxFile is the limit on a file of acceptances, or of remembered findings.
const maxFile = 256 << 20

const header = "# Known differences, written by 'gate accept'. Each holds only while the sides\n# write exactly this. Reasons may be edited by hand.\n"

// Check is the name of the acceptances of "gate check".
const Check = "check"

// Since returns the name of the acceptances of a release against a commit.
func Since(commit string) string { return fmt.Sprintf("since-%.12s", commit) }

// Path returns where the project in dir keeps the acceptances of a name.
func Path(dir, name string) string { return filepath.Join(dir, "accepted", name+".toml") }

type file struct {
	Schema  string  `toml:"schema"`
	Entries []entry `toml:"difference,omitempty"`
}

type entry struct {
	Case    string     `toml:"case"`
	Trial   string     `toml:"trial"`
	Stage   gate.Stage `toml:"stage"`
	Sides   []string   `toml:"sides,omitempty"`
	Reason  string     `toml:"reason"`
	Also    bool       `toml:"also,omitempty"`
	Skipped int        `toml:"skipped,omitempty"`
	Left    string     `toml:"left,multiline"`
	Right   string     `toml:"right,multiline"`
	Digest  string     `toml:"digest,omitempty"`

	BeforeCrash string `toml:"before_crash,multiline,omitempty"`
}

func entryOf(a gate.Acceptance) entry {
	e := entry{
		Case: a.Case, Trial: a.Trial, Stage: a.Stage, Reason: a.Reason, Also: a.Also,
		Skipped: a.Skipped, Left: a.Left, Right: a.Right, Digest: a.Digest, BeforeCrash: a.BeforeCrash,
	}
	if a.Sides != [2]string{} {
		e.Sides = a.Sides[:]
	}
	return e
}

func (e entry) acceptance() (gate.Acceptance, error) {
	a := gate.Acceptance{
		Case: e.Case, Trial: e.Trial, Reason: e.Reason, Also: e.Also, BeforeCrash: e.BeforeCrash,
		Output: gate.Output{Stage: e.Stage, Skipped: e.Skipped, Left: e.Left, Right: e.Right, Digest: e.Digest},
	}
	copy(a.Sides[:], e.Sides)
	switch {
	case e.Case == "" || e.Trial == "" || e.Stage == "" || strings.TrimSpace(e.Reason) == "":
		return a, errors.New("needs a case, a trial, a stage and a reason")
	case e.Sides != nil && (len(e.Sides) != 2 || slices.Contains(e.Sides, "") || a.Sides[0] == a.Sides[1]):
		return a, errors.New("needs the names of two sides, or no sides at all")
	}
	return a, nil
}

// Read returns the acceptances in a file. A missing file has none.
func Read(path string) ([]gate.Acceptance, error) {
	data, err := userfile.Read(path, maxFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var f file
	if err := userfile.DecodeVersioned(data, schema, &f); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	var all []gate.Acceptance
	for i, e := range f.Entries {
		a, err := e.acceptance()
		if err != nil {
			return nil, fmt.Errorf("%s: difference %d (%q) %w", path, i+1, e.Case, err)
		}
		all = append(all, a)
	}
	return all, nil
}

// Write replaces a file's acceptances, which it keeps in order of case.
func Write(path string, all []gate.Acceptance) error {
	f := file{Schema: schema}
	for _, a := range all {
		f.Entries = append(f.Entries, entryOf(a))
	}
	slices.SortStableFunc(f.Entries, func(a, b entry) int {
		return cmp.Or(cmp.Compare(a.Case, b.Case), cmp.Compare(a.Trial, b.Trial), cmp.Compare(a.Stage, b.Stage))
	})
	data, err := toml.Marshal(f)
	if err == nil {
		err = os.MkdirAll(filepath.Dir(path), 0o777)
	}
	if err != nil {
		return fmt.Errorf("writing %s: %w", path, err)
	}
	return atomicfile.Write(path, append([]byte(header), data...))
}

// ByCase arranges acceptances as a gate.Config holds them.
func ByCase(all []gate.Acceptance) map[string][]gate.Acceptance {
	byCase := map[string][]gate.Acceptance{}
	for _, a := range all {
		byCase[a.Case] = append(byCase[a.Case], a)
	}
	return byCase
}
