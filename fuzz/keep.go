package fuzz

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"lockstep/gate"
)

// keep adds a reduced finding to its group, and makes the group's file hold the
// smallest case.
func (c *Campaign[R]) keep(s Specimen[R], hits int) error {
	// One case can lead to several findings, and each needs a name for its file.
	s.Finding.ID = fmt.Sprintf("%.6x", sha256.Sum256(fmt.Appendf(nil, "%q %q %s", s.Finding.Case, c.dialect.Place(s), s.Case.Program)))
	s.Finding.Hits = hits
	s.Finding.Saved = ""
	before := len(c.groups.Findings())
	leader, _ := c.groups.Add(s.Finding)
	if leader.Saved != "" {
		s = c.saved[leader.Saved]
	}
	path := c.pathOf(leader.ID, s)
	leader.Saved = path
	leader.Reproduce = c.reproduce(path)
	leader.Hits = max(leader.Hits, 1)
	c.groups.Replace(leader)
	c.saved[path] = s
	if err := c.dialect.Save(path, s); err != nil {
		return err
	}
	if len(c.groups.Findings()) > before && c.Found != nil {
		c.Found(leader)
	}
	return c.sweep()
}

// sweep removes the files of groups that have joined others.
func (c *Campaign[R]) sweep() (err error) {
	findings := c.groups.Findings()
	maps.DeleteFunc(c.saved, func(path string, _ Specimen[R]) bool {
		gone := !slices.ContainsFunc(findings, func(f gate.Finding) bool { return f.Saved == path })
		if gone {
			err = errors.Join(err, c.dialect.Remove(path))
		}
		return gone
	})
	return err
}

func (c *Campaign[R]) pathOf(name string, s Specimen[R]) string {
	return filepath.Join(c.dir, name+c.dialect.Extension(s))
}
