package casefiles

import (
	"bytes"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"lockstep/internal/sys/atomicfile"
	"lockstep/internal/sys/userfile"
)

// A Recording says what [Suite.Record] did with each output that it was given.
type Recording struct {
	// Files are the paths of the files that it wrote, in order.
	Files []string
	// Written and Unchanged count the outputs that were new, and those that were not.
	Written, Unchanged int
	// Groupless counts those of split cases that have no expected group to hold them.
	Groupless int
	// Left are the outputs that could not be stored.
	Left []Left
}

// A Left is a case whose expected output was left as it was.
type Left struct{ ID, Why string }

// Record stores outputs, which are by the id of their case, as what the named
// expected sides write. Each file is replaced whole or not at all. After an error,
// the Recording says what had been done by then.
func (s *Suite) Record(sides []string, outputs map[string][]byte) (Recording, error) {
	r := recorder{rules: s.rules, outputs: outputs, isSource: s.sources()}
	files := map[string][]*Case{}  // by path, the cases whose output it is
	splits := map[string][]*Case{} // by path, the cases that have their output in it
	add := func(to map[string][]*Case, path string, c *Case) {
		if cases := to[path]; len(cases) == 0 || cases[len(cases)-1] != c { // two sides may have one template
			to[path] = append(cases, c)
		}
	}
	for _, c := range s.Cases {
		for _, side := range sides {
			if t := s.rules.expectedOf(c, side); t == theGroup {
				add(splits, c.path, c)
			} else {
				add(files, t.of(c.path), c)
			}
		}
	}
	for _, path := range slices.Sorted(maps.Keys(files)) {
		if err := r.recordFile(path, files[path]); err != nil {
			return r.Recording, err
		}
	}
	for _, path := range slices.Sorted(maps.Keys(splits)) {
		if err := r.recordGroups(path, splits[path]); err != nil {
			return r.Recording, err
		}
	}
	return r.Recording, nil
}

// sources returns the paths of the cases' own files, and of their inputs.
func (s *Suite) sources() map[string]bool {
	paths := map[string]bool{}
	for _, c := range s.Cases {
		paths[c.path] = true
		paths[s.rules.stdin.of(c.path)] = true
	}
	return paths
}

// A recorder is one call of Record.
type recorder struct {
	Recording
	rules
	outputs  map[string][]byte
	isSource map[string]bool
}

// recordFile writes the expected output of one case, or of several that share it.
func (r *recorder) recordFile(path string, cases []*Case) error {
	output := r.outputs[cases[0].ID]
	if r.isSource[path] {
		r.leave(cases, path+" is a case or its input")
		return nil
	}
	if slices.ContainsFunc(cases, func(c *Case) bool {
		other, recorded := r.outputs[c.ID]
		return !recorded || !bytes.Equal(other, output)
	}) {
		r.leave(cases, path+" is shared by cases that did not all write the same")
		return nil
	}
	filename := r.filename(path)
	if old, err := userfile.Read(filename, maxFile); err == nil && bytes.Equal(old, output) {
		r.Unchanged += len(cases)
		return nil
	}
	if len(output) > maxFile {
		r.leave(cases, "it wrote more than a file of a suite may hold")
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(filename), 0o777); err != nil {
		return err
	}
	return r.write(path, output, len(cases))
}

// leave gives the reason for those of the cases that have an output.
func (r *recorder) leave(cases []*Case, why string) {
	for _, c := range cases {
		if _, recorded := r.outputs[c.ID]; recorded {
			r.Left = append(r.Left, Left{c.ID, why})
		}
	}
}

func (r *recorder) write(path string, data []byte, outputs int) error {
	if err := atomicfile.Write(r.filename(path), data); err != nil {
		return err
	}
	r.Files = append(r.Files, path)
	r.Written += outputs
	return nil
}
