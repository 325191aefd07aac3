// Package pairs chooses the kind of a pair from its settings. Nothing else asks
// which kind a pair is.
package pairs

import (
	"lockstep/internal/sabline/kind"
	"lockstep/internal/workbench/commands"
	"lockstep/internal/workbench/project"
	"lockstep/internal/workbench/settings"
)

// Of returns the project of some settings, over which any flags have been laid.
// It does not validate them.
func Of(s *settings.Settings) *project.Project {
	if commands.Claims(s) {
		return project.New(s, commands.Kind{})
	}
	return project.New(s, kind.Sabline{})
}

// Create writes a gate.toml for two commands and their cases, as [settings.Create]
// does, if they are valid.
func Create(path, left, right string, cases []string) (*settings.Settings, error) {
	s := &settings.Settings{Sides: []settings.Side{{Command: left}, {Command: right}}}
	if err := Of(s).Validate(); err != nil {
		return nil, err
	}
	if commands.Claims(s) && len(cases) == 0 {
		cases = []string{"cases"}
	}
	return settings.Create(path, settings.Starter{Left: left, Right: right, Cases: cases, Protocol: !commands.Claims(s) && !s.BuiltIn()})
}
