package fuzz

import (
	"cmp"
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

// draftOf returns the file that holds a finding until it has been reduced.
func (c *Campaign[R]) draftOf(s Specimen[R]) string { return c.pathOf("unreduced-"+s.Finding.ID, s) }

// keepDraft reports a finding whose reduction was cut short, and leaves it in its
// draft. Its cause is not known, so it joins no other.
func (c *Campaign[R]) keepDraft(draft string, s Specimen[R], hits int) error {
	f := s.Finding
	f.Cause = &gate.Cause{Place: fmt.Sprintf("%s, in %s, which is not fully reduced", c.dialect.Place(s), f.Case), Telling: true}
	f.Hits = max(hits, 1)
	f.Saved = draft
	f.Reproduce = c.reproduce(draft)
	c.groups.Add(f)
	c.unreduced.Cases++
	c.unreduced.First = cmp.Or(c.unreduced.First, f.Case)
	if err := c.dialect.Save(draft, s); err != nil {
		return err
	}
	if c.Found != nil {
		c.Found(f)
	}
	return nil
}
