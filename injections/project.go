package injections

import (
	"lockstep/internal/pairs"
	"lockstep/internal/workbench/project"
	"lockstep/internal/workbench/settings"
)

// A Project is a pair with its cases. [Open] returns one, for [Load] and [Run].
// Its fields and methods are for Lockstep's own use, and may change.
type Project = project.Project

// Open returns the project that dir's gate.toml describes, or else the built-in pair.
func Open(dir string) (*Project, error) {
	s, err := settings.Find(dir)
	if err != nil {
		return nil, err
	}
	p := pairs.Of(s)
	if err := p.Validate(); err != nil {
		return nil, err
	}
	return p, nil
}
