package accepted

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"lockstep/gate"
	"lockstep/internal/sys/atomicfile"
	"lockstep/internal/sys/userfile"
	"lockstep/internal/workbench/triage"
)

// An Offer is findings that may be accepted, and the file that would hold them.
type Offer struct {
	Path     string
	Findings []gate.Finding
	// Groups has the id of each finding's group, by the finding's id.
	Groups map[string]string
}

// OfferOf returns the offer that a result makes to the project in dir. A
// release's is its own findings, which are the changes since the earlier commit.
func OfferOf(dir string, result *gate.Result) Offer {
	name := Check
	if result.Release != nil {
		name = Since(result.Release.AgainstCommit)
	}
	o := Offer{Path: Path(dir, name), Findings: result.Findings, Groups: map[string]string{}}
	for _, g := range triage.Groups(result.Findings) {
		for _, f := range slices.Concat(g.Failures...) {
			o.Groups[f.ID] = g.ID
		}
	}
	return o
}

// Choose returns the findings that have one of these ids, or whose case or group
// does. With no names it chooses them all. One that cannot be accepted is passed
// over, with an error that says why, unless it or its case is named.
func (o Offer) Choose(names []string) (chosen []gate.Finding, passed []error, err error) {
	unused := slices.Clone(names)
	for _, f := range o.Findings {
		named := slices.Contains(names, f.ID) || slices.Contains(names, f.Case)
		if !named && len(names) > 0 && !slices.Contains(names, o.Groups[f.ID]) {
			continue
		}
		unused = slices.DeleteFunc(unused, func(name string) bool { return name == f.ID || name == f.Case || name == o.Groups[f.ID] })
		if _, err := f.Accept(""); err != nil && f.Kind != gate.Stale && !named {
			passed = append(passed, fmt.Errorf("%s: %w", f.Case, err))
		} else {
			chosen = append(chosen, f)
		}
	}
	if len(unused) > 0 {
		return nil, nil, fmt.Errorf("%q is neither the id, the case nor the group of any of the %d findings", unused[0], len(o.Findings))
	}
	return chosen, passed, nil
}

// Remember keeps o in the user's cache, as the working directory's latest.
func (o Offer) Remember() error {
	path, err := memo()
	if err != nil {
		return err
	}
	if len(o.Findings) == 0 {
		return os.RemoveAll(path)
	}
	data, err := json.Marshal(o)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return atomicfile.Write(path, data)
}

// Recall returns the offer that was last remembered in the working directory.
func Recall() (o Offer, err error) {
	path, err := memo()
	var data []byte
	if err == nil {
		data, err = userfile.Read(path, maxFile)
	}
	if err == nil {
		err = json.Unmarshal(data, &o)
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return o, errors.New("no findings are remembered for this directory; run 'gate check' here first, or give --report")
	case err != nil:
		return o, fmt.Errorf("recalling the last findings: %w; give --report instead", err)
	}
	return o, nil
}

// memo returns the file that holds the working directory's offer. Its directory
// is named for the version of the format.
func memo() (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	here, err := os.Getwd()
	return filepath.Join(cache, "lockstep", "findings-1", fmt.Sprintf("%x.json", sha256.Sum256([]byte(here)))), err
}
